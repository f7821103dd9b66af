//! The rows of the panel.

use crate::ui::words;
use flow_core::references::{Access, Use, Variable};
use flow_core::{Document, Key};
use rustc_hash::FxHashSet;

/// A variable with more places starts folded, so that it does not push the next out of sight.
const MOST_UNFOLDED: usize = 6;

#[derive(Clone, PartialEq)]
pub enum Line {
    Heading(Heading),
    Use(Use),
}

#[derive(Clone, PartialEq)]
pub struct Heading {
    pub name: String,
    pub is_open: bool,
    pub count: usize,
    pub is_built_in: bool,
    pub is_supplied: bool,
    pub flaw: Option<&'static str>,
}

pub fn of(variables: &[Variable], query: &str, toggled: &FxHashSet<String>, supplied: &[String]) -> Vec<Line> {
    let mut lines = Vec::new();
    for variable in variables.iter().filter(|variable| words::matches(query, &[&variable.name])) {
        let (name, count) = (variable.name.to_string(), variable.uses.len());
        let is_open = (count <= MOST_UNFOLDED) != toggled.contains(&name);
        let is_supplied = supplied.contains(&name);
        let flaw = match (variable.is_set() || is_supplied, variable.is_read()) {
            (false, false) => Some("Never used"),
            (false, true) => Some("Never set"),
            (true, false) => Some("Never read"),
            (true, true) => None,
        };
        lines.push(Line::Heading(Heading {
            name,
            is_open,
            count,
            is_built_in: variable.is_built_in,
            is_supplied,
            flaw,
        }));
        lines.extend(variable.uses.iter().filter(|_| is_open).copied().map(Line::Use));
    }
    lines
}

pub fn verb(access: Access) -> &'static str {
    match access {
        Access::Declares => "Declared",
        Access::Initialises => "Preset",
        Access::Sets => "Set",
        Access::Reads => "Read",
    }
}

/// What a designer knows the place as, seen from the flow `shown`.
pub fn place(document: &Document, shown: Key, found: Use) -> String {
    let Some(flow) = document.view().flow(found.flow) else { return String::new() };
    let node = found.node.and_then(|node| flow.node(node));
    let edge = found.edge.zip(node).and_then(|(key, node)| flow.edges_from(node).find(|edge| edge.key == key));
    let place = match (node, edge) {
        (Some(node), Some(edge)) => {
            format!("{} → {}", node.title, flow.target_of(edge).map_or(&edge.label, |to| &to.title))
        }
        (Some(node), None) => node.title.to_string(),
        (None, _) => "Flow settings".into(),
    };
    if found.flow == shown { place } else { format!("{place} · {}", flow.name) }
}

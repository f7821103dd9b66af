//! A conflict as people are told of it.

use super::Whose;
use super::dispute::Disputes;
use super::markers::Marked;
use super::side::{Label, Side, Sides};
use crate::references::Kind;
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use rustc_hash::FxHashMap;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Disagreement {
    Changed,
    Added,
    /// And the other side changed it.
    Deleted {
        by: Whose,
    },
    /// One side deleted or replaced what the other has begun to use.
    StillUsed {
        by: Whose,
        kind: Kind,
        name: String,
    },
    NameTaken,
    Reordered,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// Of the marker that opens it.
    pub line: usize,
    pub flow: Option<String>,
    /// The id of the node that it is in, or that its edge leaves.
    pub node: Option<String>,
    /// The way to it from the node, flow or file, such as `edges.to_end.condition`. Empty for a whole node.
    pub field: String,
    pub why: Disagreement,
}

impl Whose {
    fn words(self) -> [&'static str; 2] {
        match self {
            Self::Ours => ["ours", "theirs"],
            Self::Theirs => ["theirs", "ours"],
        }
    }
}

impl fmt::Display for Disagreement {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed => write!(out, "both sides changed this, differently"),
            Self::Added => write!(out, "both sides added this, with different content"),
            Self::Deleted { by } => write!(out, "{} deleted this, and {} changed it", by.words()[0], by.words()[1]),
            Self::StillUsed { by, kind, name } => {
                let ([one, other], noun) = (by.words(), kind.noun());
                write!(out, "{one} no longer has the {noun} `{name}`, and {other} has a new use of it")
            }
            Self::NameTaken => write!(out, "each side gave this name to something else"),
            Self::Reordered => write!(out, "both sides changed the order of this list, differently"),
        }
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = Some(&self.field).filter(|field| !field.is_empty());
        let parts = [("flow", self.flow.as_ref()), ("node", self.node.as_ref()), ("field", field)];
        let place: Vec<String> =
            parts.iter().filter_map(|(noun, name)| Some(format!("{noun} `{}`", (*name)?))).collect();
        write!(out, "{}: {}", if place.is_empty() { "the file".into() } else { place.join(", ") }, self.why)
    }
}

pub(super) fn describe(disputes: &Disputes, sides: &Sides, marked: &Marked) -> Vec<Conflict> {
    let atlases = [&sides.ours, &sides.theirs].map(Atlas::of);
    let conflicts = disputes.iter().map(|(key, dispute)| {
        let (flow, node, field) = atlases.iter().find_map(|atlas| atlas.place(key)).unwrap_or_default();
        Conflict { line: marked.line_of(key), flow, node, field, why: dispute.why.clone() }
    });
    let mut conflicts: Vec<Conflict> = conflicts.collect();
    conflicts.sort_by_key(|conflict| conflict.line);
    conflicts
}

struct Atlas<'s> {
    side: &'s Side,
    /// The node that each edge leaves.
    sources: FxHashMap<Key, &'s Node>,
}

impl<'s> Atlas<'s> {
    fn of(side: &'s Side) -> Self {
        let sources = |flow: &'s Flow| flow.edges().iter().filter_map(|edge| Some((edge.key, flow.source_of(edge)?)));
        Self { side, sources: side.document.view().flows().iter().flat_map(sources).collect() }
    }

    fn place(&self, key: Key) -> Option<(Option<String>, Option<String>, String)> {
        let (at, view) = (self.side.get(key)?, self.side.document.view());
        let flow = at.ancestors().find_map(|at| view.flow(at.key()));
        let around = at.ancestors().find(|&at| self.side.is_node(at));
        let node = around.or_else(|| self.side.get(at.ancestors().find_map(|at| self.sources.get(&at.key()))?.key));
        let top = around.map(At::key).or(flow.map(|flow| flow.key)).unwrap_or(Key::ROOT);
        let mut path: Vec<String> = at.ancestors().take_while(|at| at.key() != top).map(|at| self.step(at)).collect();
        path.reverse();
        let named = flow.filter(|flow| !(flow.name.is_empty() && flow.id.is_empty()));
        Some((named.map(|flow| flow.label().into()), node.map(|node| self.step(node)), path.join(".")))
    }

    fn step(&self, at: At<'s>) -> String {
        match self.side.title(at) {
            Some(Label::Name(name)) => name.as_str().into(),
            Some(Label::Id(id)) => id.into(),
            _ => super::dispute::earlier(at).count().to_string(),
        }
    }
}

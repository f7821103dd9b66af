//! The maps and lists without which there is no graph to read.

use crate::check::shared::common::{MISSING_FIELD, WRONG_TYPE};
use crate::check::{Diagnostics, Rule, Severity};
use crate::dialect::turing::file::{ChatFlow, DEFINITION, File, Form, given};
use crate::tree::{At, Value};

pub const RULES: &[&Rule] = &[&INVALID_DEFINITION];

const INVALID_DEFINITION: Rule = Rule {
    code: "invalid-definition",
    severity: Severity::Error,
    title: "Graph that cannot be read",
    about: "`definitionJson` does not hold a JSON map of nodes and edges, so the flow cannot run.",
};

/// Which of a flow's two lists could be read.
#[derive(Default)]
pub struct Readable {
    pub has_nodes: bool,
    pub has_edges: bool,
}

pub fn bundle_items(file: &File<'_>, found: &mut Diagnostics) {
    file.bundle.into_iter().for_each(|bundle| items_are_maps(bundle, "flow", found));
}

pub fn has_settings(flow: ChatFlow<'_>, found: &mut Diagnostics) -> bool {
    let settings = flow.settings();
    if !settings.is_map() {
        wrong_type(settings, "a map with the flow's settings", found);
    } else if flow.form == Form::Payload && flow.entry.get("chatFlow").or(flow.entry.get(DEFINITION)).is_none() {
        found.report(&MISSING_FIELD, flow.entry.key(), "this item has no `chatFlow`, so Turing makes no flow of it");
    } else {
        return true;
    }
    false
}

pub fn graph(flow: ChatFlow<'_>, found: &mut Diagnostics) -> Readable {
    let Some(graph) = flow.graph().filter(|graph| !graph.is_null()) else {
        let name = if flow.form == Form::Payload { DEFINITION } else { "graph" };
        let message = format!("this flow has no `{name}`, which holds its nodes and edges");
        found.report(&MISSING_FIELD, flow.graph().unwrap_or(flow.settings()).key(), message);
        return Readable::default();
    };
    match (flow.form, graph.value()) {
        (Form::Payload, Value::EmbeddedMap) => {}
        (Form::Payload, Value::Text(text)) => {
            let why = serde_json::from_str::<serde::de::IgnoredAny>(text).map_or_else(
                |error| format!("is not valid JSON ({error} of that text)"),
                |_| "holds no map of `nodes` and `edges`".into(),
            );
            found.report(&INVALID_DEFINITION, graph.key(), format!("`{DEFINITION}` {why}, so the flow cannot run"));
        }
        (Form::Payload, _) => wrong_type(graph, "the graph as JSON inside a string", found),
        _ if !graph.is_map() => wrong_type(graph, "a map of `nodes` and `edges`", found),
        _ => {}
    }
    if !graph.is_map() {
        return Readable::default();
    }
    Readable { has_nodes: list(graph, "nodes", "node", found), has_edges: list(graph, "edges", "edge", found) }
}

fn list(graph: At<'_>, name: &str, noun: &str, found: &mut Diagnostics) -> bool {
    let list = given(graph, name);
    match list {
        Some(list) if list.is_list() => items_are_maps(list, noun, found),
        Some(other) => wrong_type(other, "a list", found),
        None => {
            let message = format!("this flow has no list of `{name}`");
            found.report(&MISSING_FIELD, super::place_of(graph, name).key(), message);
        }
    }
    list.is_some_and(At::is_list)
}

fn items_are_maps(list: At<'_>, noun: &str, found: &mut Diagnostics) {
    for item in list.items().filter(|item| !item.is_map()) {
        found.report(
            &WRONG_TYPE,
            item.key(),
            format!("each {noun} must be a map, but this is {}", item.value().noun()),
        );
    }
}

pub fn wrong_type(entry: At<'_>, wanted: &str, found: &mut Diagnostics) {
    let message = format!("`{}` must be {wanted}, but it is {}", entry.name(), entry.value().noun());
    found.report(&WRONG_TYPE, entry.key(), message);
}

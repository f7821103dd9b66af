//! A flow of any form taken apart as plain data, for the writers to take from.

use crate::dialect::turing::catalog::{NodeType, settings};
use crate::dialect::turing::file::{ChatFlow, DEFINITION, File, Form, INHERITANCE, trim};
use crate::dialect::turing::graph::{COLUMN_PITCH, Step};
use crate::dialect::turing::notes::Notes;
use crate::tree::At;
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

pub type Map = serde_json::Map<String, Json>;

pub struct Parts {
    pub form: Form,
    /// With the slots and personas.
    pub settings: Map,
    pub nodes: Vec<NodeParts>,
    pub edges: Vec<Map>,
    /// What stands beside the nodes and edges in a graph of their own.
    pub beside_graph: Map,
}

pub struct NodeParts {
    pub node_type: Option<NodeType>,
    /// The id and type, and all that stands beside `data`.
    pub outer: Map,
    /// The label and the fields.
    pub fields: Map,
}

impl Parts {
    pub fn of(flow: ChatFlow<'_>, notes: &mut Notes) -> Self {
        let graph = flow.graph().filter(|graph| graph.key() != flow.entry.key());
        let holders: &[&str] = match flow.form {
            Form::Wire => &["graph"],
            Form::Payload => &["chatFlow", DEFINITION],
            Form::Spec | Form::Legacy | Form::Bare => &["nodes", "edges"],
        };
        let mut all = map_without(flow.entry, holders);
        if flow.settings().key() != flow.entry.key() {
            all.extend(map_without(flow.settings(), holders));
        }
        // They are read as a map, but Turing takes them as JSON text.
        if let Some(slots) = all.get_mut(INHERITANCE).filter(|slots| slots.is_object()) {
            *slots = slots.to_string().into();
        }
        if flow.form == Form::Bare {
            all.insert("name".into(), json!(settings::UNTITLED));
            notes.add("A bare graph has no name, so one was made up", settings::UNTITLED);
        }
        // Left unset, it would turn from the server's default into the transpiler's.
        let guardrail = settings::SERVER_GUARDRAIL;
        if flow.form == Form::Payload && all.get(guardrail.name).is_none_or(Json::is_null) {
            all.insert(guardrail.name.into(), json!(guardrail.default));
        }
        let node = |step: Step<'_>| {
            let fields = step.fields.map(|fields| map_without(fields, &[])).unwrap_or_default();
            let mut parts = NodeParts { node_type: step.node_type, outer: Map::new(), fields };
            if flow.form == Form::Spec {
                parts.outer = take_all(&mut parts.fields, &["id", "type"]);
            } else {
                parts.outer = map_without(step.entry, if step.fields.is_some() { &["data"] } else { &[] });
                parts.fields.shift_remove("type");
            }
            parts
        };
        Self {
            form: flow.form,
            settings: all,
            nodes: flow.steps().map(node).collect(),
            edges: flow.links().map(|link| map_without(link.0, &[])).collect(),
            beside_graph: graph.map(|graph| map_without(graph, &["nodes", "edges"])).unwrap_or_default(),
        }
    }
}

impl NodeParts {
    /// Gives `visit` each map that may hold a `subFlowId`.
    pub fn visit_sub_flow_calls(&mut self, mut visit: impl FnMut(&mut Map)) {
        if self.node_type.is_some_and(NodeType::runs_sub_flow) {
            visit(&mut self.fields);
        } else if self.node_type.is_some_and(NodeType::has_options) {
            let options = self.fields.get_mut("switchOptions").and_then(Json::as_array_mut);
            options.into_iter().flatten().filter_map(Json::as_object_mut).for_each(visit);
        }
    }
}

/// The names of a bundle's flows by id. Empty for a flow on its own.
pub struct FlowNames<'t>(FxHashMap<&'t str, &'t str>);

impl<'t> FlowNames<'t> {
    pub fn of(file: &File<'t>) -> Self {
        let bundled = file.flows.iter().filter(|_| file.bundle.is_some());
        Self(bundled.filter_map(|flow| Some((flow.id()?, flow.settings().text("name")?))).collect())
    }

    pub fn called_by(&self, call: &Map) -> Option<&'t str> {
        self.0.get(trim(call.get("subFlowId")?.as_str()?)).copied()
    }
}

fn map_without(map: At<'_>, names: &[&str]) -> Map {
    let kept = || map.entries().filter(|entry| !names.contains(&entry.name()));
    let mut copy = Map::with_capacity(kept().count());
    copy.extend(kept().map(|entry| (entry.name().to_owned(), entry.to_json())));
    copy
}

/// Removes an entry, and returns it unless it is null.
pub fn take(map: &mut Map, name: &str) -> Option<Json> {
    map.shift_remove(name).filter(|value| !value.is_null())
}

/// Removes those entries, and returns the ones that are not null in the order of `names`.
pub fn take_all(map: &mut Map, names: &[&str]) -> Map {
    let mut taken = Map::with_capacity(map.len().min(names.len()));
    taken.extend(names.iter().filter_map(|&name| map.shift_remove_entry(name)).filter(|(_, value)| !value.is_null()));
    taken
}

/// The id that the transpiler gives the edge at `index`.
pub fn edge_id(index: usize) -> Json {
    json!(format!("e{}", index + 1))
}

/// The position that the transpiler gives the node at `index`.
pub fn column_position(index: usize) -> Json {
    json!({ "x": 0, "y": index * COLUMN_PITCH })
}

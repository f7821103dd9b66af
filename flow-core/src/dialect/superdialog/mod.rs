//! SuperDialog's graph flows.

pub mod api;
mod blank;
mod brief;
mod catalog;
mod check;
mod clip;
mod conduct;
mod convert;
mod engine;
mod examiner;
mod exit_ids;
mod facts;
mod fields;
mod flows;
mod hand_built;
mod inferred;
mod loaded;
mod loader;
mod model;
mod modes;
mod native;
mod neutral;
pub mod playbook;
mod react_flow;
mod references;
mod schema;
mod speech;
mod spellings;
mod spoken;
mod tools;
mod types;
mod warnings;

use super::Dialect;
use crate::clipboard::Clipper;
use crate::convert::Format;
use crate::dialect::pydantic::loaded_entries;
use crate::flows::Bundler;
use crate::run::Mode;
use crate::tree::At;
use crate::view::{Flow, FlowFacts, View};

pub struct SuperDialog;

/// The ways in which one flow is written down.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Native,
    ReactFlow,
    HandBuilt,
}

const NATIVE_NODE_KEYS: &[&str] = &["edges", "instruction", "static_text", "is_final"];
const HAND_BUILT_NODE_KEYS: &[&str] = &["prompt", "terminal"];
const REACT_FLOW_KEYS: &[&str] = &["initialNodeId", "systemPrompt", "globalConfig", "initialNode", "startNodeId"];

fn has_any(map: At<'_>, names: &[&str]) -> bool {
    map.entries().any(|entry| names.contains(&entry.name()))
}

fn any_item_has(flow: At<'_>, list: &str, names: &[&str]) -> bool {
    flow.list(list).any(|item| has_any(item, names))
}

fn has_react_flow_settings(flow: At<'_>) -> bool {
    let in_config = |config| has_any(config, &["initialNodeId", "systemPrompt", "initial_node_id"]);
    has_any(flow, REACT_FLOW_KEYS) || flow.get("config").is_some_and(in_config)
}

impl Form {
    /// Nodes tell best, then edges, then settings, so that deleting any of them changes nothing.
    fn of(flow: At<'_>) -> Self {
        let has_edge_list = flow.get("edges").is_some_and(At::is_list);
        let has_native_settings = flow.get("system_prompt").is_some() && flow.get("initial_node").is_some();
        let prompts = || any_item_has(flow, "nodes", HAND_BUILT_NODE_KEYS);
        let joins = || any_item_has(flow, "edges", &["from_node", "to_node"]);
        if (has_edge_list || !has_native_settings) && !any_item_has(flow, "nodes", &["edges"]) && (joins() || prompts())
        {
            Self::HandBuilt
        } else if any_item_has(flow, "nodes", NATIVE_NODE_KEYS) {
            Self::Native
        } else if any_item_has(flow, "nodes", &["data"])
            || any_item_has(flow, "edges", &["source"])
            || has_react_flow_settings(flow)
        {
            Self::ReactFlow
        } else if has_edge_list {
            Self::HandBuilt
        } else {
            Self::Native
        }
    }
}

fn is_flow(at: At<'_>) -> bool {
    let has_graph = || {
        has_any(at, &["system_prompt", "global_edges", "global_actions"])
            || has_react_flow_settings(at)
            || any_item_has(at, "nodes", NATIVE_NODE_KEYS)
            || any_item_has(at, "nodes", HAND_BUILT_NODE_KEYS)
            || any_item_has(at, "edges", &["from_node", "to_node"])
            || react_flow::is_detected(at)
            || at.list("nodes").filter_map(|node| node.get("data")).any(spellings::is_node_data)
    };
    has_any(at, &["initial_node", "initialNodeId"])
        || (react_flow::is_detected(at) && has_react_flow_settings(at))
        || (at.get("nodes").is_some() && has_graph())
}

/// The `flows` map, if the file is a set.
fn set_of(root: At<'_>) -> Option<At<'_>> {
    root.get("flows").filter(|flows| flows.is_map() && root.get("nodes").is_none())
}

/// Each flow of the view with its entry and its form.
fn each_flow<'t, 'v>(root: At<'t>, view: &'v View) -> impl Iterator<Item = (At<'t>, Form, &'v Flow)> {
    view.flows().iter().filter_map(move |flow| root.tree().get(flow.key).map(|at| (at, Form::of(at), flow)))
}

impl Dialect for SuperDialog {
    fn id(&self) -> &'static str {
        "superdialog"
    }

    fn label(&self) -> &'static str {
        "SuperDialog"
    }

    fn recognises(&self, root: At<'_>) -> bool {
        set_of(root).map_or_else(|| is_flow(root), |flows| flows.entries().any(is_flow))
    }

    fn explain_relative(&self, root: At<'_>) -> Option<String> {
        let is_playbook = has_any(root, &["journeys", "playbook"]);
        is_playbook.then(|| {
            "this is a SuperDialog playbook, not a flow; try it with `turnwise chat`, or open the flow that it was \
             compiled from, if it has one"
                .into()
        })
    }

    fn telltale_names(&self) -> &'static [&'static str] {
        &["flows", "initial_node"]
    }

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        let read = |flow: At<'_>| match Form::of(flow) {
            Form::Native => native::flow(flow),
            Form::ReactFlow => react_flow::flow(flow),
            Form::HandBuilt => hand_built::flow(flow),
        };
        set_of(root).map_or_else(|| vec![root], loaded_entries).into_iter().map(read).collect()
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        facts::filled(root.get("name")).map(Into::into)
    }

    fn modes(&self) -> &'static [Mode] {
        modes::MODES
    }

    fn formats(&self) -> &'static [Format] {
        convert::FORMATS
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn bundler(&self) -> Option<&'static dyn Bundler> {
        Some(&Self)
    }

    fn empty_flow(&self) -> &'static str {
        "{\n  \"system_prompt\": \"\",\n  \"initial_node\": \"\",\n  \"nodes\": []\n}\n"
    }

    fn speech(&self, field: &crate::catalog::Field, text: &str) -> Vec<crate::script::Speech> {
        if field.label == catalog::SCRIPT.label { spoken::in_script(text) } else { spoken::in_instruction(text) }
    }
}

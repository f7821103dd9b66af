//! SuperDialog's graph flows.

mod blank;
mod catalog;
mod check;
mod clip;
mod conduct;
mod convert;
mod facts;
mod fields;
mod flows;
mod hand_built;
mod inferred;
mod loaded;
mod loader;
mod model;
mod native;
mod react_flow;
mod references;
mod schema;
mod speech;
mod spellings;
mod spoken;
mod tools;
mod warnings;

use super::{Dialect, Template};
use crate::check::conduct::{Conduct, Reads};
use crate::check::pydantic::loaded_entries;
use crate::check::{Diagnostics, Rule};
use crate::clipboard::Clipper;
use crate::convert::{Conversion, Format};
use crate::flows::Bundler;
use crate::syntax::Syntax;
use crate::tools::{NoTools, Tools};
use crate::tree::At;
use crate::view::{Flow, FlowFacts, Node, View};
use loaded::Loaded;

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
            "this is a SuperDialog playbook, not a flow; open the flow that it was compiled from, if it has one".into()
        })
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

    fn rules(&self) -> &'static [&'static Rule] {
        check::RULES
    }

    fn check(&self, root: At<'_>, view: &View, found: &mut Diagnostics) {
        for (at, form, flow) in each_flow(root, view) {
            check::flow(&Loaded::new(at, form, flow), found);
        }
    }

    fn tool_schemas(&self, root: At<'_>, flow: &Flow, node: Option<&Node>) -> Result<Tools, NoTools> {
        let at = root.tree().get(flow.key).unwrap_or(root);
        let form = Form::of(at);
        let faults = check::load(at, form).faults;
        if faults.has_errors() {
            return Err(NoTools::Faults(faults));
        }
        Ok(tools::build(&Loaded::new(at, form, flow), node.and_then(|node| flow.index_of(node.key))))
    }

    fn export_warnings(&self, root: At<'_>, view: &View, syntax: Syntax) -> Vec<String> {
        warnings::of_file(root, view, syntax)
    }

    fn text_warning(&self, text: &str, syntax: Syntax) -> Option<String> {
        (syntax == Syntax::Json && text.starts_with('\u{feff}')).then(|| {
            "SuperDialog refuses JSON that starts with a byte-order mark. Convert to `superdialog` to drop it.".into()
        })
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        each_flow(root, view).map(|(at, form, flow)| conduct::of(at, form, flow, reads)).collect()
    }

    fn formats(&self) -> &'static [Format] {
        convert::FORMATS
    }

    fn convert(&self, root: At<'_>, view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
        convert::file(root, view, to)
    }

    fn unchecked_data<'t>(&self, root: At<'t>) -> Vec<At<'t>> {
        let is_data = |at: &At<'_>| at.is_map() && ["input_schema", "body", "body_template"].contains(&at.name());
        root.descendants().filter(|at| is_data(at) && !at.ancestors().skip(1).any(|outer| is_data(&outer))).collect()
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn bundler(&self) -> Option<&'static dyn Bundler> {
        Some(&Self)
    }

    fn model(&self) -> &'static dyn super::Model {
        &Self
    }

    fn empty_flow(&self) -> &'static str {
        "{\n  \"system_prompt\": \"\",\n  \"initial_node\": \"\",\n  \"nodes\": []\n}\n"
    }

    fn speech(&self, field: &crate::catalog::Field, text: &str) -> Vec<crate::script::Speech> {
        if field.label == catalog::SCRIPT.label { spoken::in_script(text) } else { spoken::in_instruction(text) }
    }

    fn loader(&self, root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(root, syntax)
    }

    fn template(&self) -> Template {
        Template {
            name: "Parcel redelivery",
            summary: "A phone agent that finds a missed parcel, then books a new day or holds it for collection.",
            filename: "parcel-redelivery.json",
            text: include_str!("../../../../assets/templates/parcel-redelivery.json"),
        }
    }
}

//! VFDL, the Voice Flow Definition Language: a state machine in YAML.

pub mod api;
mod brief;
mod catalog;
mod check;
mod clip;
mod conduct;
mod edit;
mod engine;
mod examiner;
mod exit_kinds;
mod exits;
mod loader;
mod model;
mod neutral;
mod placeholders;
mod references;
mod schemas;
mod shape;
mod state;
mod tools;
mod types;
mod warnings;

use super::Dialect;
use crate::check::names::listed;
use crate::clipboard::Clipper;
use crate::convert::Format;
use crate::syntax::Syntax;
use crate::tree::At;
use crate::view::FlowFacts;

pub struct Vfdl;

/// The target that the documentation reserves for ending a flow. The engine does not know it.
const END: &str = "__end__";

impl Dialect for Vfdl {
    fn id(&self) -> &'static str {
        "vfdl"
    }

    fn label(&self) -> &'static str {
        "VFDL"
    }

    fn recognises(&self, root: At<'_>) -> bool {
        let is_state = |state: At<'_>| ["agent", "transitions", "ui"].iter().any(|name| state.get(name).is_some());
        root.get("initial_state").is_some() || root.get("states").is_some_and(|states| states.children().any(is_state))
    }

    fn explain_relative(&self, root: At<'_>) -> Option<String> {
        let flows = listed(root.list("programs").filter_map(|program| program.text("flow")));
        (!flows.is_empty()).then(|| {
            format!("this is a catalogue of VFDL programs, not a flow; open one of those that it names: {flows}")
        })
    }

    fn node_holder(&self) -> &'static str {
        "states"
    }

    fn telltale_names(&self) -> &'static [&'static str] {
        &["initial_state"]
    }

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        vec![shape::flow(root)]
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        root.text("id").filter(|id| !id.trim().is_empty()).map(Into::into)
    }

    fn formats(&self) -> &'static [Format] {
        &[Format {
            id: "vfdl",
            label: "VFDL flow",
            help: "Plain YAML, without comments or anchors.",
            suffix: "",
            syntaxes: &[Syntax::Yaml],
        }]
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn empty_flow(&self) -> &'static str {
        "id: untitled-flow\ninitial_state: \"\"\nstates: {}\n"
    }
}

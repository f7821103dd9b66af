//! VFDL, the Voice Flow Definition Language: a state machine in YAML.

mod catalog;
mod check;
mod clip;
mod conduct;
mod edit;
mod exit_kinds;
mod exits;
mod loader;
mod model;
mod placeholders;
mod references;
mod schemas;
mod shape;
mod state;
mod tools;
mod warnings;

use super::{Dialect, Template};
use crate::check::conduct::{Conduct, Reads};
use crate::check::names::listed;
use crate::check::{Diagnostics, Rule};
use crate::clipboard::Clipper;
use crate::convert::{Conversion, Format, Part};
use crate::syntax::Syntax;
use crate::tools::{NoTools, Tools};
use crate::tree::At;
use crate::view::{Flow, FlowFacts, Node, View};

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

    fn flows(&self, root: At<'_>) -> Vec<FlowFacts> {
        vec![shape::flow(root)]
    }

    fn title(&self, root: At<'_>) -> Option<String> {
        root.text("id").filter(|id| !id.trim().is_empty()).map(Into::into)
    }

    fn rules(&self) -> &'static [&'static Rule] {
        check::RULES
    }

    fn check(&self, root: At<'_>, view: &View, found: &mut Diagnostics) {
        view.flows().iter().for_each(|flow| check::check(root, flow, found));
    }

    fn unchecked_data<'t>(&self, root: At<'t>) -> Vec<At<'t>> {
        check::unchecked_data(root)
    }

    fn export_warnings(&self, root: At<'_>, view: &View, _syntax: Syntax) -> Vec<String> {
        warnings::of_file(root, view)
    }

    fn text_warning(&self, text: &str, syntax: Syntax) -> Option<String> {
        (syntax == Syntax::Json && text.contains('\t'))
            .then(|| "The VFDL engine refuses JSON that is laid out with tabs. Convert to `vfdl` first.".into())
    }

    fn conduct<'a>(&self, root: At<'a>, view: &'a View, reads: &Reads<'a>) -> Vec<Conduct<'a>> {
        view.flows().iter().map(|flow| conduct::of(root, flow, reads)).collect()
    }

    fn formats(&self) -> &'static [Format] {
        &[Format {
            id: "vfdl",
            label: "VFDL flow",
            help: "Plain YAML, without comments or anchors",
            suffix: "",
            syntaxes: &[Syntax::Yaml],
        }]
    }

    fn convert(&self, root: At<'_>, _view: &View, _to: &Format) -> Result<Conversion, Diagnostics> {
        let faults = check::load(root).faults;
        if faults.has_errors() {
            return Err(faults);
        }
        let notes = vec!["Any comments are left out, and aliases are written in full.".into()];
        Ok(Conversion { parts: vec![Part { name: None, data: root.to_json() }], notes })
    }

    fn tool_schemas(&self, root: At<'_>, _flow: &Flow, node: Option<&Node>) -> Result<Tools, NoTools> {
        let faults = check::load(root).faults;
        if faults.has_errors() {
            return Err(NoTools::Faults(faults));
        }
        Ok(schemas::build(root, node.map(|node| &*node.id)))
    }

    fn clipper(&self) -> &'static dyn Clipper {
        &Self
    }

    fn model(&self) -> &'static dyn super::Model {
        &Self
    }

    fn empty_flow(&self) -> &'static str {
        "id: untitled-flow\ninitial_state: \"\"\nstates: {}\n"
    }

    fn loader(&self, _root: At<'_>, syntax: Syntax) -> crate::snippet::Loader {
        loader::of(syntax)
    }

    fn template(&self) -> Template {
        Template {
            name: "Bike repair booking",
            summary: "A voice assistant that takes details on a form, offers two services and confirms the day.",
            filename: "bike-repair.yaml",
            text: include_str!("../../../../assets/templates/bike-repair.yaml"),
        }
    }
}

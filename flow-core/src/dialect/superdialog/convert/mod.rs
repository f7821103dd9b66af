//! Conversion between the forms. Every route passes through the native one.

mod from_hand_built;
mod from_react_flow;
mod to_react_flow;

use super::loaded::Loaded;
use super::playbook::write::{self, PLAYBOOK};
use super::{Form, check, each_flow, set_of};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Severity};
use crate::convert::{Conversion, Format, Ledger, Part};
use crate::syntax::Syntax;
use crate::tree::At;
use crate::view::{Flow, View};
use serde_json::Value as Json;

pub const NATIVE: Format = Format {
    id: "superdialog",
    label: "SuperDialog flow",
    help: "The form that SuperDialog loads.",
    suffix: "",
    syntaxes: &[Syntax::Json, Syntax::Yaml],
};

pub const REACT_FLOW: Format = Format {
    id: "react-flow",
    label: "React Flow export",
    help: "Positioned nodes and a list of edges, for editors built on React Flow.",
    suffix: ".react-flow",
    syntaxes: &[Syntax::Json],
};

pub const FORMATS: &[Format] = &[NATIVE, REACT_FLOW, PLAYBOOK];

/// What a conversion made up or left out.
#[derive(Default)]
struct Notes(Vec<String>);

impl Notes {
    /// Adds `sentence`, ended by the names, if there are any.
    fn about<'n>(&mut self, sentence: &str, names: impl IntoIterator<Item = &'n str>) {
        let names = listed(names);
        if !names.is_empty() {
            self.0.push(format!("{sentence}: {names}."));
        }
    }
}

type Compile = fn(&Loaded<'_>, &mut Ledger) -> Result<(Json, Vec<String>), Diagnostics>;

pub fn file(root: At<'_>, view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
    each_of(root, view, to, (*to == PLAYBOOK).then_some(write::converted as Compile))
}

/// To one of the forms of a flow. It is apart so that the page, which pastes with it, links no playbook compiler.
pub fn between_forms(root: At<'_>, view: &View, to: &Format) -> Result<Conversion, Diagnostics> {
    each_of(root, view, to, None)
}

fn each_of(root: At<'_>, view: &View, to: &Format, compile: Option<Compile>) -> Result<Conversion, Diagnostics> {
    let mut faults = Diagnostics::default();
    for (at, form, _) in each_flow(root, view) {
        faults.0.append(&mut check::load(at, form).faults.0);
        if (form, to) != (Form::Native, &NATIVE) && *to != PLAYBOOK {
            // Edges outside their nodes cannot tell two nodes with one id apart.
            check::repeated_nodes(at, &mut faults);
        }
    }
    if !faults.0.is_empty() {
        return Err(faults);
    }
    let is_set = set_of(root).is_some();
    let mut parts = Vec::new();
    let mut notes = Notes::default();
    if is_set {
        let sentence = if *to == PLAYBOOK {
            "Each flow is a playbook of its own"
        } else {
            "Each flow is a file of its own; a `FlowSet` takes them in this order"
        };
        notes.about(sentence, view.flows().iter().map(|flow| &*flow.id));
        notes.about(
            "These keys beside `flows` are left out",
            root.entries().map(At::name).filter(|name| *name != "flows"),
        );
    }
    let mut ledger = compile.map(|_| Ledger::default());
    for (at, form, flow) in each_flow(root, view) {
        let (data, own) = match compile.zip(ledger.as_mut()) {
            Some((compile, ledger)) => compile(&Loaded::without_steps(at, flow), ledger)?,
            None => {
                let mut own = Notes::default();
                (one_flow(at, form, flow, to, &mut own), own.0)
            }
        };
        parts.push(Part { name: is_set.then(|| flow.id.to_string()), data });
        let named = |note| if is_set { format!("In {}: {note}", quoted(&flow.id)) } else { note };
        notes.0.extend(own.into_iter().map(named));
    }
    Ok(Conversion { parts, notes: notes.0, ledger })
}

fn one_flow(at: At<'_>, form: Form, flow: &Flow, to: &Format, notes: &mut Notes) -> Json {
    let mut faults = Diagnostics::default();
    check::wiring(&Loaded::new(at, form, flow), &mut faults);
    let errors = faults.0.iter().filter(|fault| fault.severity == Severity::Error);
    notes.about("The flow has faults, which converting does not mend", errors.map(|fault| fault.code));
    let native = match form {
        Form::ReactFlow if *to == REACT_FLOW => return to_react_flow::completed(at, flow, notes),
        Form::ReactFlow => from_react_flow::native(at, flow, notes),
        Form::HandBuilt => from_hand_built::native(at, flow, notes),
        Form::Native => at.to_json(),
    };
    if *to == REACT_FLOW { to_react_flow::export(native, flow, notes) } else { native }
}

/// For each node of a form with a list of edges: its entry and those of the edges that leave it.
fn nodes_with_edges<'t>(at: At<'t>, flow: &Flow, notes: &mut Notes) -> Vec<(At<'t>, Vec<At<'t>>)> {
    let strays = flow.edges().iter().filter(|edge| edge.from.is_none());
    let sources = strays.map(|edge| edge.source.as_ref().and_then(|source| source.id.as_deref()).unwrap_or(""));
    notes.about("Exits are left out whose node does not exist", sources);
    let entries = |node: &crate::view::Node| {
        let edges = flow.edges_from(node).filter_map(|edge| at.tree().get(edge.key)).collect();
        Some((at.tree().get(node.key)?, edges))
    };
    flow.nodes().iter().filter_map(entries).collect()
}

fn start_id(flow: &Flow) -> &str {
    match &flow.start {
        crate::view::Start::Named(start) => start.id.as_deref().unwrap_or(""),
        crate::view::Start::Implied(_) => "",
    }
}

//! Starts and ends of exits that name no node.

use super::load::is_hollow;
use crate::check::names::{did_you_mean, quoted};
use crate::check::shared::common::{MISSING_FIELD, NO_START};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Loaded, put};
use crate::dialect::superdialog::{Form, react_flow};
use crate::tree::At;
use crate::view::{Reference, Start};

pub const UNKNOWN_SOURCE: Rule = Rule {
    code: "unknown-source",
    severity: Severity::Warning,
    title: "Exit that leaves no node",
    about: "An edge in a top-level list names no node as its source, so it is dropped.",
};

pub const REACT_FLOW_MARKER: Rule = Rule {
    code: "react-flow-marker",
    severity: Severity::Warning,
    title: "Native flow that passes for a React Flow export",
    about: "A native flow has `initialNodeId` or React Flow edges. `Flow.from_file` then reads it as an export and \
            blanks every node.",
};

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    start(flow, found);
    for edge in flow.view.edges() {
        // An empty target is no fault here: the exit is never taken.
        if edge.target.id.is_some() && edge.to.is_none() {
            let message = |name: &str| format!("this exit leads to a node that does not exist: {name}");
            if let Some(fault) = found.unknown_target(flow.at, flow.view, &edge.target, message) {
                fault.fix(Fix::offered("Delete the exit", [Repair::Delete(vec![edge.key])]));
            }
        }
        let Some(source) = edge.source.as_ref().filter(|_| edge.from.is_none()) else { continue };
        let delete = Fix::offered("Delete the exit", [Repair::Delete(vec![edge.key])]);
        let is_nameless = |source: At<'_>| !source.value().is_container() && source.as_str().is_none_or(str::is_empty);
        if flow.form == Form::ReactFlow && source.address().find(flow.at).is_none_or(is_nameless) {
            found.report(&UNKNOWN_SOURCE, edge.key, "this exit leaves no node, so it is dropped").fix(delete);
        } else {
            let message = "this exit is dropped, as its node does not exist";
            unknown(flow, source, &UNKNOWN_SOURCE, message, found).map(|fault| fault.fix(delete));
        }
    }
    marker(flow, found);
}

fn unknown<'d>(
    flow: &Loaded<'_>,
    reference: &Reference,
    rule: &'static Rule,
    message: &str,
    found: &'d mut Diagnostics,
) -> Option<&'d mut Diagnostic> {
    let entry = reference.address().find(flow.at)?;
    let id = entry.as_str().filter(|id| !id.is_empty())?;
    let meant = found.near_miss(id, flow.steps.iter().filter(|step| step.class != Class::Anywhere).map(|step| step.id));
    let message = format!("{message}: {}{}", quoted(id), did_you_mean(meant.map(|meant| meant.name)));
    Some(found.report(rule, entry.key(), message).fix(meant.map(|meant| meant.fix(entry))))
}

fn start(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let Start::Named(start) = &flow.view.start else { return };
    let nodes = flow.at.get("nodes");
    let nodes_load = nodes.is_some_and(At::is_list) || (flow.form == Form::ReactFlow && nodes.is_none_or(is_hollow));
    if flow.start.is_some() || !nodes_load {
        return;
    }
    let entry = start.address().find(flow.at).filter(|entry| entry.as_str().is_some());
    let fault = match entry {
        Some(_) if start.id.is_some() => {
            unknown(flow, start, &NO_START, "the flow starts at a node that does not exist", found)
        }
        Some(entry) => Some(found.report(&NO_START, entry.key(), "the flow has no node to start at")),
        None if flow.form != Form::Native && flow.steps.is_empty() => {
            Some(found.report(&NO_START, flow.at.key(), "the flow has no node to start at"))
        }
        None => None,
    };
    let first = flow.steps.first().filter(|first| !first.id.is_empty());
    if let (Some(fault), Some(entry), Some(first)) = (fault, entry, first)
        && fault.advice.fixes.is_empty()
    {
        fault.fix(Fix::offered(format!("Start at {}", quoted(first.id)), [Repair::set(entry, first.id)]));
    }
}

fn marker(flow: &Loaded<'_>, found: &mut Diagnostics) {
    match (flow.form, react_flow::marker(flow.at)) {
        (Form::Native, Some(marker)) => {
            let message = "this makes `Flow.from_file` take the flow for a React Flow export and blank every node";
            let entry = marker.parent().filter(|parent| parent.is_list()).unwrap_or(marker);
            let (label, repairs) = (format!("Remove {}", quoted(entry.name())), [Repair::Remove(entry.key())]);
            let is_copy = flow.at.get("initial_node").is_some_and(|start| start.same_content(entry));
            let fix = if is_copy { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) };
            found.report(&REACT_FLOW_MARKER, marker.key(), message).fix(fix);
        }
        (Form::ReactFlow, None) => {
            let message = "this flow needs `initialNodeId` or an edge, or it is not known for a React Flow export";
            let add =
                |start: usize| Fix::sure("Add `initialNodeId`", [put(flow.at, "initialNodeId", flow.steps[start].id)]);
            found.report(&MISSING_FIELD, flow.at.key(), message).fix(flow.start.map(add));
        }
        _ => {}
    }
}

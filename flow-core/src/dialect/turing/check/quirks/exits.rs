//! The edges of nodes that do not branch. The engine goes on by the first, whatever its handle.

use super::survey::Survey;
use super::{hint, removal, setting, warning};
use crate::check::names::{nearest, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::Link;
use crate::dialect::turing::routing::{FAILURE, Fork, TIMEOUT, can_fail};
use crate::tree::At;

pub const RULES: &[&Rule] =
    &[&FAILURE_FIRST, &FAILURE_OFF, &MISSPELT_EXIT, &NOT_ROUTED, &NEVER_TAKEN, &SUB_FLOW_SWITCH, &INTO_START];

const FAILURE_FIRST: Rule = warning(
    "failure-edge-first",
    "Failure edge that is taken on success",
    "Turing goes on by a node's first edge, whatever its handle. A `failure` or `timeout` edge that is listed first \
     is therefore also taken when all went well.",
);
const FAILURE_OFF: Rule = warning(
    "failure-edge-off",
    "Failure edge that is switched off",
    "A `failure` edge is taken only while `continueOnFailure` is on. Without it, a failure goes on as a success does.",
);
const MISSPELT_EXIT: Rule = warning(
    "misspelt-exit",
    "Failure or timeout edge with the wrong handle",
    "Turing knows only the handles `failure` and `timeout`, the second in lower case only. It takes no other edge \
     when a step fails or runs out of time.",
);
const NOT_ROUTED: Rule = hint(
    "failure-not-routed",
    "Failure or timeout with no edge",
    "A node has `continueOnFailure` or a time limit, but no edge for it, so the flow goes on as if all were well.",
);
const NEVER_TAKEN: Rule = warning(
    "edge-never-taken",
    "Edge that is never taken",
    "Only conditions and switches choose among their edges. Other nodes go on by their first, and nothing follows \
     an end.",
);
const SUB_FLOW_SWITCH: Rule = warning(
    "sub-flow-switch-edges",
    "Several edges on a sub-flow switch",
    "A `subFlowSwitch` chooses a flow to run, not an edge. Afterwards it always goes on by its first edge.",
);
const INTO_START: Rule = warning(
    "edge-into-start",
    "Edge back to the start",
    "Turing does nothing at a `start` node that it comes back to, so the conversation halts there for that turn.",
);

/// The exit that an edge's handle names, or nearly does.
fn meant_exit(fork: &Fork<'_>, link: Link<'_>) -> Option<&'static str> {
    let handle = link.handle().filter(|_| can_fail(fork.step))?;
    let is_synonym = ["error", "fail", "failed"].iter().any(|word| word.eq_ignore_ascii_case(handle));
    let exits = [Some(FAILURE), fork.step.is(NodeType::ScheduleAgent).then_some(TIMEOUT)];
    if is_synonym { Some(FAILURE) } else { nearest(handle, exits.into_iter().flatten()) }
}

pub fn check(fork: &Fork<'_>, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let (step, links) = (fork.step, || fork.links.iter().map(|(_, link)| *link));
    let id = || quoted(step.id());
    match step.node_type {
        Some(NodeType::Condition | NodeType::Switch) => return,
        Some(NodeType::End) => {
            return links().for_each(|link| never_taken(link, &format!("the flow finishes at {}", id()), found));
        }
        Some(NodeType::SubFlowSwitch) => return sub_flow_switch(fork, found),
        _ => {}
    }
    let first_of = |exit| links().find(|link| meant_exit(fork, *link) == exit);
    let [ordinary, failure, timeout] = [None, Some(FAILURE), Some(TIMEOUT)].map(first_of);
    if survey.has_stray_edge && (ordinary.is_none() || failure.or(timeout).is_none() && fork.links.len() == 1) {
        return;
    }
    for link in links() {
        let exit = meant_exit(fork, link);
        if ![ordinary, failure, timeout].iter().flatten().any(|first| first.0.key() == link.0.key()) {
            let kind = exit.map_or_else(String::new, |exit| format!("`{exit}` "));
            never_taken(link, &format!("{} always goes on by its first {kind}edge", id()), found);
        } else if let Some(exit) = exit {
            special(fork, (link, exit), ordinary, found);
        }
    }
    let unrouted = [
        (failure.is_none() && can_fail(step) && step.is_on("continueOnFailure"), "continueOnFailure", FAILURE),
        (timeout.is_none() && step.is(NodeType::ScheduleAgent), "routineTimeoutMs", TIMEOUT),
    ];
    for (_, field, exit) in unrouted.into_iter().filter(|(is_unrouted, ..)| *is_unrouted && ordinary.is_some()) {
        let Some(field) = step.field(field) else { continue };
        let message = format!("{} has no `{exit}` edge, so after a {exit} it goes on as if all were well", id());
        found.report(&NOT_ROUTED, field.key(), message);
    }
}

/// The first edge that is meant for a failure or a timeout.
fn special(fork: &Fork<'_>, (link, exit): (Link<'_>, &str), ordinary: Option<Link<'_>>, found: &mut Diagnostics) {
    let (step, id, handle) = (fork.step, quoted(fork.step.id()), link.handle().unwrap_or_default());
    let Some(entry) = link.0.get("sourceHandle") else { return };
    if handle != exit && !(exit == FAILURE && handle.eq_ignore_ascii_case(exit)) {
        let message = format!("Turing looks for the handle `{exit}`, so a {exit} never takes {}", quoted(handle));
        let fix = Fix::sure(format!("Change it to `{exit}`"), [Repair::set(entry, exit)]);
        found.report(&MISSPELT_EXIT, entry.key(), message).fix(fix);
    }
    let is_first = fork.links.first().is_some_and(|(_, first)| first.0.key() == link.0.key());
    if is_first && ordinary.is_none() {
        let message = format!("{id} has no edge for success, so this `{exit}` edge is taken then too");
        found.report(&FAILURE_FIRST, link.0.key(), message);
    } else if let Some(ordinary) = ordinary.filter(|ordinary| is_first && ordinary.target() != link.target()) {
        let (instead, meant) = (link.target().unwrap_or_default(), ordinary.target().unwrap_or_default());
        let message = format!(
            "this `{exit}` edge is listed first, so {id} goes on to {} even when it succeeds, and never to {}",
            quoted(instead),
            quoted(meant)
        );
        let repair = Repair::Reorder { entry: ordinary.0.key(), after: link.0.previous().map(At::key) };
        found.report(&FAILURE_FIRST, link.0.key(), message).fix(Fix::sure("List the ordinary edge first", [repair]));
    }
    if exit == FAILURE && !step.is_on("continueOnFailure") && ordinary.is_some() {
        let message = format!("`continueOnFailure` is off on {id}, so a failure goes on as a success does");
        let turn_on =
            |fields| Fix::offered("Turn on the exit for failures", [setting(fields, "continueOnFailure", true)]);
        found.report(&FAILURE_OFF, link.0.key(), message).fix(step.fields.map(turn_on));
    }
}

fn never_taken(link: Link<'_>, reason: &str, found: &mut Diagnostics) {
    let message = format!("{reason}, so this edge is never taken");
    found.report(&NEVER_TAKEN, link.0.key(), message).fix(removal("Delete this edge", link.0));
}

fn sub_flow_switch(fork: &Fork<'_>, found: &mut Diagnostics) {
    let [(_, first), others @ ..] = &fork.links[..] else { return };
    let Some((_, second)) = others.first() else { return };
    let (id, next) = (quoted(fork.step.id()), quoted(first.target().unwrap_or_default()));
    let message =
        format!("whichever option matches, {id} goes on by its first edge, to {next}, and never by the others");
    let fix = Fix::offered("Delete the other edges", others.iter().map(|(_, link)| Repair::Remove(link.0.key())));
    let fault = found.report(&SUB_FLOW_SWITCH, second.0.key(), message).fix(fix);
    if others.iter().all(|(_, link)| link.target() == first.target()) {
        fault.severity(Severity::Hint);
    }
}

pub fn into_start(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let Some(start) = survey.start.filter(|start| survey.is_wired(survey.step(*start))) else { return };
    let first =
        survey.graph.leaving(start).first().filter(|link| link.to != start).map(|link| survey.step(link.to).id());
    for target in survey.graph.entering(start).iter().filter_map(|link| survey.links[link.edge].0.get("target")) {
        let message = "Turing does nothing at a start that it comes back to, so the conversation halts there";
        let fix = first.map(|id| Fix::offered(format!("Lead it to {}", quoted(id)), [Repair::set(target, id)]));
        found.report(&INTO_START, target.key(), message).fix(fix);
    }
}

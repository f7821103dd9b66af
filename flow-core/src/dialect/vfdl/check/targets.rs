//! Names of states that do not exist, and exits that the engine never looks at.

use super::machine::{GATED, Machine, answered_by, app_exits, exits, target};
use crate::check::names::{did_you_mean, quoted, repeats};
use crate::check::shared::common::{DUPLICATE_ID, NO_START, UNKNOWN_TARGET};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::vfdl::exits::{FORM_ERROR, Trigger, ends_the_flow, texts};
use crate::dialect::vfdl::{END, shape};
use crate::edit::Address;
use crate::tree::At;
use crate::view::{Edge, Role, Start};
use rustc_hash::FxHashSet;
use serde_json::json;

pub const END_TARGET: Rule = Rule {
    code: "end-target",
    severity: Severity::Warning,
    title: "Exit to `__end__`",
    about: "The documentation reserves `__end__` for ending a flow, but the engine takes it for a state that does not \
            exist and will not start the flow. Lead the exit to a state without exits.",
};

pub const EXIT_NEVER_TAKEN: Rule = Rule {
    code: "exit-never-taken",
    severity: Severity::Warning,
    title: "Exit that something else answers first",
    about: "The engine answers `form_validation_error` and a gate's own tools by itself, and looks at an action only \
            if no event has its name. An exit on any of these is never taken.",
};

pub fn check(machine: &Machine<'_>, found: &mut Diagnostics) {
    let Machine { root, flow, .. } = *machine;
    start(machine, found);
    let ending = flow.nodes().iter().find(|node| node.role == Role::End).map(|node| &*node.id);
    let endings = (ending, flow.unused_id("end"));
    for edge in flow.edges().iter().filter(|edge| edge.to.is_none()) {
        if ends_the_flow(edge) {
            end_target(root, edge, &endings, found);
            continue;
        }
        let message = |name: &str| format!("this exit leads to a state that does not exist: {name}");
        if let Some(fault) = found.unknown_target(root, flow, &edge.target, message).filter(|_| edge.handle.is_none()) {
            fault.severity(Severity::Warning);
        }
    }
    let is_own_name = |id: &str| ![END, "__error__"].contains(&id);
    for mention in shape::settings_mentions(root).filter(|mention| mention.id.as_deref().is_some_and(is_own_name)) {
        let message = |name: &str| format!("this setting names a state that does not exist: {name}");
        if let Some(fault) = found.unknown_target(root, flow, &mention, message) {
            fault.severity(Severity::Warning);
        }
    }
    for (name, state) in repeats(root.map("states").map(|state| (state.name(), state))) {
        let message = format!("an earlier state is also called {}, and this one replaces it", quoted(name));
        found.report(&DUPLICATE_ID, state.key(), message).severity(Severity::Warning);
    }
    for &state in &machine.states {
        if flow.node_named("").is_none() {
            empty_targets(state, found);
        }
        never_taken(state, found);
    }
}

fn start(machine: &Machine<'_>, found: &mut Diagnostics) {
    let Start::Named(start) = &machine.flow.start else { return };
    let Some(entry) = start.address().find(machine.root) else { return };
    let Some(name) = entry.as_str().filter(|name| machine.flow.node_named(name).is_none()) else { return };
    let meant = found.near_miss(name, machine.states.iter().map(|state| state.name()));
    let message = match name {
        "" => "the flow has no state to start at".into(),
        _ => {
            let guess = did_you_mean(meant.map(|meant| meant.name));
            format!("the flow starts at a state that does not exist: {}{guess}", quoted(name))
        }
    };
    let first = machine.states.first().map(|state| state.name());
    let first = first.map(|name| Fix::offered(format!("Start at {}", quoted(name)), [Repair::set(entry, name)]));
    found.report(&NO_START, entry.key(), message).fix(meant.map(|meant| meant.fix(entry)).or(first));
}

/// `endings` are a state without exits, if there is one, and a name for a new one.
fn end_target(root: At<'_>, edge: &Edge, (ending, unused): &(Option<&str>, String), found: &mut Diagnostics) {
    let effect = match edge.handle.as_deref().and_then(Trigger::of) {
        None => return,
        Some((Trigger::Action, _)) => "stays in this state",
        Some(_) => "will not start this flow",
    };
    let lead = |name: &str| Repair::Set { at: edge.target.address(), value: name.into() };
    let state = json!({ "agent": { "prompt": "Say goodbye." }, "transitions": {} });
    let add = Repair::Set { at: Address::new(root.key(), &["states", unused]), value: state };
    let message = format!("the engine does not know `{END}` and {effect}; lead this exit to a state without exits");
    found
        .report(&END_TARGET, edge.target.key(root), message)
        .fix(ending.map(|name| Fix::offered(format!("Lead it to {}", quoted(name)), [lead(name)])))
        .fix(Fix::offered("Lead it to a new ending", [add, lead(unused)]));
}

/// Elsewhere an empty target means staying; here the engine looks it up.
fn empty_targets(state: At<'_>, found: &mut Diagnostics) {
    let events = exits(state, Trigger::Event).into_iter().map(|event| (event, Some(remove(event))));
    let targets = events.chain(state.get_path(&Trigger::Confirm.path()).map(|confirm| (confirm, None)));
    for (entry, fix) in targets.filter(|(entry, _)| entry.as_str() == Some("")) {
        let message = format!("{} must name a state, or the engine will not start this flow", quoted(entry.name()));
        found.report(&UNKNOWN_TARGET, entry.key(), message).fix(fix);
    }
}

pub fn remove(exit: At<'_>) -> Fix {
    Fix::offered("Remove the exit", [Repair::Remove(exit.key())])
}

fn never_taken(state: At<'_>, found: &mut Diagnostics) {
    let mut report = |exit: At<'_>, why: &str| {
        let message = format!("the exit on {} is never taken: {why}", quoted(exit.name()));
        found.report(&EXIT_NEVER_TAKEN, exit.key(), message).fix(remove(exit));
    };
    let mut answered = FxHashSet::default();
    for exit in app_exits(state) {
        if exit.name() == FORM_ERROR {
            report(exit, "the engine only has the agent ask for the missing fields");
        } else if !answered.insert(exit.name()) {
            report(exit, "`on_ui_event` has the same name and comes first, so nothing here is set either");
        }
    }
    let gated: FxHashSet<&str> = texts(state, GATED).collect();
    let is_the_gates = |exit: &At<'_>| answered_by(exit.name()).is_some_and(|name| gated.contains(name));
    for exit in exits(state, Trigger::Tool).into_iter().filter(is_the_gates).filter(|exit| target(*exit).is_some()) {
        report(exit, "this tool is the gate's, which goes to `on_confirm` or `on_reject`");
    }
}

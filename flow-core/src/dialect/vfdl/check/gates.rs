//! Confirmation gates that do not confirm what they seem to.

use super::machine::{GATED, Machine, OFFERED, answered_by, exits, prompts, target};
use super::targets::remove;
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::pydantic::is_on;
use crate::dialect::vfdl::exits::{Trigger, texts};
use crate::dialect::vfdl::placeholders::scan;
use crate::tree::At;
use rustc_hash::FxHashSet;

pub const STUCK_GATE: Rule = Rule {
    code: "stuck-gate",
    severity: Severity::Warning,
    title: "Gate that cannot be passed",
    about: "A gate waits for confirmation only after a tool call, and only if none of its variables is empty, `false` \
            or 0. With no variables, no tool, or a no for an answer, it is never confirmed.",
};

pub const EXIT_PAST_GATE: Rule = Rule {
    code: "exit-past-gate",
    severity: Severity::Warning,
    title: "Tool's exit in a state with a gate",
    about: "Until the gate's variables are set, a tool's exit leaves with nothing confirmed. Once they are, the exit \
            is blocked and the agent falls silent.",
};

pub const PARTIAL_CONFIRMATION: Rule = Rule {
    code: "partial-confirmation",
    severity: Severity::Hint,
    title: "Gate of several variables",
    about: "The documentation has each variable confirmed, but the engine passes the gate as soon as any one is.",
};

pub const REJECTED_VALUE_SHOWN: Rule = Rule {
    code: "rejected-value-shown",
    severity: Severity::Warning,
    title: "Rejected value in a prompt",
    about: "Rejecting a value clears it. If the state that comes next has it in a prompt, the word `None` is filled in.",
};

pub fn check(machine: &Machine<'_>, state: At<'_>, found: &mut Diagnostics) {
    let Some(list) = state.get_path(GATED) else { return };
    let gated: FxHashSet<&str> = texts(state, GATED).collect();
    if gated.is_empty() {
        let saved = machine.flow.node(state.key()).and_then(|node| node.saves.first());
        let fix = saved.map(|name| {
            let repair = Repair::Append { to: list.key().into(), name: None, value: name.as_str().into() };
            Fix::offered(format!("Have it confirm {}", quoted(name)), [repair])
        });
        let message = "this gate has no variables, so after the first tool call it blocks every tool for good";
        found.report(&STUCK_GATE, list.key(), message).fix(fix);
        return;
    }
    let is_ordinary = |tool: &&str| answered_by(tool).is_none_or(|name| !gated.contains(name));
    let tools: FxHashSet<&str> = texts(state, OFFERED).filter(is_ordinary).collect();
    if tools.is_empty() {
        let message = "only a tool call makes a gate ask, and this state offers no tool, so confirming does nothing";
        found.report(&STUCK_GATE, list.key(), message);
    }
    for item in list.items() {
        let Some(name) = item.as_str() else { continue };
        let is_boolean = |setter: &At<'_>| setter.text("type") == Some("boolean");
        if machine.setters.get(name).and_then(|setters| setters.first()).is_some_and(is_boolean) {
            let message =
                format!("a gate takes `false` for no answer, so a no for {} is never confirmed", quoted(name));
            found.report(&STUCK_GATE, item.key(), message);
        }
    }
    if gated.len() > 1 {
        let message = format!("confirming any one of {} passes this gate for them all", listed(texts(state, GATED)));
        found.report(&PARTIAL_CONFIRMATION, list.key(), message);
    }
    for exit in exits(state, Trigger::Tool).into_iter().filter(|at| tools.contains(at.name()) && target(*at).is_some())
    {
        let sets = machine.parameters(exit.name()).filter(|at| gated.contains(at.name()) && is_on(*at, "required"));
        let effect = match sets.count() >= gated.len() {
            true => "sets the gate's variables, so the gate asks for confirmation and this exit is never taken",
            false => "leaves with nothing confirmed until the gate's variables are set, and is blocked from then on",
        };
        found.report(&EXIT_PAST_GATE, exit.key(), format!("{} {effect}", quoted(exit.name()))).fix(remove(exit));
    }
    rejected(machine, state, &gated, found);
}

fn rejected(machine: &Machine<'_>, state: At<'_>, gated: &FxHashSet<&str>, found: &mut Diagnostics) {
    let rejection = state.get_path(&Trigger::Reject.path());
    let Some(next) = rejection.and_then(target).map_or(Some(state), |name| machine.state_named(name)) else { return };
    let named = prompts(next).flat_map(|(_, text)| scan(text).flatten()).map(|found| found.name);
    // If that state is the first to ask for the value, the trouble starts before any rejection.
    let is_set_before = |name: &&str| {
        machine.setters.get(name).and_then(|all| machine.state_of(*all.first()?)).is_some_and(|key| key != next.key())
    };
    let names = listed(named.filter(|name| gated.contains(name)).filter(is_set_before));
    if let Some(place) = rejection.or(state.get("confirmation_gate")).filter(|_| !names.is_empty()) {
        let message =
            format!("after a rejection, the prompt of {} has the word `None` for {names}", quoted(next.name()));
        found.report(&REJECTED_VALUE_SHOWN, place.key(), message);
    }
}

//! Exits that the model is never offered, cannot tell apart, or takes to no effect.

use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::Form;
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, Step, put, text};
use rustc_hash::{FxHashMap, FxHashSet};

pub const EXIT_FROM_ENDING: Rule = Rule {
    code: "exit-from-ending",
    severity: Severity::Warning,
    title: "Exit from an ending",
    about: "The conversation is over once it reaches a node with `is_final`, so that node's exits are never taken.",
};

pub const EXIT_WITHOUT_TARGET: Rule = Rule {
    code: "exit-without-target",
    severity: Severity::Hint,
    title: "Exit that leads nowhere",
    about: "The model is offered an exit without a target. Picking it saves its values, but the conversation stays \
            where it is and the exit's actions do not run.",
};

pub const INDISTINCT_EXITS: Rule = Rule {
    code: "indistinct-exits",
    severity: Severity::Warning,
    title: "Exits that read the same",
    about: "Two exits of a node lead to different places on the same condition, so the model has only their ids to \
            go by.",
};

pub const HIDDEN_SELF_LOOP: Rule = Rule {
    code: "hidden-self-loop",
    severity: Severity::Warning,
    title: "Exit back to its own node",
    about: "The default adapter withdraws an exit that leads back to its own node as soon as the caller has spoken \
            there. Its values are not saved and the node's actions do not run again.",
};

pub const SHADOWED_GLOBAL_EXIT: Rule = Rule {
    code: "shadowed-global-exit",
    severity: Severity::Hint,
    title: "Exit with the id of a global one",
    about: "An exit that has the id of a global edge replaces it at that node. Taking it still counts as a detour, \
            so the next node without exits returns here.",
};

pub const UNHEARD_DETOUR: Rule = Rule {
    code: "unheard-detour",
    severity: Severity::Warning,
    title: "Detour that the caller never hears",
    about: "A global edge leads to a node that has no ordinary exit and is no ending. The runtime returns from it at \
            once, and repeats the interrupted node in place of its speech.",
};

fn delete(exit: &Exit<'_>) -> Fix {
    Fix::offered("Delete the exit", [Repair::Delete(vec![exit.at.key()])])
}

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let global: FxHashSet<&str> = flow.global_exits().iter().map(|exit| exit.id).filter(|id| !id.is_empty()).collect();
    for step in &flow.steps {
        if step.class == Class::Final {
            from_ending(step, found);
            continue;
        }
        indistinct(step, found);
        for exit in &step.exits {
            if !exit.has_target() {
                without_target(flow, exit, found);
            } else if exit.edge.to == exit.edge.from && !step.routes_itself() && !exit.is_fallback() {
                self_loop(flow, step, exit, found);
            }
            if let Some(id) = exit.at.get("id").filter(|_| step.class != Class::Anywhere && global.contains(exit.id)) {
                let message = format!("this exit replaces the global exit {} here, as it has its id", quoted(exit.id));
                found.report(&SHADOWED_GLOBAL_EXIT, id.key(), message);
            }
        }
    }
    detours(flow, found);
}

fn from_ending(step: &Step<'_>, found: &mut Diagnostics) {
    let Some(first) = step.exits.first() else { return };
    let all = Repair::Delete(step.exits.iter().map(|exit| exit.at.key()).collect());
    let holders = [Some(step.at), step.at.get("data")].into_iter().flatten();
    let flags = holders.flat_map(|holder| ["is_final", "isFinal", "terminal"].map(|name| holder.get(name))).flatten();
    found
        .report(&EXIT_FROM_ENDING, first.at.key(), "the conversation ends at this node, so its exits are never taken")
        .fix(Fix::offered("Delete its exits", [all]))
        .fix(Fix::offered("Let the conversation go on", flags.map(|flag| Repair::set(flag, false))));
}

fn without_target(flow: &Loaded<'_>, exit: &Exit<'_>, found: &mut Diagnostics) {
    // The hand-built form requires text there, and a list or a map is refused in any form.
    let entry = exit.edge.target.address().find(exit.at);
    if entry.filter(|entry| !entry.is_null()).map_or(flow.form != Form::HandBuilt, |entry| entry.as_str().is_some()) {
        let message = "this exit leads nowhere: when the model picks it, the conversation stays where it is";
        found.report(&EXIT_WITHOUT_TARGET, exit.at.key(), message).fix(delete(exit));
    }
}

fn self_loop(flow: &Loaded<'_>, step: &Step<'_>, exit: &Exit<'_>, found: &mut Diagnostics) {
    let has_actions = [step.at, exit.at].into_iter().any(|owner| flow.native_list(owner, "actions").next().is_some());
    let loses = match (exit.properties().next().is_some(), has_actions) {
        (true, true) => ", so it saves nothing and no action runs again",
        (true, false) => ", so it saves nothing",
        (false, true) => ", so no action runs again",
        (false, false) => "",
    };
    let message = format!("once the caller has spoken, the model is not offered an exit back to the same node{loses}");
    let fault = found.report(&HIDDEN_SELF_LOOP, exit.at.key(), message).fix(delete(exit));
    if loses.is_empty() {
        fault.severity(Severity::Hint);
    }
}

fn indistinct(step: &Step<'_>, found: &mut Diagnostics) {
    let mut first = FxHashMap::default();
    for exit in step.exits.iter().filter(|exit| step.exits.len() > 1 && exit.guard.is_none() && !exit.is_fallback()) {
        let condition = text(exit.condition).trim();
        let earlier: &Exit<'_> = first.entry(condition).or_insert(exit);
        if earlier.edge.to.zip(exit.edge.to).is_some_and(|(one, other)| one != other) && earlier.id != exit.id {
            let same = if condition.is_empty() { "no condition either" } else { "the same condition" };
            let message = format!("an earlier exit has {same}, so the model has to guess between the two");
            found.report(&INDISTINCT_EXITS, exit.condition.unwrap_or(exit.at).key(), message);
        }
    }
}

fn detours(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let mut seen = FxHashSet::default();
    for exit in flow.global_exits().iter().filter(|exit| seen.insert(exit.edge.to)) {
        let Some(side) = flow.target(exit).filter(|side| matches!(side.class, Class::Instruction | Class::Static))
        else {
            continue;
        };
        let returns = !side.exits.iter().any(|exit| exit.has_target() && !exit.is_fallback());
        if let Some(wording) =
            side.script.or(side.instruction).filter(|_| returns && side.at.text("node_type") != Some("final"))
        {
            let message = format!(
                "a caller who comes by {} never hears this: with no exit to take, SuperDialog goes straight back and \
                 repeats the node that was interrupted",
                quoted(exit.id)
            );
            let fix = side
                .exits
                .is_empty()
                .then(|| Fix::offered("End the conversation here", [put(side.at, "is_final", true)]));
            found.report(&UNHEARD_DETOUR, wording.key(), message).path(vec![exit.at.key(), side.at.key()]).fix(fix);
        }
    }
}

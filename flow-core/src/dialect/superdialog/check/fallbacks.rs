//! `max_turns` and `is_fallback`, neither of which does its work without the other.

use super::loops::STALLED_ROUTER;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, Step, put};
use crate::dialect::superdialog::{Form, spellings};

pub const TURN_LIMIT_WITHOUT_FALLBACK: Rule = Rule {
    code: "turn-limit-without-fallback",
    severity: Severity::Warning,
    title: "Turn limit without a fallback",
    about: "`max_turns` only says when to take the node's fallback exit. Without one there is no limit.",
};

pub const IDLE_FALLBACK: Rule = Rule {
    code: "idle-fallback",
    severity: Severity::Warning,
    title: "Fallback that is only an ordinary exit",
    about: "A fallback is taken by itself only when its node's `max_turns` have run out, and only the first of a \
            node's own. It is not taken when no other condition fits.",
};

/// What a fix gives a node that has no limit.
const USUAL_TURNS: u8 = 3;

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    for step in flow.steps.iter().filter(|step| step.class != Class::Final) {
        let limit = flow.native(step.at, "max_turns");
        let mut fallbacks = step.exits.iter().filter(|exit| exit.is_fallback() && exit.has_target());
        match (limit, fallbacks.next()) {
            (_, Some(first)) if step.class == Class::Anywhere => {
                let message = "a global exit is never taken as a fallback, only when the model picks it";
                [first].into_iter().chain(fallbacks).for_each(|exit| idle(flow, exit, message, None, found));
            }
            (Some(_), Some(first)) => {
                into_router(flow, step, first, found);
                let message = "when the turns run out, an earlier fallback is taken and never this one";
                fallbacks.for_each(|exit| idle(flow, exit, message, None, found));
            }
            // That the importer drops an export's limit is reported already.
            (None, Some(_)) if step.at.get_path(&["data", "max_turns"]).is_some() => {}
            (None, Some(first)) => {
                let message = "this node has no `max_turns`, so its fallback is taken only if the model picks it";
                let limit = flow.put_native(step.at, "max_turns", USUAL_TURNS);
                let fix = limit.map(|limit| Fix::offered(format!("Take it after {USUAL_TURNS} turns"), [limit]));
                idle(flow, first, message, fix, found);
            }
            (Some(limit), None) if !step.exits.iter().any(Exit::is_fallback) => {
                let message = "this node has no fallback exit, so nothing happens when its turns run out";
                let mark = |exit: &Exit<'_>| {
                    let target = quoted(exit.edge.target.id.as_deref().unwrap_or_default());
                    Fix::offered(format!("Fall back to {target}"), [put(exit.at, "is_fallback", true)])
                };
                found
                    .report(&TURN_LIMIT_WITHOUT_FALLBACK, limit.key(), message)
                    .fix(step.exits.iter().rfind(|exit| exit.has_target()).map(mark))
                    .fix(Fix::offered("Remove the limit", [Repair::Remove(limit.key())]));
            }
            _ => {}
        }
    }
}

fn idle(flow: &Loaded<'_>, exit: &Exit<'_>, message: &str, fix: Option<Fix>, found: &mut Diagnostics) {
    let Some(flag) = flow.form.edge_field(exit.at, &spellings::IS_FALLBACK) else { return };
    let fault = found.report(&IDLE_FALLBACK, flag.key(), message);
    fault.fix(fix).fix(Fix::offered("Make it an ordinary exit", [Repair::set(flag, false)]));
    // An export cannot have a limit, so there is nothing to mend.
    if flow.form == Form::ReactFlow {
        fault.severity(Severity::Hint);
    }
}

fn into_router(flow: &Loaded<'_>, step: &Step<'_>, exit: &Exit<'_>, found: &mut Diagnostics) {
    if let Some(router) = flow.target(exit).filter(|target| target.class == Class::Router) {
        let message = format!(
            "when the turns run out, the conversation stops at the router {} in silence until the caller speaks again",
            quoted(router.id)
        );
        let path = vec![step.at.key(), exit.at.key(), router.at.key()];
        found.report(&STALLED_ROUTER, exit.at.key(), message).path(path);
    }
}

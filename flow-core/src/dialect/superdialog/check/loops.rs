//! What the runtime does, within one turn, as it passes from node to node by itself.

use crate::check::names::quoted;
use crate::check::{Diagnostics, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, Step};
use rustc_hash::FxHashSet;

pub const STALLED_ROUTER: Rule = Rule {
    code: "stalled-router",
    severity: Severity::Warning,
    title: "Router at which the agent falls silent",
    about: "A router does not route if the conversation starts there, if a turn limit leads to it, if it has been \
            passed already in that turn, or if twelve others came before it. The agent says nothing until the caller \
            speaks.",
};

pub const SKIPPED_ON_RETURN: Rule = Rule {
    code: "skipped-on-return",
    severity: Severity::Warning,
    title: "Question that is skipped on coming back",
    about: "An instruction node that is reached again says nothing if it has only one exit, or if the values that an \
            exit requires are known. The caller who comes back to change an answer is not asked.",
};

/// The runtime passes no more nodes than this in one turn.
const MOST_HOPS: usize = 12;

/// An exit that leads back to a node on the way to it.
struct Return<'f, 't> {
    from: &'f Step<'t>,
    exit: &'f Exit<'t>,
    to: &'f Step<'t>,
    /// The exit by which `to` was left on that way.
    left_by: &'f Exit<'t>,
}

#[derive(Clone, Copy)]
enum Visit {
    New,
    /// On the way, with this many of its exits tried.
    Open(usize),
    /// With the most nodes that a path from it passes.
    Done(usize),
}

/// A depth-first search among the steps that are `included`.
fn search<'f, 't>(
    flow: &'f Loaded<'t>,
    roots: impl Iterator<Item = usize>,
    included: fn(&Step<'_>) -> bool,
) -> (Vec<Return<'f, 't>>, Vec<Visit>) {
    let (mut returns, mut visits, mut way) = (Vec::new(), vec![Visit::New; flow.steps.len()], Vec::new());
    for root in roots.filter(|root| included(&flow.steps[*root])) {
        if matches!(visits[root], Visit::New) {
            visits[root] = Visit::Open(0);
            way.push(root);
        }
        while let Some(&index) = way.last() {
            let (from, Visit::Open(tried)) = (&flow.steps[index], visits[index]) else { break };
            let Some(exit) = from.exits.get(tried) else {
                let length = |exit: &Exit<'_>| match visits[exit.edge.to?] {
                    Visit::Done(length) => Some(length),
                    _ => None,
                };
                visits[index] = Visit::Done(1 + from.exits.iter().filter_map(length).max().unwrap_or(0));
                way.pop();
                continue;
            };
            visits[index] = Visit::Open(tried + 1);
            let Some(next) = exit.edge.to.filter(|next| included(&flow.steps[*next])) else { continue };
            let to = &flow.steps[next];
            match visits[next] {
                Visit::New => {
                    visits[next] = Visit::Open(0);
                    way.push(next);
                }
                Visit::Open(tried) => returns.push(Return { from, exit, to, left_by: &to.exits[tried - 1] }),
                Visit::Done(_) => {}
            }
        }
    }
    (returns, visits)
}

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    routers(flow, found);
    let roots = flow.start.into_iter().chain(flow.global_exits().iter().filter_map(|exit| exit.edge.to));
    let mut seen = FxHashSet::default();
    for Return { from, exit, to, left_by } in search(flow, roots, |step| step.class != Class::Final).0 {
        let has_one_exit = to.exits.len() == 1;
        let is_skipped = has_one_exit || left_by.required().next().is_some();
        let asks = to.class == Class::Instruction && !to.moves_on && from.at.key() != to.at.key();
        if is_skipped && asks && seen.insert(to.at.key()) {
            let outcome = if has_one_exit { "it takes its only exit again" } else { "its answers are known already" };
            let message = format!("a caller who comes back this way does not hear {}: {outcome}", quoted(to.id));
            let path = vec![from.at.key(), exit.at.key(), to.at.key(), left_by.at.key()];
            let fault = found.report(&SKIPPED_ON_RETURN, exit.at.key(), message).path(path);
            // Among several exits the model still chooses, and may stay.
            if !has_one_exit {
                fault.severity(Severity::Hint);
            }
        }
    }
}

fn routers(flow: &Loaded<'_>, found: &mut Diagnostics) {
    let start = flow.start.map(|start| &flow.steps[start]);
    if let Some(start) = start.filter(|start| start.class == Class::Router && !start.exits.is_empty()) {
        let message = "the conversation starts at a router, so the agent says nothing until the caller has spoken";
        found.report(&STALLED_ROUTER, start.at.key(), message);
    }
    let roots = flow.start.into_iter().chain(0..flow.steps.len());
    let (returns, visits) = search(flow, roots, |step| step.class == Class::Router);
    // A loop without any other exit has no way out, which is the greater fault.
    for Return { from, exit, to, .. } in
        returns.into_iter().filter(|back| back.from.exits.len() + back.to.exits.len() > 2)
    {
        let message = format!(
            "this exit returns to the router {} within one turn, where the agent stays silent until the caller speaks",
            quoted(to.id)
        );
        found.report(&STALLED_ROUTER, exit.at.key(), message).path(vec![from.at.key(), exit.at.key(), to.at.key()]);
    }
    for (step, _) in
        flow.steps.iter().zip(visits).filter(|(_, visit)| matches!(visit, Visit::Done(n) if *n == MOST_HOPS + 1))
    {
        let message = format!(
            "more than {MOST_HOPS} routers can follow one another from here; the agent stops at the last in silence"
        );
        found.report(&STALLED_ROUTER, step.at.key(), message);
    }
}

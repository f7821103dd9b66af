//! A prompt that tells the model to use an exit or a tool which its node lacks.

use super::calls::{Call, Cue, calls};
use super::context::Context;
use crate::check::names::{did_you_mean, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::Briefings;
use crate::document::Document;
use crate::references::Kind;
use crate::references::Scope;
use crate::tree::At;
use rustc_hash::FxHashSet;
use std::borrow::Cow;
use std::cell::LazyCell;
use std::ops::Range;

pub const UNKNOWN_CALL: Rule = Rule {
    code: "unknown-call",
    severity: Severity::Warning,
    title: "Prompt that names an exit or tool which its node lacks",
    about: "A prompt says to call or take something, such as “call `confirm_booking`”, that is not an exit or a tool \
            of its node. The model picks something else, or the conversation stays where it is.",
};

/// Each guess looks at all of a node's names, and its fix holds the whole prompt.
const MOST_GUESSES: usize = 100;

pub(super) fn check(context: &Context<'_>, found: &mut Diagnostics) {
    let mut guesses = 0..MOST_GUESSES;
    context.scopes.iter().for_each(|scope| check_scope(context.document, scope, &mut guesses, found));
}

fn check_scope(document: &Document, scope: &Scope<'_>, guesses: &mut Range<usize>, found: &mut Diagnostics) {
    let variables = LazyCell::new(|| variables(scope));
    for flow in &scope.flows {
        let Briefings { prompts, everywhere } = document.examiner().model().briefings(document.root(), flow);
        let everywhere: FxHashSet<&str> = everywhere.into_iter().collect();
        let somewhere: LazyCell<FxHashSet<&str>, _> =
            LazyCell::new(|| prompts.iter().flat_map(|(_, own)| own).map(|name| &**name).collect());
        for (prompt, own) in &prompts {
            let mut calls = calls(prompt.as_str().unwrap_or_default());
            if calls.is_empty() {
                continue;
            }
            let mut settled: FxHashSet<&str> = own.iter().map(|name| &**name).collect();
            calls.retain(|call| !settled.contains(call.name) && !everywhere.contains(call.name));
            for call in calls.iter().filter(|call| settled.insert(call.name)) {
                let is_elsewhere = somewhere.contains(call.name);
                let is_other_thing = || flow.node_named(call.name).is_some() || variables.contains(call.name);
                if (!is_elsewhere || call.cue == Cue::Direction) && is_other_thing() {
                    continue;
                }
                let meant = guesses.next().and_then(|_| meant(*prompt, call, &calls, own, is_elsewhere));
                let is_slip = meant.as_ref().is_some_and(|(_, is_slip, _)| *is_slip);
                if !(is_elsewhere || is_slip || call.cue == Cue::Order) {
                    continue;
                }
                let why = if is_elsewhere { "belongs to another node" } else { "is no exit or tool of this node" };
                let advice = did_you_mean(meant.as_ref().map(|(name, ..)| *name));
                let message = format!(
                    "the prompt says to use {}, which {why}, so the model cannot do as it is told{advice}",
                    quoted(call.name)
                );
                found.report(&UNKNOWN_CALL, prompt.key(), message).fix(meant.map(|(.., fix)| fix));
            }
        }
    }
}

fn variables<'s>(scope: &'s Scope<'_>) -> FxHashSet<&'s str> {
    scope.mentions.iter().filter(|it| it.kind == Kind::Variable).map(|it| &*it.name).collect()
}

/// The one of `own` that is nearest to the name in `call`, whether that is a mere slip, and the change to it.
fn meant<'n>(
    prompt: At<'_>,
    call: &Call<'_>,
    calls: &[Call<'_>],
    own: &'n [Cow<'_, str>],
    is_elsewhere: bool,
) -> Option<(&'n str, bool, Fix)> {
    let meant = Diagnostics::default().near_miss(call.name, own.iter().map(|name| &**name))?;
    let (old, mut new, mut copied) = (prompt.as_str()?, String::new(), 0);
    for same in calls.iter().filter(|other| other.name == call.name) {
        new.extend([&old[copied..same.start], meant.name]);
        copied = same.start + same.name.len();
    }
    let (label, repairs) =
        (format!("Change it to {}", quoted(meant.name)), [Repair::reword(prompt, new + &old[copied..])]);
    let is_slip = meant.is_plain && !is_elsewhere;
    Some((meant.name, is_slip, if is_slip { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) }))
}

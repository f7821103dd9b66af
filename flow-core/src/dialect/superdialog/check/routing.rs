//! Guards and conditions that look as if data decided them, and what really does.

use super::data_tests::{self, Clause};
use super::texts::Names;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::loaded::{Class, Exit, Loaded, Step, text};
use crate::dialect::superdialog::spellings::GUARD;

pub const IDLE_GUARD: Rule = Rule {
    code: "idle-guard",
    severity: Severity::Warning,
    title: "Guard that decides nothing",
    about: "A guard never blocks an exit. It only lets a router, or a node that moves on by itself, choose without \
            the model, and only if there are two exits or more and data can decide every one of them.",
};

pub const CONDITION_LEFT_TO_MODEL: Rule = Rule {
    code: "condition-left-to-model",
    severity: Severity::Warning,
    title: "Test of data that the model has to judge",
    about: "The runtime decides only `x == 'a'`, `x != 1`, `x is true` and `x is empty` by itself. One condition such \
            as `n > 50` or `{{x}} == 'a'` leaves all of a router's exits to the model.",
};

pub const MISREAD_CONDITION: Rule = Rule {
    code: "misread-condition",
    severity: Severity::Warning,
    title: "Condition that is decided in another sense",
    about: "The runtime stops reading a test of data at a comma or a dash, drops an `and` beside an `or`, and takes \
            plain words such as \"Basket is empty\" for a test of a variable.",
};

pub fn check(flow: &Loaded<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    for step in flow.steps.iter().filter(|step| step.class != Class::Final) {
        let guards = || step.exits.iter().filter_map(|exit| exit.guard);
        let why = match step.class {
            Class::Anywhere => "a global exit's guard is never looked at",
            _ if !step.routes_itself() => {
                "this node waits for a reply, after which the model picks an exit whatever its guard says"
            }
            _ if step.exits.len() < 2 => "a guard never blocks an exit, and this node has no other to choose",
            _ => {
                decided(flow, step, names, found);
                continue;
            }
        };
        if let Some(first) = guards().next() {
            let remove = Fix::offered("Remove the guards here", guards().map(|guard| Repair::Remove(guard.key())));
            found.report(&IDLE_GUARD, first.key(), format!("this guard has no effect: {why}")).fix(remove);
        }
    }
}

fn decided(flow: &Loaded<'_>, step: &Step<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    let unguarded = || step.exits.iter().filter(|exit| exit.guard.is_none());
    let open: Vec<&Exit<'_>> = unguarded().filter(|exit| data_tests::clauses(text(exit.condition)).is_none()).collect();
    let Some(&first) = open.first() else {
        return unguarded().for_each(|exit| misread(exit, names, found));
    };
    let guarded =
        open.iter().map(|exit| Some(flow.put_on_exit(exit, &GUARD, data_tests::as_guard(text(exit.condition))?)));
    let fix = guarded.collect::<Option<Vec<_>>>().map(|repairs| Fix::offered("Decide it with guards", repairs));
    let comparison =
        open.iter().filter_map(|exit| exit.condition).find(|at| data_tests::is_comparison(text(Some(*at))));
    if let Some(guard) = step.exits.iter().find_map(|exit| exit.guard) {
        let otherwise = || {
            let guards = step.exits.iter().filter_map(|exit| exit.guard);
            let negations: Vec<String> = guards.map(|guard| format!("not ({})", text(Some(guard)).trim())).collect();
            let repair = flow.put_on_exit(first, &GUARD, negations.join(" and "));
            (unguarded().count() == 1).then(|| Fix::offered("Take that exit when no guard holds", [repair]))
        };
        let other = if first.id.is_empty() { "another exit".into() } else { quoted(first.id) };
        let message = format!("no guard here has any effect: {other} has none, so the model picks among all the exits");
        found.report(&IDLE_GUARD, guard.key(), message).fix(fix.or_else(otherwise));
    } else if let Some(condition) = comparison.filter(|_| step.class == Class::Router) {
        let message = "SuperDialog cannot work this comparison out, so the model judges it and may get it wrong; a \
                       guard on each exit lets the data decide";
        found.report(&CONDITION_LEFT_TO_MODEL, condition.key(), message).fix(fix);
    } else if open.len() < step.exits.len() && step.class == Class::Router {
        let message = "data could decide other exits here but not this one, so the model picks among them all";
        found
            .report(&CONDITION_LEFT_TO_MODEL, first.condition.unwrap_or(first.at).key(), message)
            .severity(Severity::Hint);
    }
}

fn misread(exit: &Exit<'_>, names: &Names<'_>, found: &mut Diagnostics) {
    let (Some(entry), condition) = (exit.condition, text(exit.condition)) else { return };
    let clauses = data_tests::clauses(condition).unwrap_or_default();
    let skipped = clauses.iter().map(|clause| clause.rest).chain([data_tests::head(condition).1]);
    let is_word = |Clause { path, .. }: &&Clause<'_>| {
        path.starts_with(char::is_uppercase) && path.chars().skip(1).all(char::is_lowercase) && !names.has(path)
    };
    if let Some(test) = skipped.filter_map(data_tests::further_test).next() {
        let message =
            format!("SuperDialog decides this exit without reading {}; write the whole test as a guard", quoted(test));
        found.report(&MISREAD_CONDITION, entry.key(), message);
    } else if let Some(Clause { path, .. }) =
        clauses.iter().find(is_word).filter(|_| !data_tests::is_comparison(condition))
    {
        let message = format!(
            "SuperDialog does not ask the model about this: it tests a variable {}, which nothing sets",
            quoted(path)
        );
        let lower = path.to_lowercase();
        let fix = if names.has(&lower) {
            Fix::sure(format!("Test {}", quoted(&lower)), [Repair::reword(entry, condition.replace(path, &lower))])
        } else {
            let reworded = condition.replacen(path, &format!("The {lower}"), 1);
            Fix::offered("Have the model judge it", [Repair::reword(entry, reworded)])
        };
        found.report(&MISREAD_CONDITION, entry.key(), message).fix(fix);
    }
}

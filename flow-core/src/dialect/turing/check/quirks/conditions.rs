//! Conditions that Turing does not evaluate as they read.

use super::slots::Slots;
use super::{condition_flaws, condition_syntax, warning};
use crate::check::names::quoted;
use crate::check::{Certainty, Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::spel::{self, Fault};
use crate::text::spliced;
use std::ops::Range;

pub const RULES: &[&Rule] = &[&UNREADABLE, &PLACEHOLDER, &NUMBER, &UNQUOTED, &NULL_TEST, &NOT_A_TEST, &NEVER_MATCHES];

pub const UNREADABLE: Rule = warning(
    "unreadable-condition",
    "Condition that cannot be evaluated",
    "It looks like an expression but is not valid SpEL, as with `===`, a single `=` or `contains`. Turing has the \
     model guess the answer, and takes Yes when there is no model. Plain words are no fault.",
);
pub const PLACEHOLDER: Rule = warning(
    "placeholder-in-condition",
    "Slot written as {{name}} or #name in a condition",
    "A condition reads a slot by its bare name. `{{area}} == 'Sales'` and `#area == 'Sales'` are always false.",
);
pub const NUMBER: Rule = warning(
    "slot-is-text",
    "Slot compared as a number or as true or false",
    "Every slot holds text. `n == 120` and `flag == true` are always false, `n > 50` is left to the model, and \
     `n > '50'` compares letter by letter.",
);
pub const UNQUOTED: Rule = warning(
    "unquoted-text",
    "Text without quotes in a condition",
    "In `area == Sales`, `Sales` is read as a slot. There is none, so the model guesses the answer.",
);
pub const NULL_TEST: Rule = warning(
    "null-test",
    "Test for an unset slot that fails when it is unset",
    "Reading an unset slot by its bare name is an error, so `x == null` is left to the model. `['x'] == null` works.",
);
pub const NOT_A_TEST: Rule = warning(
    "condition-not-a-test",
    "Condition that is only a slot",
    "A slot on its own is text, not true or false, so the model guesses the answer.",
);
pub const NEVER_MATCHES: Rule = warning(
    "condition-never-matches",
    "Comparison with a spelling that is never stored",
    "`==` minds letter case, `matches` needs the whole value, a judged “Yes” is stored as `yes`, and an approval \
     stores `approve` or `reject`.",
);

/// A part of a condition that is at fault.
pub struct Flaw {
    pub rule: &'static Rule,
    pub range: Range<usize>,
    pub message: String,
    /// What should stand there.
    pub mended: Option<(String, Certainty)>,
}

fn flaws(text: &str, slots: &Slots<'_>) -> Vec<Flaw> {
    let mut flaws = match spel::parse(text) {
        Ok(expression) => condition_flaws::of(text, &expression, slots),
        Err(Fault::TooDeep) => Vec::new(),
        Err(fault) => condition_syntax::of(text, &fault),
    };
    flaws.sort_by_key(|flaw| flaw.range.start);
    flaws
}

fn mended<'f>(text: &str, flaws: impl Iterator<Item = &'f Flaw>) -> String {
    spliced(text, flaws.filter_map(|flaw| Some((flaw.range.clone(), flaw.mended.as_ref()?.0.as_str()))))
}

fn is_sure(flaw: &&Flaw) -> bool {
    matches!(flaw.mended, Some((_, Certainty::Sure)))
}

/// Whether only a model can answer it, and that is not reported as a fault of its own.
pub fn is_in_plain_words(text: &str, slots: &Slots<'_>) -> bool {
    let is_prose = match spel::parse(text) {
        Ok(expression) => matches!(expression.kind, spel::Kind::Slot(_)),
        Err(fault) => fault != Fault::TooDeep,
    };
    is_prose && flaws(text, slots).is_empty()
}

pub fn check(step: Step<'_>, slots: &Slots<'_>, found: &mut Diagnostics) {
    let Some(entry) = step.field("conditionExpression").filter(|_| step.is(NodeType::Condition)) else { return };
    let Some(text) = entry.as_str() else { return };
    let all = flaws(text, slots);
    for rule in RULES {
        let own = || all.iter().filter(|flaw| flaw.rule.code == rule.code);
        let Some(first) = own().next() else { continue };
        let mut new = mended(text, own());
        if [UNREADABLE.code, PLACEHOLDER.code].contains(&rule.code) {
            // These hide the others: `{{n}} > 50` is of no more use as `n > 50`.
            new = mended(&new, flaws(&new, slots).iter().filter(is_sure));
        }
        let is_whole = own().all(|flaw| flaw.mended.is_some()) && spel::parse(&new).is_ok();
        let fix = is_whole.then(|| {
            let (label, repairs) = (format!("Change it to {}", quoted(&new)), [Repair::reword(entry, new)]);
            if own().all(|flaw| is_sure(&flaw)) { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) }
        });
        found.report(rule, entry.key(), first.message.as_str()).fix(fix);
    }
}

//! A value that is not among the choices of its field.

use super::common::UNKNOWN_VALUE;
use super::fields::OddValue;
use crate::catalog::Choice;
use crate::check::names::{did_you_mean, listed, quoted};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Severity};
use crate::tree::{At, Key};
use rustc_hash::FxHashSet;

/// With no near miss, up to this many choices each get a button.
const MOST_OFFERED: usize = 3;

impl Diagnostics {
    /// Reports the text of `entry`, which is none of `choices`, with its fix. `message` says what is wrong and what
    /// will happen; "did you mean", or else the choices, are added to its end.
    pub fn unknown_value(&mut self, entry: At<'_>, choices: &[Choice], message: &str) -> &mut Diagnostic {
        let values = choices.iter().map(|choice| choice.value);
        // Choices are few, so every fault can afford a guess.
        let meant = Self::default().near_miss(entry.as_shown().unwrap_or_default(), values.clone());
        let offer = |value: &str| Fix::offered(format!("Change it to {}", quoted(value)), [Repair::set(entry, value)]);
        let (advice, fixes) = match meant {
            Some(meant) => (did_you_mean(Some(meant.name)), vec![meant.fix(entry)]),
            None => (
                format!("; the choices are {}", listed(values.clone())),
                values.filter(|_| choices.len() <= MOST_OFFERED).map(offer).collect(),
            ),
        };
        let found = self.report(&UNKNOWN_VALUE, entry.key(), format!("{message}{advice}"));
        found.advice.fixes = fixes;
        found
    }
}

/// Reports the values that no other rule has.
pub(super) fn check(values: &[OddValue<'_>], found: &mut Diagnostics) {
    let reported: FxHashSet<Key> = found.0.iter().map(|fault| fault.at).collect();
    for &OddValue { entry, choices, is_open } in values.iter().filter(|value| !reported.contains(&value.entry.key())) {
        let text = entry.as_str().unwrap_or_default();
        let meant = || Diagnostics::default().near_miss(text, choices.iter().map(|choice| choice.value));
        if !is_open || meant().is_some_and(|meant| meant.is_plain) {
            let message =
                format!("{} is not a known {}, so it will not be understood", quoted(text), quoted(entry.name()));
            found.unknown_value(entry, choices, &message).severity(Severity::Warning);
        }
    }
}

use super::Ledger;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::references::{Mention, Part};
use rustc_hash::FxHashSet;

pub const RULE: Rule = Rule {
    code: "unused-variable",
    severity: Severity::Hint,
    title: "Variable that is never read",
    about: "A variable is declared or set, but no text, condition or request in the file reads it. Answers that the \
            runtime hands to the host are left out, since they are often what the flow is for.",
};

/// `meant` are those that a misspelt read stands for.
pub(super) fn check(ledger: &Ledger<'_>, meant: &FxHashSet<&str>, found: &mut Diagnostics) {
    if ledger.has_unseen_part {
        return;
    }
    for variable in ledger.variables.iter().filter(|variable| variable.reads().next().is_none()) {
        let is_reported = variable.mentions.iter().any(|mention| ledger.is_reported(mention, found));
        if is_reported || meant.contains(variable.name) || ledger.exchanged.contains(variable.name) {
            continue;
        }
        let name = quoted(variable.name);
        if let Some(setter) = variable.mentions.iter().find(|mention| mention.access.sets()) {
            let message = format!("{name} is set, but nothing here reads it, so it is of use only if the host does");
            found.report(&RULE, setter.entry, message);
            continue;
        }
        let declaration = |mention: &&Mention| match mention.part {
            Part::Name => Some(mention.entry),
            Part::Value => Some(ledger.context.document.get(mention.entry)?.parent()?.key()),
        };
        let removals = variable.mentions.iter().filter_map(declaration).map(Repair::Remove);
        let message = format!("{name} is declared, but nothing here sets or reads it");
        found.report(&RULE, variable.mentions[0].entry, message).fix(Fix::offered("Remove the declaration", removals));
    }
}

//! A password or a token that is written in the flow.

use crate::check::names::{listed, quoted};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Rule, Severity};
use crate::secrets::{Holder, Secrets, holders};
use crate::text::spliced;
use crate::tree::At;
use serde_json::Value as Json;

pub const SECRET_IN_FLOW: Rule = Rule {
    code: "secret-in-flow",
    severity: Severity::Warning,
    title: "Secret written in the flow",
    about: "A header, an address, a body, an environment value or a prompt holds a token or a password, known by its \
            shape or by the name that it stands under. Whoever gets the file, or its history, can use it. Have the \
            host supply it as a variable, and replace the one that was exposed.",
};

pub(super) fn check(root: At<'_>, found: &mut Diagnostics) {
    for Holder { entry, name, ranges } in holders(root) {
        let rest = spliced(entry.as_shown().unwrap_or_default(), ranges.into_iter().map(|range| (range, "")));
        let message = format!(
            "{} holds what looks like a secret, which anyone who gets this file can use; have the host supply it instead",
            quoted(name)
        );
        let fix = Fix::offered("Take the secret out", [Repair::set(entry, rest)]);
        found.report(&SECRET_IN_FLOW, entry.key(), message).fix(fix);
    }
}

/// Puts a warning of any secrets first among `warnings`, and masks them in the rest. Silencing the rule does not stop
/// this, since an export is where a secret leaves.
pub fn before_export(root: At<'_>, warnings: Vec<String>) -> Vec<String> {
    let holders = holders(root);
    let names = listed(holders.iter().map(|holder| holder.name));
    let warning = match holders.len() {
        0 => return warnings,
        1 => format!("This file holds what looks like a secret, in {names}. Anyone who gets it can use that."),
        count => {
            format!("This file holds what look like {count} secrets, in {names}. Anyone who gets it can use them.")
        }
    };
    let secrets = Secrets::of(root);
    [warning].iter().chain(&warnings).map(|warning| secrets.mask(warning)).collect()
}

/// Masks the secrets of the file in what any rule says. A fix that would carry one is left out.
pub fn withhold(root: At<'_>, found: &mut Diagnostics) {
    let secrets = Secrets::of(root);
    if secrets.is_empty() {
        return;
    }
    let is_clean = |repair: &Repair| match repair {
        Repair::Reword { old, new, .. } => !secrets.occur_in(old) && !secrets.occur_in(new),
        Repair::Set { value, .. } | Repair::Append { value, .. } => !holds_any(value, &secrets),
        _ => true,
    };
    for Diagnostic { message, advice, .. } in &mut found.0 {
        *message = secrets.mask(message);
        advice.unset_variable.take_if(|name| secrets.occur_in(name));
        advice.fixes.retain(|fix| !secrets.occur_in(&fix.label) && fix.repairs.iter().all(is_clean));
    }
}

fn holds_any(value: &Json, secrets: &Secrets) -> bool {
    match value {
        Json::String(text) => secrets.occur_in(text),
        Json::Array(items) => items.iter().any(|item| holds_any(item, secrets)),
        Json::Object(entries) => entries.values().any(|entry| holds_any(entry, secrets)),
        other => secrets.occur_in(&other.to_string()),
    }
}

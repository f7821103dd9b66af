//! Texts that are too long for the server's database.

use super::{Objector, Review};
use crate::check::{Rule, Severity};
use crate::dialect::turing::file::{ChatFlow, Form};

pub const RULES: &[&Rule] = &[&TOO_LONG];

const TOO_LONG: Rule = Rule {
    code: "too-long",
    severity: Severity::Error,
    title: "Name that is too long",
    about: "Turing's database takes 100 characters for a flow's or slot's name, and 64 for an experiment's or variant's.",
};

pub fn check(flow: ChatFlow<'_>, review: &mut Review<'_>) {
    let settings = flow.settings();
    let experiment = [(settings, "experimentKey", 64), (settings, "variantLabel", 64)];
    let limits = [(settings, "name", 100)]
        .into_iter()
        .chain(experiment.into_iter().filter(|_| flow.form == Form::Payload))
        .chain(flow.entry.list("slots").map(|slot| (slot, "name", 100)));
    for (owner, name, limit) in limits {
        let Some(entry) = owner.get(name) else { continue };
        let length = entry.as_str().map_or(0, |text| text.chars().count());
        if length > limit {
            let message = format!("`{name}` has {length} characters, and Turing refuses more than {limit}");
            review.report(Objector::Server, &TOO_LONG, entry, message);
        }
    }
}

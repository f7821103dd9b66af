//! Flows that Turing accepts, and then runs otherwise than their author meant. Turing's own lint rules are here too.

mod approvals;
mod calls;
mod condition_flaws;
mod condition_syntax;
mod conditions;
mod declarations;
mod exits;
mod filled_slots;
mod forms;
mod ignored;
mod options;
mod plans;
mod questions;
mod settings;
mod slots;
mod sub_flows;
mod survey;
mod templates;
mod triggers;
mod variants;
mod walk;

use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::file::File;
use crate::edit::Address;
use crate::tree::At;
use serde_json::Value as Json;
use slots::Slots;
use survey::Survey;

pub const RULES: &[&[&Rule]] = &[
    exits::RULES,
    options::RULES,
    conditions::RULES,
    templates::RULES,
    questions::RULES,
    forms::RULES,
    filled_slots::RULES,
    walk::RULES,
    calls::RULES,
    approvals::RULES,
    plans::RULES,
    sub_flows::RULES,
    variants::RULES,
    ignored::RULES,
    declarations::RULES,
    settings::RULES,
    triggers::RULES,
];

pub fn check(file: &File<'_>, found: &mut Diagnostics) {
    let (slots, called) = (Slots::of(file), survey::called(file));
    for &flow in &file.flows {
        let survey = Survey::of(flow, &slots, &called);
        for (index, fork) in survey.forks.iter().enumerate().filter(|(_, fork)| fork.step.node_type.is_some()) {
            let step = fork.step;
            if survey.is_wired(step) {
                exits::check(fork, &survey, found);
                options::check(index, &survey, found);
            }
            conditions::check(step, &slots, found);
            templates::check(step, &slots, found);
            questions::check(step, &survey, found);
            forms::check(step, &survey, found);
            calls::check(step, &slots, found);
            approvals::check(fork, &slots, found);
            variants::check(step, found);
            ignored::check(step, &survey, found);
        }
        exits::into_start(&survey, found);
        filled_slots::check(&survey, found);
        walk::check(&survey, found);
        plans::check(&survey, found);
        settings::check(&survey, found);
    }
    declarations::check(file, found);
    sub_flows::check(file, found);
    triggers::check(file, &called, found);
}

const fn warning(code: &'static str, title: &'static str, about: &'static str) -> Rule {
    Rule { code, severity: Severity::Warning, title, about }
}

const fn hint(code: &'static str, title: &'static str, about: &'static str) -> Rule {
    Rule { code, severity: Severity::Hint, title, about }
}

/// Sets a field that `owner` may not have yet.
fn setting(owner: At<'_>, name: &str, value: impl Into<Json>) -> Repair {
    Repair::Set { at: Address::new(owner.key(), &[name]), value: value.into() }
}

fn removal(label: impl Into<String>, entry: At<'_>) -> Fix {
    Fix::offered(label, [Repair::Remove(entry.key())])
}

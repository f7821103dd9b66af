//! The rules that hold for every format. They work from a dialect's facts and catalog.

mod calls;
mod choices;
pub mod common;
mod context;
pub mod fields;
pub mod keys;
mod knock_on;
pub mod near_miss;
mod prompts;
mod routes;
pub mod secrets;
mod variables;
mod yaml_traps;

use super::conduct::Reads;
use super::{Diagnostics, Rule, Waiver};
use crate::document::Document;
use context::Context;
use std::collections::BTreeSet;

pub const RULES: &[&Rule] = &[
    &common::DUPLICATE_ID,
    &common::MISSING_FIELD,
    &common::NO_START,
    &common::UNKNOWN_TARGET,
    &common::UNKNOWN_VALUE,
    &common::WRONG_TYPE,
    &keys::MISSPELT_KEY,
    &keys::UNKNOWN_KEY,
    &secrets::SECRET_IN_FLOW,
    &prompts::UNKNOWN_CALL,
    &common::BAD_TEMPLATE,
    &common::UNREACHABLE_NODE,
    &yaml_traps::REPEATED_KEY,
    &yaml_traps::MISREAD_VALUE,
    &routes::dead_end::RULE,
    &routes::no_way_out::RULE,
    &variables::unset::MAYBE_UNSET,
    &variables::unset::NEVER_SET,
    &variables::unused::RULE,
];

/// Runs after the dialect's own rules, whose findings are in `found`.
pub(super) fn check(document: &Document, waivers: &BTreeSet<Waiver>, found: &mut Diagnostics) {
    let context = Context::new(document, waivers);
    yaml_traps::check(document, found);
    prompts::check(&context, found);
    secrets::check(document.root(), found);
    // These come last, since they keep quiet about what follows from other findings.
    let reads = Reads::among(context.scopes.iter().map(|scope| scope.mentions));
    let conducts = document.examiner().conduct(document.root(), document.view(), &reads);
    routes::check(document, &conducts, found);
    variables::check(&context, &conducts, found);
}

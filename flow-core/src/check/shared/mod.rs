//! The rules that hold for every format. They work from a dialect's facts and catalog.

mod calls;
mod choices;
pub mod common;
pub(super) mod fields;
mod keys;
pub mod near_miss;
mod prompts;
pub mod secrets;
mod yaml_traps;

use super::{Diagnostics, Rule, Waiver};
use crate::document::Document;
use std::collections::BTreeSet;

pub const RULES: &[&Rule] = &[
    &common::DUPLICATE_ID,
    &common::MISSING_FIELD,
    &common::NO_START,
    &common::UNKNOWN_TARGET,
    &common::UNKNOWN_VALUE,
    &common::WRONG_TYPE,
    &keys::MISSPELT_KEY,
    &secrets::SECRET_IN_FLOW,
    &prompts::UNKNOWN_CALL,
    &common::BAD_TEMPLATE,
    &common::UNREACHABLE_NODE,
    &yaml_traps::REPEATED_KEY,
    &yaml_traps::MISREAD_VALUE,
];

/// Runs after the dialect's own rules, whose findings are in `found`.
pub(super) fn check(document: &Document, _waivers: &BTreeSet<Waiver>, found: &mut Diagnostics) {
    yaml_traps::check(document, found);
    prompts::check(document, found);
    secrets::check(document.root(), found);
}

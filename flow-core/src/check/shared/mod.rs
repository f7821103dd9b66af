//! The rules that hold for every format. They work from a dialect's facts and catalog.

mod choices;
pub mod common;
pub mod near_miss;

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
    &common::BAD_TEMPLATE,
    &common::UNREACHABLE_NODE,
];

/// Runs after the dialect's own rules, whose findings are in `found`.
pub(super) fn check(_document: &Document, _waivers: &BTreeSet<Waiver>, _found: &mut Diagnostics) {}

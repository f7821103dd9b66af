//! The rules that hold for every format. They work from a dialect's facts and catalog.

use super::{Diagnostics, Rule, Waiver};
use crate::document::Document;
use std::collections::BTreeSet;

pub const RULES: &[&Rule] = &[];

/// Runs after the dialect's own rules, whose findings are in `found`.
pub(super) fn check(_document: &Document, _waivers: &BTreeSet<Waiver>, _found: &mut Diagnostics) {}

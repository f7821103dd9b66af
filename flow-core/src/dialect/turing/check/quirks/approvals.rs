//! An approval has one exit, whatever is decided.

use super::slots::Slots;
use super::warning;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::routing::Fork;

pub const RULES: &[&Rule] = &[&UNCHECKED];

const UNCHECKED: Rule = warning(
    "decision-not-checked",
    "Approval whose decision nothing looks at",
    "An approval has one exit. Unless a condition or a switch tests its slot, a rejection goes on as an approval does.",
);

pub fn check(fork: &Fork<'_>, slots: &Slots<'_>, found: &mut Diagnostics) {
    // With no edge it leads nowhere yet, and with several the extra ones have been reported.
    if !fork.step.is(NodeType::HumanApproval) || fork.links.len() != 1 {
        return;
    }
    if let Some(slot) = written_by(fork.step).filter(|slot| !slots.is_tested(slot)) {
        let message =
            format!("no condition or switch tests {}, so a rejection goes on just as an approval does", quoted(slot));
        let own = fork.step.field("humanApproval").and_then(|request| request.get("approvalSlot"));
        let place = own.or(fork.step.field("outputVariable")).unwrap_or(fork.step.entry);
        found.report(&UNCHECKED, place.key(), message);
    }
}

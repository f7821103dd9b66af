//! One slip in a value gives one finding, although the other rules see a flow that the author never meant.

use super::common::UNKNOWN_VALUE;
use super::keys::MISSPELT_KEY;
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Severity};
use crate::document::Document;
use crate::intent::Intent;
use crate::tree::KeyMaker;
use rustc_hash::FxHashSet;

/// Drops the warnings and hints that `check` no longer finds once each value that is plainly a slip is put right.
pub fn drop_from(
    found: &mut Diagnostics,
    document: &Document,
    is_silenced: &dyn Fn(&Diagnostic) -> bool,
    check: &dyn Fn(&Document) -> Diagnostics,
) {
    let cure = |fault: &Diagnostic| {
        let sets_values = |fix: &&Fix| fix.repairs.iter().all(|repair| matches!(repair, Repair::Set { .. }));
        fault.advice.sure_fix().filter(sets_values).filter(|_| !is_silenced(fault)).cloned()
    };
    let repairs: Vec<Repair> = found.0.iter().filter_map(cure).flat_map(|fix| fix.repairs).collect();
    let may_follow = |fault: &Diagnostic| {
        let is_slip =
            [MISSPELT_KEY.code, UNKNOWN_VALUE.code].contains(&fault.code) || fault.advice.sure_fix().is_some();
        fault.severity != Severity::Error && !is_slip
    };
    let Some(flow) = document.view().flows().first() else { return };
    if repairs.is_empty() || !found.0.iter().any(may_follow) {
        return;
    }
    let mut mended = document.clone();
    if mended.perform(flow.key, &Intent::Fix(Fix::sure("", repairs)), &mut KeyMaker::seeded(1)).is_ok() {
        let left: FxHashSet<_> = check(&mended).0.iter().map(|fault| (fault.code, fault.at)).collect();
        found.0.retain(|fault| !may_follow(fault) || left.contains(&(fault.code, fault.at)));
    }
}

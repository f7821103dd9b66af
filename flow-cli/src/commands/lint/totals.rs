//! What a run has found so far.

use crate::faults::Fault;
use flow_core::check::{Certainty, Severity};
use flow_core::words::counted;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Totals {
    pub files: usize,
    pub fixed: usize,
    pub silenced: usize,
    pub codes: BTreeSet<String>,
    fixable: usize,
    faults: BTreeMap<Severity, usize>,
}

impl Totals {
    pub fn count(&mut self, fault: &Fault) {
        *self.faults.entry(fault.severity).or_default() += 1;
        self.fixable += usize::from(fault.fixes.iter().any(|(certainty, _)| *certainty == Certainty::Sure));
        self.codes.insert(fault.code.clone());
    }

    pub fn add(&mut self, other: Self) {
        self.files += other.files;
        self.fixed += other.fixed;
        self.silenced += other.silenced;
        self.fixable += other.fixable;
        self.codes.extend(other.codes);
        other.faults.into_iter().for_each(|(severity, count)| *self.faults.entry(severity).or_default() += count);
    }

    pub fn is_clean(&self) -> bool {
        self.faults.is_empty()
    }

    /// Whether any fault is that grave, or graver.
    pub fn has(&self, mildest: Severity) -> bool {
        self.faults.keys().any(|severity| *severity <= mildest)
    }

    pub fn summary(&self) -> String {
        let found: Vec<String> = self.faults.iter().map(|(severity, count)| counted(*count, severity.name())).collect();
        let found = if found.is_empty() { "No faults".into() } else { found.join(", ") };
        let more = [(self.fixed, "fixed"), (self.fixable, "fixable with --fix"), (self.silenced, "silenced")];
        let more = more.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!(" {count} {what}."));
        format!("{found} in {}.{}\n", counted(self.files, "file"), String::from_iter(more))
    }
}

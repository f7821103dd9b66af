//! Findings, sorted by the control that shows them.

use crate::check::{Finding, Severity};
use crate::document::Document;
use crate::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Faults {
    /// The gravest first.
    all: Vec<Finding>,
    /// For each entry, the faults at or below it.
    within: FxHashMap<Key, Vec<usize>>,
}

impl Faults {
    pub fn new<'f>(document: &Document, findings: impl Iterator<Item = &'f Finding>) -> Self {
        let findings: Vec<&Finding> = findings.collect();
        let mut faults = Self::default();
        for severity in [Severity::Error, Severity::Warning, Severity::Hint] {
            for finding in findings.iter().filter(|finding| finding.severity == severity) {
                let Some(entry) = document.get(finding.at) else { continue };
                entry.ancestors().for_each(|at| faults.within.entry(at.key()).or_default().push(faults.all.len()));
                faults.all.push((*finding).clone());
            }
        }
        faults
    }

    pub fn within(&self, entry: Key) -> impl Iterator<Item = &Finding> {
        self.within.get(&entry).into_iter().flatten().map(|index| &self.all[*index])
    }

    pub fn worst(&self, entry: Key) -> Option<Severity> {
        self.within(entry).next().map(|fault| fault.severity)
    }

    /// Those of the entry itself, for a list or map whose members show their own.
    pub fn at(&self, entry: Key) -> impl Iterator<Item = &Finding> {
        self.within(entry).filter(move |fault| fault.at == entry)
    }

    /// Those that lie within none of `entries`, such as that a field is missing.
    pub fn outside(&self, entries: &[Key]) -> impl Iterator<Item = &Finding> {
        let claimed: FxHashSet<usize> =
            entries.iter().filter_map(|key| self.within.get(key)).flatten().copied().collect();
        self.all.iter().enumerate().filter(move |(index, _)| !claimed.contains(index)).map(|(_, fault)| fault)
    }
}

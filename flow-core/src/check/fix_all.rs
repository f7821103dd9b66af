//! Making every sure fix of a document at once.

use super::{Finding, Fix, Repair, Waiver};
use crate::document::{Content, Document};
use crate::edit::{Address, Edit, Transaction};
use crate::syntax::WriteError;
use crate::tree::{Key, KeyMaker};
use crate::view::{Flow, View};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// One fix can uncover another, so the file is checked again, but no more often than this.
const MOST_ROUNDS: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fixed {
    /// One batch, which another copy of the document can apply.
    pub edits: Vec<Edit>,
    /// The findings whose sure fix was made, each at its place in the text of that time.
    pub findings: Vec<Finding>,
}

impl Document {
    /// Makes the sure fix of each finding that `waivers` do not silence, until none is left. A fix that is refused
    /// is skipped. It runs the checker, so the page leaves it to the worker.
    pub fn fix_all(&mut self, waivers: &BTreeSet<Waiver>, keys: &mut KeyMaker) -> Result<Fixed, WriteError> {
        let (mut fixed, mut made) = (Fixed::default(), FxHashSet::default());
        for _ in 0..MOST_ROUNDS {
            let findings = self.checked(waivers).map(|checked| checked.findings).inspect_err(|_| {
                self.content.take_back(&fixed.edits);
                self.view = View::of(&self.content);
            })?;
            let before = fixed.edits.len();
            Round { content: &mut self.content, keys, fixed: &mut fixed, made: &mut made }.run(&self.view, findings);
            if fixed.edits.len() == before {
                break;
            }
            self.view = View::of(&self.content);
        }
        Ok(fixed)
    }
}

/// The fixes of one check. They all see the view as it was checked.
struct Round<'r> {
    content: &'r mut Content,
    keys: &'r mut KeyMaker,
    fixed: &'r mut Fixed,
    /// No fix is made twice, whether two findings share it or its finding outlives it.
    made: &'r mut FxHashSet<String>,
}

impl Round<'_> {
    fn run(mut self, view: &View, findings: Vec<Finding>) {
        let flows = view.flows();
        let indexes: FxHashMap<Key, usize> = flows.iter().enumerate().map(|(index, flow)| (flow.key, index)).collect();
        let mut deletions = vec![Vec::new(); flows.len()];
        let mut overwritten: FxHashSet<Address> = FxHashSet::default();
        for finding in findings {
            let index = finding.flow.as_ref().and_then(|flow| indexes.get(&flow.key).copied()).unwrap_or(0);
            let (Some(fix), Some(flow)) = (finding.advice.sure_fix(), flows.get(index)) else { continue };
            if self.made.contains(&fingerprint(fix)) {
                continue;
            }
            // A second value for one field was worked out from the old one, so it waits for the next check.
            let must_wait = set_by(fix).any(|address| overwritten.contains(address));
            if fix.repairs.iter().all(|repair| matches!(repair, Repair::Delete(_))) {
                deletions[index].push(finding);
            } else if !must_wait && self.attempt(fix, flow) {
                overwritten.extend(set_by(fix).cloned());
                self.fixed.findings.push(finding);
            }
        }
        for (flow, findings) in flows.iter().zip(deletions) {
            self.delete(flow, findings);
        }
    }

    /// A deletion looks at every edge of its flow, so all are made as one unless that is refused.
    fn delete(&mut self, flow: &Flow, mut findings: Vec<Finding>) {
        let repairs = findings.iter().filter_map(|finding| finding.advice.sure_fix()).flat_map(|fix| &fix.repairs);
        let doomed = repairs.flat_map(|repair| if let Repair::Delete(keys) = repair { &keys[..] } else { &[] });
        let together = Fix::sure("", [Repair::Delete(doomed.copied().collect())]);
        if !findings.is_empty() && !self.attempt(&together, flow) {
            findings.retain(|finding| finding.advice.sure_fix().is_some_and(|fix| self.attempt(fix, flow)));
        }
        self.fixed.findings.append(&mut findings);
    }

    /// Makes all of the fix or none of it, and says whether anything changed.
    fn attempt(&mut self, fix: &Fix, flow: &Flow) -> bool {
        let mut change = Transaction::new(self.content, self.keys);
        if fix.carry_out(&mut change, flow).is_err() || change.edits.is_empty() {
            change.roll_back();
            return false;
        }
        self.fixed.edits.append(&mut change.edits);
        self.made.insert(fingerprint(fix));
        true
    }
}

fn fingerprint(fix: &Fix) -> String {
    serde_json::to_string(&fix.repairs).unwrap_or_default()
}

fn set_by(fix: &Fix) -> impl Iterator<Item = &Address> {
    fix.repairs.iter().filter_map(|repair| if let Repair::Set { at, .. } = repair { Some(at) } else { None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::{Diagnostics, reading};

    const FLOW: &str = r#"{"name": "Tea", "tags": [], "nodes": [{"id": "a", "type": "start"}, {"id": "b", "type": "end"}],
"edges": [{"source": "a", "target": "b"}, {"source": "a", "target": "b"}, {"source": "a", "target": "b"}]}"#;

    /// The text after one round of those fixes, and how many were made.
    fn after(fixes: impl Fn(&Document) -> Vec<Vec<Repair>>) -> (String, usize) {
        let mut document = Document::open(FLOW).unwrap();
        let (mut found, mut fixed) = (Diagnostics::default(), Fixed::default());
        for repairs in fixes(&document) {
            found.report(&reading::UNREADABLE, Key::ROOT, "").fix(Fix::sure("", repairs));
        }
        let findings = document.locate(found).unwrap();
        let (keys, made) = (&mut KeyMaker::seeded(1), &mut FxHashSet::default());
        Round { content: &mut document.content, keys, fixed: &mut fixed, made }.run(&document.view, findings);
        let mut other = Document::open(FLOW).unwrap();
        other.apply(&fixed.edits).unwrap();
        assert_eq!(other.export(), document.export());
        (other.export().unwrap(), fixed.findings.len())
    }

    #[test]
    fn a_refused_fix_is_taken_back_alone() {
        let made = after(|document| {
            let [name, tags] = ["name", "tags"].map(|name| document.root().get(name).unwrap());
            let clash = Repair::Rename { entry: tags.key(), name: "nodes".into() };
            vec![vec![Repair::set(name, "Coffee"), clash], vec![Repair::Rename { entry: tags.key(), name: "x".into() }]]
        });
        assert_eq!(made, (FLOW.replace("tags", "x"), 1));
    }

    #[test]
    fn a_shared_fix_is_made_once_and_a_second_value_for_a_field_waits() {
        let made = after(|document| {
            let name = document.root().get("name").unwrap();
            let add = Repair::Append { to: Address::new(Key::ROOT, &["tags"]), name: None, value: 1.into() };
            vec![vec![add.clone()], vec![add], vec![Repair::set(name, "Milk")], vec![Repair::set(name, "Juice")]]
        });
        let text: String = made.0.split_whitespace().collect();
        assert!(text.starts_with(r#"{"name":"Milk","tags":[1],"#), "{text}");
        assert_eq!(made.1, 2);
    }

    #[test]
    fn deletions_are_made_together() {
        let (text, made) = after(|document| {
            document.root().list("edges").skip(1).map(|edge| vec![Repair::Delete(vec![edge.key()])]).collect()
        });
        assert_eq!((text.matches("source").count(), made), (1, 2));
    }
}

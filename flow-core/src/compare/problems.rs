//! Which problems came and went. A problem is its code and its place, whatever its line or wording.

use super::side::{Age, Sides};
use crate::check::{Checked, Finding};
use crate::reconcile::groups;
use crate::tree::Key;

/// Silencing a problem does not fix it, and hearing of it again does not make it new.
pub(super) fn new_and_fixed(sides: &Sides<'_>, checks: [Checked; 2]) -> (Vec<Finding>, Vec<Finding>) {
    let [old, new] = checks;
    let mut left = [(Age::Old, old), (Age::New, new)].map(|(age, Checked { findings, silenced })| {
        let [shown, silenced] = [(true, findings), (false, silenced)]
            .map(|(is_shown, findings)| findings.into_iter().map(move |finding| (age, is_shown, finding)));
        shown.chain(silenced).collect::<Vec<_>>()
    });
    // Of several at one place, those that still say the same are matched first.
    for is_by_wording in [true, false] {
        let label = |(age, _, finding): &(Age, bool, Finding)| {
            let at: Key = if *age == Age::Old { sides.now(finding.at) } else { finding.at };
            (finding.code.clone(), finding.severity.name(), at, is_by_wording.then(|| finding.message.clone()))
        };
        let [old, new] = std::mem::take(&mut left);
        for group in groups(old, new, label) {
            let matched = group[0].len().min(group[1].len());
            left.iter_mut().zip(group).for_each(|(left, side)| left.extend(side.into_iter().skip(matched)));
        }
    }
    let [fixed, new] = left.map(|left| {
        let mut shown: Vec<Finding> = left.into_iter().filter(|it| it.1).map(|(.., finding)| finding).collect();
        shown.sort_by_key(|finding| (finding.severity, finding.position));
        shown
    });
    (new, fixed)
}

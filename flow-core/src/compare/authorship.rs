//! Who touched which entries, over a stretch of edits.

use crate::check::Waiver;
use crate::dialect::positions;
use crate::document::{Content, Snapshot};
use crate::edit::{self, Edit};
use crate::team::PersonId;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Authorship(BTreeMap<PersonId, Touches>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Touches {
    /// Those that were written, renamed, inserted or removed. `Key::ROOT` stands for all.
    pub entries: BTreeSet<Key>,
    /// The maps and lists from which an entry was removed.
    pub holders: BTreeSet<Key>,
    pub reordered: BTreeSet<Key>,
    pub waivers: BTreeSet<Waiver>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub tests: BTreeSet<Key>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub mocks: BTreeSet<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mode: bool,
}

impl Authorship {
    pub fn record(&mut self, person: &PersonId, edits: &[Edit]) {
        let mut touches = Touches::default();
        edits.iter().for_each(|edit| touches.record(edit));
        if touches != Touches::default() {
            self.0.entry(person.clone()).or_default().extend(touches);
        }
    }

    pub fn extend(&mut self, other: Self) {
        other.0.into_iter().for_each(|(person, touches)| self.0.entry(person).or_default().extend(touches));
    }

    /// Everyone who touched the file, its waivers or its tests. Moving a card counts if its position is in the file.
    pub fn people(&self) -> Vec<PersonId> {
        self.0.keys().cloned().collect()
    }

    pub(super) fn who(&self, had_a_hand: impl Fn(&Touches) -> bool) -> Vec<PersonId> {
        let is_author = |touches: &Touches| touches.entries.contains(&Key::ROOT) || had_a_hand(touches);
        self.0.iter().filter(|(_, touches)| is_author(touches)).map(|(person, _)| person.clone()).collect()
    }
}

impl Touches {
    fn extend(&mut self, other: Self) {
        self.entries.extend(other.entries);
        self.holders.extend(other.holders);
        self.reordered.extend(other.reordered);
        self.waivers.extend(other.waivers);
        self.tests.extend(other.tests);
        self.mocks.extend(other.mocks);
        self.mode |= other.mode;
    }

    fn record(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { key, .. } | Edit::Rename { key, .. } => self.entries.extend([*key]),
            Edit::Insert { rows, .. } => self.entries.extend(rows.iter().map(|row| row.key)),
            Edit::Remove { parent, rows, .. } => {
                self.entries.extend(rows.iter().map(|row| row.key));
                // Undoing the first move of a card removes its whole position.
                self.holders.extend((!positions::is_whole(rows)).then_some(*parent));
            }
            Edit::Reorder { key, .. } => self.reordered.extend([*key]),
            Edit::Grant(waiver) | Edit::Revoke(waiver) => self.waivers.extend([waiver.clone()]),
            Edit::Test { key, .. } => self.tests.extend([*key]),
            Edit::Mock { name, .. } => self.mocks.extend([name.clone()]),
            Edit::Mode { .. } => self.mode = true,
            Edit::Replace { old, new } => self.record_replacement(old, new),
            Edit::Place { .. } | Edit::Note { .. } => {}
        }
    }

    fn record_replacement(&mut self, old: &Snapshot, new: &Snapshot) {
        let (Ok(old), Ok(new)) = (Content::restore(old), Content::restore(new)) else {
            return self.entries.extend([Key::ROOT]);
        };
        self.waivers.extend(old.waivers.symmetric_difference(&new.waivers).cloned());
        self.mode |= old.kept.mode != new.kept.mode;
        for [one, other] in [[&old.kept, &new.kept], [&new.kept, &old.kept]] {
            let tests = one.tests.iter().filter(|(key, test)| other.tests.get(key) != Some(test));
            self.tests.extend(tests.map(|(key, _)| *key));
            let mocks = one.mocks.iter().filter(|(name, mock)| other.mocks.get(*name) != Some(mock));
            self.mocks.extend(mocks.map(|(name, _)| name.clone()));
        }
        edit::diff(old.tree, &new.tree).iter().for_each(|edit| self.record(edit));
    }
}

//! Keeping a document's tests and mocks the same as those of the file beside its flow.

use super::{Suite, Test};
use crate::document::Document;
use crate::edit::Edit;
use crate::syntax::WriteError;
use crate::tree::{Key, KeyMaker};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

impl Document {
    /// The edits that leave this with the tests, mocks and engine of `suite` and no others.
    pub fn suite_edits(&self, suite: &Suite, keys: &mut KeyMaker) -> Vec<Edit> {
        let kept = &self.content.kept;
        let paired = self.keys_of(&suite.tests);
        let staying: BTreeSet<Key> = paired.iter().flatten().copied().collect();
        let gone = kept.tests.keys().filter(|key| !staying.contains(key)).map(|key| (*key, None));
        let read = paired.iter().zip(&suite.tests);
        let read = read.map(|(key, test)| (key.unwrap_or_else(|| keys.key()), Some(Arc::new(test.clone()))));
        let tests = gone.chain(read).filter_map(|(key, new)| {
            let old = kept.tests.get(&key).cloned();
            (old != new).then_some(Edit::Test { key, old, new })
        });
        let names: BTreeSet<&String> = kept.mocks.keys().chain(suite.mocks.keys()).collect();
        let mocks = names.into_iter().filter_map(|name| {
            let [old, new] = [&kept.mocks, &suite.mocks].map(|mocks| mocks.get(name).cloned().map(Box::new));
            (old != new).then(|| Edit::Mock { name: name.clone(), old, new })
        });
        let mode = (kept.mode != suite.mode).then(|| Edit::Mode { old: kept.mode.clone(), new: suite.mode.clone() });
        tests.chain(mocks).chain(mode).collect()
    }

    /// `text`, which holds the tests and mocks of `earlier`, with this one's instead. Its order and comments stay.
    pub fn suite_text_over(&self, text: &str, earlier: &Self) -> Result<String, WriteError> {
        Suite::revising(text, |before| {
            let mut held = self.content.kept.tests.clone();
            let in_place = earlier.keys_of(&before.tests).into_iter().filter_map(|key| held.remove(&key?));
            let mut tests: Vec<Test> = in_place.map(Arc::unwrap_or_clone).collect();
            let added = self.tests().into_iter().filter(|(key, _)| held.contains_key(key));
            tests.extend(added.map(|(_, test)| test.clone()));
            Suite {
                file: before.file.clone(),
                mode: self.content.kept.mode.clone(),
                mocks: self.mocks().clone(),
                tests,
            }
        })
    }

    pub fn has_same_suite(&self, other: &Self) -> bool {
        self.content.kept == other.content.kept
    }

    /// For each of `tests`, the key of the one here that has its name.
    fn keys_of(&self, tests: &[Test]) -> Vec<Option<Key>> {
        let mut named: BTreeMap<&str, Vec<(Key, &Test)>> = BTreeMap::new();
        for (key, test) in &self.content.kept.tests {
            named.entry(&test.name).or_default().push((*key, test));
        }
        let key_of = |test: &Test| {
            let namesakes = named.get_mut(test.name.as_str()).filter(|namesakes| !namesakes.is_empty())?;
            let equal = namesakes.iter().position(|(_, held)| *held == test);
            Some(namesakes.remove(equal.unwrap_or(0)).0)
        };
        tests.iter().map(key_of).collect()
    }
}

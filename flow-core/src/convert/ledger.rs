//! What a converter says that it did with each entry of its source.

use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "lowercase")]
pub enum Fate {
    Carried,
    Approximated,
    /// The target has no place for it.
    Dropped,
    /// It should have had a place in the result, and has none.
    Unmapped,
}

impl Fate {
    pub const ALL: [Self; 4] = [Self::Carried, Self::Approximated, Self::Dropped, Self::Unmapped];

    pub fn name(self) -> &'static str {
        ["carried", "approximated", "dropped", "unmapped"][self as usize]
    }

    pub fn label(self) -> &'static str {
        ["Carried", "Approximated", "Dropped", "Unmapped"][self as usize]
    }

    pub fn is_lost(self) -> bool {
        self >= Self::Dropped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Mark {
    pub fate: Fate,
    pub why: Option<Arc<str>>,
}

#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub sort: Option<Arc<str>>,
    pub what: String,
}

/// Filled by the source's keys. The worst fate given to a key wins, and a value that is given none is dropped.
#[derive(Debug, Default)]
pub struct Ledger {
    pub(super) marks: FxHashMap<Key, Mark>,
    pub(super) outcomes: FxHashMap<Key, Outcome>,
    /// Most reasons are given many times.
    texts: FxHashSet<Arc<str>>,
    notes: Vec<String>,
}

impl Ledger {
    /// That entry alone, not what is inside it.
    pub fn carry(&mut self, key: Key) {
        self.mark(key, Fate::Carried, None);
    }

    pub fn carry_all(&mut self, at: At<'_>) {
        at.descendants().for_each(|at| self.carry(at.key()));
    }

    /// That entry alone, not what is inside it. Like losses are grouped by `why`, so it should name no node.
    pub fn approximate(&mut self, key: Key, why: impl Into<String>) {
        let why = self.shared(why.into());
        self.mark(key, Fate::Approximated, Some(why));
    }

    pub fn approximate_all(&mut self, at: At<'_>, why: impl Into<String>) {
        let why = self.shared(why.into());
        at.descendants().for_each(|at| self.mark(at.key(), Fate::Approximated, Some(why.clone())));
    }

    /// That entry and all that is inside it.
    pub fn lose(&mut self, key: Key, why: impl Into<String>) {
        let why = self.shared(why.into());
        self.mark(key, Fate::Dropped, Some(why));
    }

    /// That entry and all that is inside it.
    pub fn unmapped(&mut self, key: Key, why: impl Into<String>) {
        let why = self.shared(why.into());
        self.mark(key, Fate::Unmapped, Some(why));
    }

    /// What stands for a node or an edge in the result, such as "checkpoint main.greet". The last word wins.
    pub fn became(&mut self, key: Key, what: impl Into<String>) {
        self.outcomes.entry(key).or_default().what = what.into();
    }

    /// As `became`, with the few words for its badge and the legend, such as "Checkpoint" or "Folded into rules".
    pub fn became_a(&mut self, key: Key, sort: impl Into<String>, what: impl Into<String>) {
        let sort = Some(self.shared(sort.into()));
        self.outcomes.insert(key, Outcome { sort, what: what.into() });
    }

    /// Something about the result as a whole.
    pub fn note(&mut self, sentence: impl Into<String>) {
        self.notes.push(sentence.into());
    }

    /// The fate that the entry itself has been given so far.
    pub fn fate(&self, key: Key) -> Option<Fate> {
        self.marks.get(&key).map(|mark| mark.fate)
    }

    /// Each once.
    pub(super) fn take_notes(&mut self) -> Vec<String> {
        let mut seen = FxHashSet::default();
        self.notes.drain(..).filter(|note| seen.insert(note.clone())).collect()
    }

    fn mark(&mut self, key: Key, fate: Fate, why: Option<Arc<str>>) {
        if self.fate(key) < Some(fate) {
            self.marks.insert(key, Mark { fate, why });
        }
    }

    fn shared(&mut self, text: String) -> Arc<str> {
        self.texts.get(text.as_str()).cloned().unwrap_or_else(|| {
            let text: Arc<str> = text.into();
            self.texts.insert(text.clone());
            text
        })
    }
}

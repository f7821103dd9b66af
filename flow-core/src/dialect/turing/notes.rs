//! Sentences about a whole file, each naming once all that it applies to.

use crate::check::names::quoted;
use std::collections::{BTreeMap, BTreeSet};

/// The names under each sentence, which they follow.
#[derive(Default)]
pub struct Notes(BTreeMap<&'static str, BTreeSet<String>>);

impl Notes {
    pub fn add(&mut self, sentence: &'static str, name: &str) {
        self.0.entry(sentence).or_default().insert(quoted(name));
    }

    /// A sentence that is complete as it is.
    pub fn say(&mut self, sentence: &'static str) {
        self.0.entry(sentence).or_default();
    }

    pub fn into_sentences(self) -> Vec<String> {
        let complete = |(sentence, names): (&str, BTreeSet<String>)| match names.is_empty() {
            true => format!("{sentence}."),
            false => format!("{sentence}: {}.", Vec::from_iter(names).join(", ")),
        };
        self.0.into_iter().map(complete).collect()
    }
}

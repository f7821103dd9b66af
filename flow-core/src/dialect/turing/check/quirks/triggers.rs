//! Which flow of a bundle a message starts.

use super::{hint, warning};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Rule, Severity};
use crate::dialect::turing::check::place_of;
use crate::dialect::turing::file::{ChatFlow, File, filled};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

pub const RULES: &[&Rule] = &[&CONFLICT, &NEVER_STARTS];

const CONFLICT: Rule = warning(
    "trigger-conflict",
    "Triggers that overlap",
    "Two flows' triggers share at least three words and a fifth of all their words, so a message may start the wrong \
     one. From two fifths it is a warning.",
);
const NEVER_STARTS: Rule = hint(
    "flow-never-starts",
    "Flow that nothing starts",
    "A flow of a bundle has no trigger, and no other flow of the bundle runs it.",
);

/// Each trigger is compared with so many before it. No agent has as many.
const MOST_RIVALS: usize = 100;
const STEM_LENGTH: usize = 6;
const STOP_WORDS: &str = "and are but for into not such that the their then there these they this was will with aos \
                          com como das dos ela ele mais mas nas nos não para pela pelo por qual quando que quem sem ser \
                          seu sua uma";

struct Trigger<'t> {
    flow: ChatFlow<'t>,
    /// None if Turing is left to detect it.
    language: Option<&'t str>,
    /// Each with a word that has it.
    stems: BTreeMap<String, &'t str>,
}

/// A rough stand-in for Lucene's stemmers: a word's first letters, without the commonest endings.
fn stems(text: &str) -> BTreeMap<String, &str> {
    let stem = |word: &str| {
        let word = word.to_lowercase();
        if word.chars().count() < 3 || STOP_WORDS.split(' ').any(|stop| stop == word) {
            return None;
        }
        let shortened = |ending: &&str| word.strip_suffix(ending).filter(|stem| stem.len() >= 3);
        let stem =
            ["ing", "ed", "es", "as", "os", "ar", "s", "e", "a", "o"].iter().find_map(shortened).unwrap_or(&word);
        Some(stem.chars().take(STEM_LENGTH).collect())
    };
    text.split(|letter: char| !letter.is_alphanumeric()).filter_map(|word| Some((stem(word)?, word))).collect()
}

pub fn check(file: &File<'_>, called: &FxHashSet<&str>, found: &mut Diagnostics) {
    let trigger = |flow: ChatFlow<'_>| filled(flow.settings(), "triggerDescription").is_some();
    // Without any trigger, the flows are started in some other way.
    if file.flows.len() < 2 || !file.flows.iter().any(|flow| trigger(*flow)) {
        return;
    }
    let mut earlier: Vec<Trigger<'_>> = Vec::new();
    for &flow in &file.flows {
        let (settings, place) = (flow.settings(), place_of(flow.settings(), "triggerDescription").key());
        if !flow.is_enabled() {
            continue;
        }
        let Some(text) = filled(settings, "triggerDescription") else {
            if flow.id().is_some_and(|id| !called.contains(id)) {
                found.report(
                    &NEVER_STARTS,
                    place,
                    "this flow has no trigger and no flow here runs it, so no message starts it",
                );
            }
            continue;
        };
        let language = settings.text("triggerLanguage").filter(|language| *language != "AUTO");
        let own = Trigger { flow, language, stems: stems(text) };
        let rivals = earlier.iter().rev().take(MOST_RIVALS).filter_map(|rival| Some((rival, own.overlap(rival)?)));
        if let Some((rival, percent)) = rivals.max_by_key(|(_, percent)| *percent).filter(|(_, percent)| *percent >= 20)
        {
            let (name, words) = (quoted(rival.flow.name().unwrap_or_default()), listed(own.shared(rival)));
            let message =
                format!("this trigger shares {words} with that of {name}, so a message may start the wrong flow");
            found.report(&CONFLICT, place, message).severity(if percent >= 40 {
                Severity::Warning
            } else {
                Severity::Hint
            });
        }
        earlier.push(own);
    }
}

impl<'t> Trigger<'t> {
    fn shared(&self, other: &Self) -> impl Iterator<Item = &'t str> {
        self.stems.iter().filter(|(stem, _)| other.stems.contains_key(*stem)).map(|(_, word)| *word)
    }

    /// The share of all their stems that both have, in per cent. The variants of an experiment are meant to overlap.
    fn overlap(&self, other: &Self) -> Option<usize> {
        let experiment = |trigger: &Self| filled(trigger.flow.settings(), "experimentKey");
        let are_apart = self.language.zip(other.language).is_some_and(|(own, theirs)| own != theirs)
            || experiment(self).is_some_and(|key| experiment(other) == Some(key));
        let shared = self.shared(other).count();
        (!are_apart && shared >= 3).then(|| 100 * shared / (self.stems.len() + other.stems.len() - shared))
    }
}

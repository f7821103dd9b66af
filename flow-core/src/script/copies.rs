//! The other places that still have a sentence which has just been changed.

use super::{Parts, step};
use crate::catalog::Field;
use crate::document::Document;
use crate::search::each_passage;
use crate::tree::Key;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

/// In bytes. Shorter ones, such as "Yes.", recur by chance.
const SHORTEST: usize = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Copies {
    /// The sentences that recur, as they were.
    pub sentences: Vec<String>,
    /// The step of each copy.
    pub steps: Vec<String>,
    /// For `Intent::Reword`.
    pub texts: Vec<(Key, String)>,
}

impl Copies {
    /// Of the sentences that `entry` had when it said `before`. None if no changed one recurs.
    pub fn of(document: &Document, entry: Key, field: &Field, before: &str) -> Option<Self> {
        let dialect = document.dialect();
        let [old, new] = [before, document.get(entry)?.as_str()?].map(|text| Parts::of(dialect, field, text));
        let changes = changes(&old, &new);
        let mut copies = Self::default();
        // The start of a sentence is written the same whatever its quoting.
        let starts: Vec<&str> = changes.iter().filter_map(|(old, _)| old.split(['\'', '"', '”']).next()).collect();
        each_passage(document, &mut |passage| {
            if !starts.iter().any(|start| passage.text.contains(start)) {
                return;
            }
            let mut parts = Parts::of(dialect, passage.field, passage.text);
            let known = copies.steps.len();
            for (index, part) in parts.all().to_vec().into_iter().enumerate() {
                let mut text = part.text.clone();
                for range in sentences(&part.text).into_iter().rev() {
                    let Some((old, new)) = changes.iter().find(|(old, _)| *old == &part.text[range.clone()]) else {
                        continue;
                    };
                    text.replace_range(range, new);
                    copies.steps.push(step(&passage).into());
                    if !copies.sentences.iter().any(|sentence| sentence == old) {
                        copies.sentences.push((*old).into());
                    }
                }
                parts.set(index, &text);
            }
            copies.texts.extend((copies.steps.len() > known).then(|| (passage.entry.key(), parts.joined())));
        });
        (!copies.texts.is_empty()).then_some(copies)
    }
}

/// Each sentence that was rewritten, with what it became.
fn changes<'p>(old: &'p Parts, new: &'p Parts) -> Vec<(&'p str, String)> {
    let split = |parts: &'p Parts| -> Vec<&'p str> {
        parts.all().iter().flat_map(|part| sentences(&part.text).into_iter().map(|range| &part.text[range])).collect()
    };
    let (old, new) = (split(old), split(new));
    let mut changes = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let DiffOp::Replace { .. } = change else { continue };
        match (&old[change.old_range()], &new[change.new_range()]) {
            ([one], several) => changes.push((*one, several.join(" "))),
            (old, new) if old.len() == new.len() => {
                changes.extend(old.iter().zip(new).map(|(old, new)| (*old, (*new).into())))
            }
            _ => {}
        }
    }
    changes.retain(|(old, new)| old.len() >= SHORTEST && old != new);
    changes
}

fn sentences(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut start) = (Vec::new(), None);
    for (at, character) in text.char_indices() {
        if start.is_none() && (character.is_whitespace() || "•-*".contains(character)) {
            continue;
        }
        let (from, end) = (*start.get_or_insert(at), at + character.len_utf8());
        let is_stop =
            "。！？".contains(character) || ".!?।؟".contains(character) && text[end..].starts_with(char::is_whitespace);
        if is_stop || character == '\n' || end == text.len() {
            found.push(from..from + text[from..end].trim_end().len());
            start = None;
        }
    }
    found
}

//! The matches of a query in a file, and replacing them.

use super::matcher::Matcher;
use super::{Passage, Query, Reserved, each_passage};
use crate::catalog::Field;
use crate::document::Document;
use crate::intent::Intent;
use crate::tree::Key;
use std::ops::Range;

const LETTERS_BEFORE: usize = 14;
const LETTERS_AFTER: usize = 80;

/// It holds the texts as they were, so search again after any edit before replacing.
#[derive(Default)]
pub struct Found {
    places: Vec<Place>,
    /// In the order of `each_passage`.
    pub hits: Vec<Hit>,
}

/// A `Passage` that has a match.
pub struct Place {
    pub flow: Key,
    pub node: Option<Key>,
    pub edge: Option<Key>,
    pub field: &'static Field,
    pub holder: Option<&'static Field>,
    pub text: String,
    entry: Key,
}

pub struct Hit {
    place: usize,
    /// In the text of its place.
    pub range: Range<usize>,
    /// It is in a variable or in the name of an exit or tool, which only renaming may change.
    pub is_reference: bool,
}

/// A match with the words around it, on one line.
#[derive(Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub before: String,
    pub matched: String,
    pub after: String,
}

impl Found {
    pub fn of(document: &Document, reserved: &Reserved, query: &Query) -> Self {
        let (mut found, matcher) = (Self::default(), Matcher::new(query));
        if query.text.is_empty() {
            return found;
        }
        each_passage(document, &mut |passage| {
            let Passage { flow, node, edge, field, holder, entry, text } = passage;
            let mut matches = matcher.find_in(text).peekable();
            if matches.peek().is_none() {
                return;
            }
            let (place, is_reserved) = (found.places.len(), reserved.test(document, entry.key(), text));
            found.hits.extend(matches.map(|range| Hit { place, is_reference: is_reserved(&range), range }));
            let (node, edge) = (node.map(|node| node.key), edge.map(|edge| edge.key));
            found.places.push(Place {
                flow: flow.key,
                node,
                edge,
                field,
                holder,
                entry: entry.key(),
                text: text.into(),
            });
        });
        found
    }

    pub fn place(&self, hit: usize) -> &Place {
        &self.places[self.hits[hit].place]
    }

    pub fn replaceable(&self) -> usize {
        self.hits.iter().filter(|hit| !hit.is_reference).count()
    }

    pub fn excerpt(&self, hit: usize) -> Excerpt {
        let (text, range) = (&self.place(hit).text, self.hits[hit].range.clone());
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let before = match before.char_indices().nth_back(LETTERS_BEFORE) {
            Some((cut @ 1.., _)) => {
                format!("…{}", before[cut..].split_once(' ').map_or(&before[cut..], |(_, words)| words))
            }
            _ => before.into(),
        };
        let after = after.chars().take(LETTERS_AFTER).take_while(|letter| !matches!(letter, '\r' | '\n')).collect();
        Excerpt { before, matched: text[range].into(), after }
    }

    /// Replaces those hits, references aside, in one step. None if that leaves nothing to replace.
    pub fn replace(&self, hits: Range<usize>, with: &str) -> Option<Intent> {
        let mut texts = Vec::new();
        for hits in self.hits.get(hits)?.chunk_by(|one, next| one.place == next.place) {
            let place = &self.places[hits[0].place];
            let (mut text, mut kept_from) = (String::new(), 0);
            for hit in hits.iter().filter(|hit| !hit.is_reference) {
                text.extend([&place.text[kept_from..hit.range.start], with]);
                kept_from = hit.range.end;
            }
            texts.extend((kept_from > 0).then(|| (place.entry, text + &place.text[kept_from..])));
        }
        (!texts.is_empty()).then_some(Intent::Reword(texts))
    }

    /// Where the new text will end if `hit` is replaced: for `first_past`.
    pub fn end_after(&self, hit: usize, with: &str) -> (Key, usize) {
        (self.place(hit).entry, self.hits[hit].range.start + with.len())
    }

    /// The hit to go on to once `hit` of the search before has been replaced. It is never in the replacement itself.
    pub fn first_past(&self, hit: usize, (entry, end): (Key, usize)) -> usize {
        let is_in_replacement = |next: &usize| self.place(*next).entry == entry && self.hits[*next].range.start < end;
        hit + (hit..self.hits.len()).take_while(is_in_replacement).count()
    }
}

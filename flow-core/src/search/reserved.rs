//! The parts of the wording that name something. Replacing leaves them, since only renaming keeps a flow working.

use crate::document::Document;
use crate::references::{Kind, Part, language_at};
use crate::tree::Key;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Bounds the look for the end of a placeholder or an id, so that no text makes search quadratic.
const LONGEST: usize = 400;

/// The references of a file. Finding them takes longer than a search, so keep this until the next edit.
#[derive(Default)]
pub struct Reserved(FxHashMap<Key, Vec<Range<usize>>>);

impl Reserved {
    pub fn of(document: &Document) -> Self {
        let mut reserved = Self::default();
        let found = document.scopes().flat_map(|scope| scope.mentions);
        for mention in found.filter(|mention| mention.part == Part::Value && mention.kind != Kind::Node) {
            reserved.0.entry(mention.entry).or_default().push(mention.range.clone());
        }
        reserved
    }

    /// Tells whether a match in that entry's text is in a name. Someone who typed more than all of one means it.
    pub(super) fn test<'r>(
        &'r self,
        document: &Document,
        entry: Key,
        text: &'r str,
    ) -> impl Fn(&Range<usize>) -> bool + use<'r> {
        let names = self.0.get(&entry).map_or(&[][..], Vec::as_slice);
        let language = text.contains('{').then(|| language_at(document, &entry.into())).flatten();
        let placeholders = language.map_or_else(Vec::new, |language| placeholders(text, language.braces));
        move |found| {
            let is_cut = |span: &Range<usize>| span.start < found.start || span.end > found.end;
            overlapping(names, found).any(|name| name == found || is_cut(name))
                || overlapping(&placeholders, found).any(is_cut)
                || is_part_of_an_id(text, found)
        }
    }
}

/// `spans` are in order.
fn overlapping<'s>(spans: &'s [Range<usize>], range: &'s Range<usize>) -> impl Iterator<Item = &'s Range<usize>> {
    spans[spans.partition_point(|span| span.end <= range.start)..].iter().take_while(|span| span.start < range.end)
}

fn placeholders(text: &str, braces: &[(&str, &str)]) -> Vec<Range<usize>> {
    let (mut spans, mut from) = (Vec::new(), 0);
    while let Some(start) = text[from..].find('{').map(|offset| from + offset) {
        let rest = &text[start..text.floor_char_boundary(start + LONGEST)];
        let length = braces.iter().filter(|(open, _)| rest.starts_with(open)).find_map(|(open, close)| {
            let end = rest.find(close)?;
            // Prose and JSON have single braces too.
            (open.len() > 1 || !rest[..end].contains([' ', '\n', '"'])).then_some(end + close.len())
        });
        from = start + length.unwrap_or(1);
        spans.extend(length.map(|_| start..from));
    }
    spans
}

/// As `booking` is of `booking_id`, which the host may know though the file does not.
fn is_part_of_an_id(text: &str, found: &Range<usize>) -> bool {
    let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let before = text.as_bytes()[..found.start].iter().rev().take(LONGEST).take_while(is_letter).count();
    let after = text.as_bytes()[found.end..].iter().take(LONGEST).take_while(is_letter).count();
    let word = text[found.start - before..found.end + after].trim_matches('_');
    word.len() > found.len() && word.contains('_') && word.bytes().all(|byte| is_letter(&&byte))
}

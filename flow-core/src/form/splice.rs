//! Changing the text in a box without disturbing the rest of it.

use crate::edit::merge_text;
use crate::text::shared_ends;
use std::ops::Range;

/// The one replacement that turns a text into another. It counts UTF-16 units, as a browser does.
#[derive(Debug, PartialEq)]
pub struct Splice<'t> {
    pub start: u32,
    pub end: u32,
    pub text: &'t str,
}

impl<'t> Splice<'t> {
    /// None if the two are the same.
    pub fn between(old: &str, new: &'t str) -> Option<Self> {
        let units = |end: usize| old[..end].encode_utf16().count() as u32;
        let (replaced, text) = difference(old, new);
        (old != new).then(|| Self { start: units(replaced.start), end: units(replaced.end), text })
    }
}

/// What an input method made of `base`, joined with what the file has come to say while it was composing.
pub fn composed(base: &str, typed: &str, current: &str) -> String {
    if let Some(merged) = (base != current).then(|| merge_text(base, typed, current)).flatten() {
        return merged;
    }
    let (mut first, mut second) = (difference(base, current), difference(base, typed));
    if second.0.start < first.0.start {
        std::mem::swap(&mut first, &mut second);
    }
    let between = base.get(first.0.end..second.0.start).unwrap_or_default();
    [&base[..first.0.start], first.1, between, second.1, &base[first.0.end.max(second.0.end)..]].concat()
}

/// Where a caret that is `caret` UTF-16 units into `old` belongs in `new`. None if its own word has changed.
pub fn carried_caret(old: &str, new: &str, caret: u32) -> Option<u32> {
    // Unicode keeps this one for a program's own use. It is merged in as if it had been typed.
    const MARK: char = '\u{ffff}';
    let mut units = 0;
    let is_before = |letter: &char| {
        units += letter.len_utf16() as u32;
        units <= caret
    };
    let (before, after) = old.split_at(old.chars().take_while(is_before).map(char::len_utf8).sum());
    let merged = merge_text(old, &format!("{before}{MARK}{after}"), new)?;
    Some(merged.split_once(MARK)?.0.encode_utf16().count() as u32)
}

/// The bytes of `old` that differ, and what `new` has in their place.
fn difference<'t>(old: &str, new: &'t str) -> (Range<usize>, &'t str) {
    let (prefix, suffix) = shared_ends(old, new);
    (prefix..old.len() - suffix, &new[prefix..new.len() - suffix])
}

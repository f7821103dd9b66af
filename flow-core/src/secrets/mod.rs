//! Finding passwords and tokens, and masking them in whatever is shown, logged or sent on.
//!
//! A mask has a `*` for each character, so lines and columns stay as they were.

mod entries;
mod names;
mod scan;
mod shapes;

pub(crate) use entries::{Holder, holders};

use crate::edit::Conflict;
use crate::text::spliced;
use crate::tree::At;
use crate::{dialect, syntax};
use names::{Suspicion, Written};
use std::ops::Range;

/// So much of a secret is masked even where a message has cut off its end.
const SHORTEST_PART: usize = 12;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// `text` without the secrets that it gives away by itself: by their shape, or by the name before them.
pub fn mask(text: &str) -> String {
    Secrets::default().mask(text)
}

/// The text of a file without its secrets, whether or not it can be read.
pub fn mask_file(text: &str) -> String {
    match syntax::read(text, &dialect::embedded_names()) {
        Ok((_, tree)) => mask_read(text, tree.root()),
        Err(_) => Secrets::in_text(text).mask(text),
    }
}

/// As `mask_file`, for a text that has just been read into `root`.
pub fn mask_read(text: &str, root: At<'_>) -> String {
    let holders = holders(root);
    let mut ranges = scan::secrets(text);
    ranges.extend(Secrets::held_by(&holders).places(text));
    // Escapes and folded lines spell a secret in some other way, so there the whole value goes.
    for holder in &holders {
        let span = holder.entry.span().value_start as usize..holder.entry.span().end as usize;
        let Some(written) = text.get(span.clone()) else { continue };
        if !holder.secrets().take(8).all(|secret| written.contains(secret)) || holder.ranges.len() > 8 {
            let quotes = usize::from(written.len() > 1 && written.starts_with(QUOTES) && written.ends_with(QUOTES));
            ranges.push(span.start + quotes..span.end - quotes);
        }
    }
    starred(text, ranges)
}

/// `conflict` without the secrets of the file, or any that the refused change would have put in it.
pub fn mask_conflict(root: At<'_>, conflict: Conflict) -> Conflict {
    let secrets = Secrets::of(root);
    let suspicion = root.tree().get(conflict.key).and_then(|entry| Suspicion::of(entries::name_of(entry)));
    let mask = |text: String| {
        let named = suspicion.and_then(|suspicion| suspicion.secret_in(&text, Written::AsData));
        secrets.mask(&starred(&text, named.into_iter().collect()))
    };
    Conflict { mine: conflict.mine.map(mask), theirs: conflict.theirs.map(mask), ..conflict }
}

/// The secrets of one file, to mask them also where they stand alone, as in a message that quotes a value.
#[derive(Clone, Default)]
pub struct Secrets {
    /// In order, to be searched by halves.
    values: Vec<String>,
}

impl Secrets {
    /// Those at or below an entry, which is usually a document's root.
    pub fn of(root: At<'_>) -> Self {
        Self::held_by(&holders(root))
    }

    /// Those in the text of a file that cannot be read.
    pub(crate) fn in_text(text: &str) -> Self {
        Self::new(scan::secrets(text).into_iter().map(|range| &text[range]))
    }

    fn held_by(holders: &[Holder<'_>]) -> Self {
        Self::new(holders.iter().flat_map(Holder::secrets))
    }

    fn new<'s>(values: impl Iterator<Item = &'s str>) -> Self {
        Self { values: values.map(String::from).collect::<std::collections::BTreeSet<_>>().into_iter().collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn occur_in(&self, text: &str) -> bool {
        !self.places(text).is_empty()
    }

    /// As the function `mask`, and without these secrets.
    pub fn mask(&self, text: &str) -> String {
        starred(text, [scan::secrets(text), self.places(text)].concat())
    }

    /// Without these secrets, but with whatever else looks like one.
    pub fn mask_own(&self, text: &str) -> String {
        starred(text, self.places(text))
    }

    fn places(&self, text: &str) -> Vec<Range<usize>> {
        let (mut places, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next().filter(|_| !self.is_empty()) {
            let length = self.length_at(&text[start..]);
            places.extend(length.map(|length| start..start + length));
            start += length.unwrap_or(first.len_utf8());
        }
        places
    }

    /// How much of a secret `text` starts with.
    fn length_at(&self, text: &str) -> Option<usize> {
        let next = self.values.partition_point(|value| value.as_str() <= text);
        let shared = |value: &String| {
            let length = text.floor_char_boundary(value.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count());
            let is_cut = length >= SHORTEST_PART || length >= 4 && text[length..].starts_with('…');
            (length > 0 && (length == value.len() || is_cut)).then_some(length)
        };
        // A secret that starts a longer one may sort a few places before the text.
        self.values[next.saturating_sub(4)..self.values.len().min(next + 1)].iter().filter_map(shared).max()
    }
}

/// In order, with those that overlap joined.
fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, last| {
        let overlaps = next.start <= last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    ranges
}

fn starred(text: &str, ranges: Vec<Range<usize>>) -> String {
    let stars = |secret: &str| secret.chars().map(|c| if c.is_whitespace() { c } else { '*' }).collect::<String>();
    spliced(text, merged(ranges).into_iter().map(|range| (range.clone(), stars(&text[range]))))
}

/// Whether a value of that name may well be a secret, whatever it looks like.
pub(crate) fn is_secret_name(name: &str) -> bool {
    names::Suspicion::of(name).is_some()
}

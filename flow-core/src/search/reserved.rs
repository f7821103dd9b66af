//! The parts of a passage that name something, and so are not wording.

use super::Passage;
use std::ops::Range;

/// In order, and none overlapping another.
pub(super) struct Reserved(Vec<Range<usize>>);

impl Reserved {
    pub fn in_passage(passage: Passage<'_>) -> Self {
        let (text, mut spans, mut from) = (passage.text, Vec::new(), 0);
        while let Some(start) = text[from..].find('{').map(|offset| from + offset) {
            let length = placeholder_length(&text[start..]);
            from = start + length.unwrap_or(1);
            spans.extend(length.map(|_| start..from));
        }
        Self(spans)
    }

    /// Whether replacing `range` would change one of them. Someone who typed all of a placeholder means it.
    pub fn is_cut_by(&self, range: &Range<usize>) -> bool {
        let first = self.0.partition_point(|span| span.end <= range.start);
        let mut touched = self.0[first..].iter().take_while(|span| span.start < range.end);
        touched.any(|span| span.start < range.start || span.end > range.end)
    }
}

fn placeholder_length(text: &str) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(400)];
    match text.as_bytes().get(1)? {
        b'{' => Some(text.find("}}")? + 2),
        b'%' => Some(text.find("%}")? + 2),
        _ => text.find('}').filter(|end| !text[..*end].contains([' ', '\n', '"'])).map(|end| end + 1),
    }
}

//! Working with the bytes of a text.

use std::ops::Range;

/// `text` with each range replaced. The ranges are in order, and one that overlaps an earlier one is left out.
pub fn spliced<S: AsRef<str>>(text: &str, changes: impl IntoIterator<Item = (Range<usize>, S)>) -> String {
    let (mut result, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in changes {
        if let Some(between) = text.get(copied..range.start) {
            result.extend([between, new.as_ref()]);
            copied = range.end;
        }
    }
    result + &text[copied..]
}

/// The lengths of the start and of the end that two texts share. They do not overlap.
pub fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(pairs: impl Iterator<Item = (char, char)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(same, _)| same.len_utf8()).sum()
    }
    let head = shared(old.chars().zip(new.chars()));
    (head, shared(old[head..].chars().rev().zip(new[head..].chars().rev())))
}

/// What follows `start`, whatever the case of its ASCII letters.
pub fn after<'t>(text: &'t str, start: &str) -> Option<&'t str> {
    text.split_at_checked(start.len()).filter(|(head, _)| head.eq_ignore_ascii_case(start)).map(|(_, rest)| rest)
}

/// What comes before `ending`, whatever the case of its ASCII letters.
pub fn before<'t>(text: &'t str, ending: &str) -> Option<&'t str> {
    let (rest, end) = text.split_at_checked(text.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

/// What follows the white space that `text` starts with, if it has any.
pub fn after_space(text: &str) -> Option<&str> {
    text.starts_with(char::is_whitespace).then(|| text.trim_start())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splicing_inserts_replaces_and_skips_an_overlap() {
        assert_eq!(spliced("añb c", [(0..0, ">"), (1..4, "-"), (3..5, "lost"), (5..6, "")]), ">a- ");
    }

    #[test]
    fn ends_match_in_any_case_and_never_inside_a_character() {
        assert_eq!([after("Not é", "NOT"), before("é.JSON", ".json")], [Some(" é"), Some("é")]);
        assert_eq!([after("é", "e"), before("é", "e"), before("", "e")], [None; 3]);
    }
}

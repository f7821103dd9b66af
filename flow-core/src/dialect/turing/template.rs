//! The `{{name}}` placeholders of a text.

use std::ops::Range;

/// The bytes between each pair of double braces.
pub fn placeholders(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("}}").filter_map(|(close, _)| {
        let brace = text[..close].rfind(['{', '}'])?;
        text[..=brace].ends_with("{{").then_some(brace + 1..close)
    })
}

/// The name in `text`, if that is one placeholder and nothing else.
pub fn sole_placeholder(text: &str) -> Option<&str> {
    let name = text.trim().strip_prefix("{{")?.strip_suffix("}}")?.trim();
    (!name.is_empty() && !name.contains(['{', '}'])).then_some(name)
}

/// `text` with each range replaced. The ranges are in order, and one that overlaps an earlier one is left out.
pub fn spliced<'n>(text: &str, changes: impl IntoIterator<Item = (Range<usize>, &'n str)>) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for (range, new) in changes {
        if range.start >= done {
            result.extend([&text[done..range.start], new]);
            done = range.end;
        }
    }
    result + &text[done..]
}

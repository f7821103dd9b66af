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

/// `text` as the engine fills it in, in one pass. None once it is longer than `most` bytes.
pub fn filled_in<'v>(text: &str, most: usize, value_of: impl Fn(&str) -> &'v str) -> Option<String> {
    let mut result = String::new();
    let mut pieces = text.split_inclusive('}').peekable();
    while let Some(piece) = pieces.next() {
        // Unlike a reader, the engine opens a placeholder at the first pair of braces, even of three.
        let parts = piece.strip_suffix('}').and_then(|piece| piece.split_once("{{"));
        match parts.filter(|(_, name)| !name.trim_ascii().is_empty() && pieces.next_if_eq(&"}").is_some()) {
            Some((before, name)) => result.extend([before, value_of(name.trim_ascii())]),
            None => result.push_str(piece),
        }
        if result.len() > most {
            return None;
        }
    }
    Some(result)
}

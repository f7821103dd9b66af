//! Text as Java treats it, where that differs from Rust.

/// `String.trim`, which takes control characters and leaves wide spaces.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|letter| letter <= ' ')
}

/// `String.strip`, which leaves the spaces that do not break.
pub fn strip(text: &str) -> &str {
    text.trim_matches(|letter: char| match letter {
        '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}' => false,
        _ => letter.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&letter),
    })
}

pub fn is_blank(text: &str) -> bool {
    strip(text).is_empty()
}

pub fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

pub fn equals_ignoring_case(one: &str, other: &str) -> bool {
    caseless(one).eq(caseless(other))
}

/// The same letters for all texts that are equal ignoring case.
pub fn caseless(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}

pub fn hash_code(text: &str) -> i32 {
    text.encode_utf16().fold(0, |hash: i32, unit| hash.wrapping_mul(31).wrapping_add(unit.into()))
}

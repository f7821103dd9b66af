//! Making the names that users give safe to store, show and save under.

use flow_core::syntax::Syntax;

const MAX_NAME_CHARS: usize = 200;
const MAX_FILENAME_BYTES: usize = 200;

/// Control characters, and those that reorder text so that one extension looks like another.
fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn one_line(given: &str) -> String {
    let words: Vec<&str> = given.split(|c: char| is_hidden(c) || c.is_ascii_whitespace()).collect();
    let words: Vec<&str> = words.into_iter().filter(|word| !word.trim().is_empty()).collect();
    words.join(" ")
}

/// A flow's name on one line, unless nothing is left of it.
pub fn flow_name(given: &str) -> Option<String> {
    let line = one_line(given);
    (!line.is_empty()).then(|| line.chars().take(MAX_NAME_CHARS).collect())
}

/// The last part of `given`, as a name that any system saves as a file of that syntax, or as plain text.
pub fn filename(given: &str, syntax: Syntax) -> String {
    let last = given.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain: String = last.replace(is_hidden, "").replace(['<', '>', ':', '"', '|', '?', '*'], "-");
    let (stem, extension) = syntax.name_parts(plain.trim_end());
    let stem = stem[..stem.floor_char_boundary(MAX_FILENAME_BYTES)].trim_matches(['.', '-', ' ']);
    format!("{}.{extension}", if stem.is_empty() { "flow" } else { stem })
}

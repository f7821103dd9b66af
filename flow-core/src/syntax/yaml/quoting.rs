//! How to spell a scalar so that YAML 1.1 and 1.2 both read it back the same.

use super::typing::resolve;
use crate::tree::{Name, Value};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Quotes {
    #[default]
    IfNeeded,
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    Block,
    Brackets,
}

impl Quotes {
    pub fn of(spelling: &str) -> Self {
        match spelling.as_bytes().first() {
            Some(b'\'') => Self::Single,
            Some(b'"') => Self::Double,
            _ => Self::IfNeeded,
        }
    }
}

/// Readers refuse these, or take them for line breaks.
fn needs_escape(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether it can be written without double quotes, given enough lines.
pub fn is_printable(text: &str) -> bool {
    !text.chars().any(|c| needs_escape(c) && c != '\n' && c != '\t')
}

pub fn suits_lines(text: &str) -> bool {
    is_printable(text) && !text.trim_ascii().is_empty()
}

/// Whether any version of YAML takes it for something other than text.
pub fn looks_typed(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let is_numeric = unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.')
        && (unsigned.starts_with("0o") || unsigned.replace('_', "").parse::<f64>().is_ok());
    is_numeric || matches!(text, "y" | "Y" | "n" | "N") || resolve(text).is_some()
}

fn can_be_plain(text: &str, context: Context) -> bool {
    !(looks_typed(text)
        || text.starts_with(|c: char| "-?:,[]{}#&*!|>'\"%@`<=".contains(c) || c.is_whitespace())
        || text.ends_with(|c: char| c == ':' || c.is_whitespace())
        || ["...", "//", "/*"].iter().any(|opening| text.starts_with(opening))
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(needs_escape)
        || context == Context::Brackets && text.contains([',', '[', ']', '{', '}', '?', ':']))
}

/// Writes the inside of a double-quoted scalar.
pub fn escape(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if needs_escape(c) => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
}

/// On one line.
pub fn spell_text(text: &str, quotes: Quotes, context: Context) -> Cow<'_, str> {
    match quotes {
        Quotes::IfNeeded if can_be_plain(text, context) => text.into(),
        Quotes::Single if !text.contains(needs_escape) => format!("'{}'", text.replace('\'', "''")).into(),
        _ => {
            let mut out = String::from('"');
            escape(&mut out, text);
            (out + "\"").into()
        }
    }
}

pub fn spell_name(name: &Name, quotes: Quotes, context: Context) -> Cow<'_, str> {
    match name {
        Name::Text(text) => spell_text(text, quotes, context),
        Name::NotText { written } => written.as_str().into(),
    }
}

/// A scalar, or a container without entries.
pub fn spell(value: &Value, quotes: Quotes, context: Context) -> Cow<'_, str> {
    match value {
        Value::Text(text) => spell_text(text, quotes, context),
        // PyYAML reads `1e3` as text.
        Value::Number(digits) if resolve(digits).is_none() => format!("!!float {digits}").into(),
        Value::List => "[]".into(),
        Value::Map => "{}".into(),
        other => other.as_shown().unwrap_or("null").into(),
    }
}

/// The sign after `|` that gives `text` its final line breaks.
pub fn chomping(text: &str) -> &'static str {
    match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.ends_with('\n') => "+",
        Some(_) => "",
    }
}

/// Whether a reader could not tell the indentation from the first line.
pub fn needs_indentation_sign(text: &str) -> bool {
    text.trim_start_matches('\n').starts_with([' ', '\t'])
}

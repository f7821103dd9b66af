//! How Python prints values, writes JSON and reads numbers.

use super::refusal;
use crate::limits::{MAX_DEPTH, MAX_VALUE_BYTES};
use crate::run::Json;
use minijinja::value::{Serde, ValueKind};
use minijinja::{Error, Value};

pub use crate::dialect::python::{float_text, is_true};

pub fn value(json: &Json) -> Value {
    Value::from(Serde(json))
}

pub(super) fn too_long() -> Error {
    refusal(format!("its text would be past the limit of {} kB", MAX_VALUE_BYTES >> 10))
}

/// `str(value)`.
pub fn text(value: &Value) -> Result<String, Error> {
    let mut out = String::new();
    match value.as_str() {
        Some(text) => out.push_str(text),
        None if value.is_undefined() => {}
        None => write_repr(value, 0, &mut out)?,
    }
    Ok(out)
}

fn write_repr(value: &Value, depth: u8, out: &mut String) -> Result<(), Error> {
    if depth > MAX_DEPTH || out.len() > MAX_VALUE_BYTES {
        return Err(too_long());
    }
    let (open, close) = match (value.kind(), value.len()) {
        (ValueKind::Map, _) => ("{", "}"),
        (_, Some(1)) if value.is_tuple() => ("(", ",)"),
        _ if value.is_tuple() => ("(", ")"),
        (ValueKind::Seq | ValueKind::Iterable, Some(_)) => ("[", "]"),
        (kind, _) => {
            out.push_str(&match kind {
                ValueKind::Undefined => "Undefined".into(),
                ValueKind::String => format!("{value:?}"),
                ValueKind::Number if !value.is_integer() => float_text(f64::try_from(value.clone())?),
                _ => value.to_string(),
            });
            return Ok(());
        }
    };
    out.push_str(open);
    for (index, item) in value.try_iter()?.enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        write_repr(&item, depth + 1, out)?;
        if value.kind() == ValueKind::Map {
            out.push_str(": ");
            write_repr(&value.get_item(&item)?, depth + 1, out)?;
        }
    }
    out.push_str(close);
    Ok(())
}

/// The text with ASCII digits, and without the spaces around it and the underscores between its digits.
fn numeral(text: &str) -> Option<String> {
    let ascii = |letter: char| match letter as u32 {
        code @ (0x660..=0x669 | 0x6f0..=0x6f9 | 0xe50..=0xe59 | 0xff10..=0xff19) => char::from_digit(code % 16, 10),
        code @ 0x966..=0xdef => char::from_digit((code % 0x80).checked_sub(0x66)?, 10),
        _ => letter.is_ascii().then_some(letter),
    };
    let text: String = text.trim().chars().map(ascii).collect::<Option<_>>()?;
    let is_digit = |letter: char| letter.is_ascii_digit();
    let is_inside = |(at, _): (usize, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(is_inside).then(|| text.replace('_', ""))
}

/// `str(int(text))`, which may be of any length.
pub fn integer(text: &str) -> Option<String> {
    let numeral = numeral(text)?;
    let digits = numeral.strip_prefix(['+', '-']).unwrap_or(&numeral);
    let is_whole = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_whole.then(|| match digits.trim_start_matches('0') {
        "" => "0".into(),
        digits if numeral.starts_with('-') => format!("-{digits}"),
        digits => digits.into(),
    })
}

/// `float(text)`.
pub fn float(text: &str) -> Option<f64> {
    numeral(text)?.parse().ok()
}

/// The ways in which `json.dumps` is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Dump {
    /// With spaces, and ASCII only.
    Plain,
    /// As a request's body: no spaces, and any script.
    Compact,
    /// As `tojson`: plain, with sorted keys and nothing that HTML would read, and perhaps so many spaces of indent.
    ForPage(Option<usize>),
}

pub fn dumps(json: &Json, style: Dump) -> String {
    let mut out = String::new();
    style.write(json, 0, &mut out);
    out
}

impl Dump {
    fn write(self, json: &Json, depth: usize, out: &mut String) {
        let (mut parts, brackets): (Vec<(Option<&String>, &Json)>, _) = match json {
            Json::Array(items) => (items.iter().map(|item| (None, item)).collect(), ['[', ']']),
            Json::Object(map) => (map.iter().map(|(name, item)| (Some(name), item)).collect(), ['{', '}']),
            Json::String(text) => return self.write_text(text, out),
            _ => {
                let float = json.as_f64().filter(|_| json.is_f64());
                return out.push_str(&float.map_or_else(|| json.to_string(), float_text));
            }
        };
        if let Self::ForPage(_) = self {
            parts.sort_by_key(|(name, _)| *name);
        }
        let space = if self == Self::Compact { "" } else { " " };
        let gap = |depth: usize, unindented: &str| match self {
            Self::ForPage(Some(indent)) if !parts.is_empty() => format!("\n{}", " ".repeat(indent * depth)),
            _ => unindented.into(),
        };
        out.push(brackets[0]);
        for (index, (name, item)) in parts.iter().enumerate() {
            out.extend([if index > 0 { "," } else { "" }, &gap(depth + 1, if index > 0 { space } else { "" })]);
            if let Some(name) = name {
                self.write_text(name, out);
                out.extend([":", space]);
            }
            self.write(item, depth + 1, out);
        }
        out.push_str(&gap(depth, ""));
        out.push(brackets[1]);
    }

    fn write_text(self, text: &str, out: &mut String) {
        for letter in Json::from(text).to_string().chars() {
            let is_markup = matches!((self, letter), (Self::ForPage(_), '<' | '>' | '&' | '\''));
            if is_markup || (self != Self::Compact && letter > '~') {
                out.extend(letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
            } else {
                out.push(letter);
            }
        }
    }
}

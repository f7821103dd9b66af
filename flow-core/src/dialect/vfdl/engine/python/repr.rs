//! Values as Python writes them.

use crate::dialect::python::float_text;
use crate::run::Json;

/// Python's `str`.
pub fn text(value: &Json) -> String {
    value.as_str().map_or_else(|| repr(value), Into::into)
}

pub fn repr(value: &Json) -> String {
    match value {
        Json::Null => "None".into(),
        Json::Bool(flag) => if *flag { "True" } else { "False" }.into(),
        Json::Number(number) => {
            number.as_f64().filter(|_| number.is_f64()).map_or_else(|| number.to_string(), float_text)
        }
        Json::String(text) => in_quotes(text),
        Json::Array(items) => format!("[{}]", items.iter().map(repr).collect::<Vec<_>>().join(", ")),
        Json::Object(entries) => {
            let entries = entries.iter().map(|(name, value)| format!("{}: {}", in_quotes(name), repr(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

pub fn ascii(value: &Json) -> String {
    repr(value).chars().map(|c| if c.is_ascii() { c.into() } else { escaped(c) }).collect()
}

fn in_quotes(text: &str) -> String {
    let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
    let letter = |c: char| match c {
        '\n' | '\r' | '\t' | '\\' => c.escape_default().to_string(),
        _ if c == quote => format!("\\{c}"),
        // Past a text's first letter, Rust escapes just those that Python takes for unprintable.
        _ if c.is_ascii_graphic() || format!(" {c}").escape_debug().count() == 2 => c.into(),
        _ => escaped(c),
    };
    format!("{quote}{}{quote}", text.chars().map(letter).collect::<String>())
}

fn escaped(c: char) -> String {
    match u32::from(c) {
        code @ ..0x100 => format!("\\x{code:02x}"),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}

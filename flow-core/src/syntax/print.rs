//! New files from plain data.

use super::{Syntax, json, typescript, yaml};
use crate::tree::{At, Name, Span, TreeBuilder, Value};
use serde_json::Value as Json;

/// Prints plain data as a new file: JSON as JavaScript's `JSON.stringify(data, null, 2)` does, block YAML,
/// or a module that exports it.
pub fn print(data: &Json, syntax: Syntax) -> String {
    print_with(data, syntax, |root| match syntax {
        Syntax::Json => json::print(root),
        Syntax::Yaml => yaml::print(root, usize::MAX),
        Syntax::TypeScript => typescript::print(root),
    })
}

/// As YAML in which long wording is block text even if it has only one line, and so needs no quotes or escapes.
pub(crate) fn print_prose(data: &Json) -> String {
    const LONG: usize = 80;
    print_with(data, Syntax::Yaml, |root| yaml::print(root, LONG))
}

fn print_with(data: &Json, syntax: Syntax, print: impl Fn(At<'_>) -> String) -> String {
    let mut out = TreeBuilder::with_capacity(entries_in(data));
    push(&mut out, None, data, syntax);
    out.finish().map(|tree| print(tree.root())).unwrap_or_default() + "\n"
}

fn entries_in(data: &Json) -> usize {
    1 + match data {
        Json::Array(items) => items.iter().map(entries_in).sum(),
        Json::Object(entries) => entries.values().map(entries_in).sum(),
        _ => 0,
    }
}

fn push(out: &mut TreeBuilder, name: Option<&str>, data: &Json, syntax: Syntax) {
    let value = match data.as_f64().filter(|_| data.is_f64()) {
        Some(number) => Value::Number(spell(number, syntax).into()),
        None => Value::of(data),
    };
    let opens = value.is_container();
    out.push_at_any_depth(name.map(Name::from), value, Span::default());
    data.as_array().into_iter().flatten().for_each(|item| push(out, None, item, syntax));
    data.as_object().into_iter().flatten().for_each(|(name, entry)| push(out, Some(name), entry, syntax));
    if opens {
        out.close(0);
    }
}

pub(super) fn spell(number: f64, syntax: Syntax) -> String {
    let digits = match number.abs() {
        0.0 => "0".into(),
        1e-6..1e21 => number.to_string(),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        _ => format!("{number:e}"),
    };
    // PyYAML takes a number for a float only if it has a point.
    match digits.split_once('e') {
        _ if syntax != Syntax::Yaml || digits.contains('.') => digits,
        Some((whole, power)) => format!("{whole}.0e{power}"),
        None => digits + ".0",
    }
}

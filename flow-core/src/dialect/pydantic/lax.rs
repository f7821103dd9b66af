//! What Python and Pydantic's lax mode make of a value.

use crate::tree::{At, Value};
use rustc_hash::FxHashSet;

/// Python's truth of a value.
pub fn is_truthy(at: At<'_>) -> bool {
    match at.value() {
        Value::Null => false,
        Value::Bool(value) => *value,
        Value::Number(_) => at.as_f64() != Some(0.0),
        Value::Text(text) | Value::Timestamp(text) => !text.is_empty(),
        Value::List | Value::Map | Value::EmbeddedMap => at.first_child().is_some(),
    }
}

/// What a bool field makes of a value, if it takes it.
pub fn lax_bool(at: At<'_>) -> Option<bool> {
    bool_of(at.value())
}

/// As `lax_bool`, for a value that is in no tree.
pub fn bool_of(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(value) => Some(*value),
        Value::Number(digits) => digits.parse::<f64>().ok().filter(|it| [0.0, 1.0].contains(it)).map(|it| it == 1.0),
        Value::Text(text) => {
            let is_among = |words: [&str; 6]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
            let is_true = is_among(["true", "yes", "on", "t", "y", "1"]);
            (is_true || is_among(["false", "no", "off", "f", "n", "0"])).then_some(is_true)
        }
        _ => None,
    }
}

/// Whether the bool field `name` is on.
pub fn is_on(owner: At<'_>, name: &str) -> bool {
    owner.get(name).and_then(lax_bool) == Some(true)
}

pub(super) fn is_lax_integer(at: At<'_>) -> bool {
    match at.value() {
        Value::Bool(_) => true,
        Value::Number(_) => at.as_f64().is_some_and(|number| number.fract() == 0.0),
        Value::Text(text) => {
            let text = text.trim();
            let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, "0"));
            whole.split('_').all(|run| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_digit()))
                && !fraction.is_empty()
                && fraction.bytes().all(|byte| byte == b'0')
        }
        _ => false,
    }
}

/// What an int field makes of a value, if it takes it.
pub fn lax_integer(at: At<'_>) -> Option<i64> {
    let written = || at.as_str()?.trim().replace('_', "").parse::<f64>().ok();
    let number = at.as_bool().map(f64::from).or_else(|| at.as_f64()).or_else(written);
    number.filter(|_| is_lax_integer(at)).map(|number| number as i64)
}

/// The entries of a map that reach Python, in order: of repeated names, only the last.
pub fn loaded_entries<'t>(map: impl Into<Option<At<'t>>>) -> Vec<At<'t>> {
    let mut entries: Vec<At<'_>> = map.into().into_iter().flat_map(At::entries).collect();
    if entries.len() > 1 {
        let mut seen = FxHashSet::default();
        entries.reverse();
        entries.retain(|entry| seen.insert(entry.full_name()));
        entries.reverse();
    }
    entries
}

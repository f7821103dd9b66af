//! Values as a designer types and reads them.

use crate::run::{Input, InputKind, Json, Variables};
use crate::secrets::Secrets;

/// JSON if it is that, and otherwise text.
pub fn read(typed: &str) -> Json {
    serde_json::from_str(typed).unwrap_or_else(|_| typed.into())
}

/// What `read` reads back.
pub fn written(value: &Json) -> String {
    match value {
        Json::String(text) if !text.is_empty() && read(text) == *value => text.clone(),
        other => other.to_string(),
    }
}

/// What an input holds at first.
pub fn first_text(input: &Input) -> String {
    match &input.value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The values of `inputs`, given what each holds. An empty one is left out.
pub fn entered(inputs: &[Input], texts: &[String]) -> Result<Variables, String> {
    let mut values = Variables::new();
    for (input, text) in inputs.iter().zip(texts) {
        let value = match (&input.kind, serde_json::from_str::<Json>(text)) {
            (InputKind::Flag, _) if text.is_empty() && input.is_required => false.into(),
            _ if text.is_empty() => continue,
            (InputKind::Number, Ok(number @ Json::Number(_))) => number,
            (InputKind::Number, _) => return Err(format!("`{}` must be a number.", input.label)),
            (InputKind::Flag | InputKind::Data, Ok(value)) => value,
            (InputKind::Flag | InputKind::Data, Err(error)) => {
                return Err(format!("`{}` must be JSON, such as [\"a\", \"b\"]: {error}.", input.label));
            }
            _ => text.as_str().into(),
        };
        values.insert(input.name.clone(), value);
    }
    Ok(values)
}

/// The body of a mock. What begins as JSON must be JSON, since a slip would otherwise turn it into text.
pub fn body(typed: &str) -> Result<Json, String> {
    match typed.trim_start().chars().next() {
        None => Ok(Json::Null),
        Some('{' | '[') => serde_json::from_str(typed).map_err(|error| format!("This is not JSON yet: {error}.")),
        Some(_) => Ok(read(typed)),
    }
}

/// What `body` reads back.
pub fn body_text(body: &Json) -> String {
    match body {
        Json::Null => String::new(),
        Json::String(text) if self::body(text).as_ref() == Ok(body) => text.clone(),
        other => format!("{other:#}"),
    }
}

/// A name can give away that its value is a secret.
pub(crate) fn masked(secrets: &Secrets, name: &str, value: &Json) -> String {
    let masked = secrets.mask(&format!("{name}: {}", written(value)));
    masked.chars().skip(name.chars().count() + 2).collect()
}

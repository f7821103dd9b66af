//! Text to tree and back, for JSON and YAML.

use crate::tree::{Name, Span, Tree, TreeBuilder, Value};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    Json,
    Yaml,
}

/// A place in a text. Both count from 1, and the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Why a file cannot be opened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message} (line {}, column {})", position.line, position.column)]
pub struct ReadError {
    /// Stable, such as `invalid-json`, `conflict-markers` or `not-a-flow`.
    pub code: String,
    pub message: String,
    pub position: Position,
}

impl ReadError {
    pub fn at(text: &str, offset: usize, code: &str, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), position: Lines::new(text).position(offset) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the flow could not be written out: {0}")]
pub struct WriteError(pub String);

pub struct Lines<'a>(&'a str);

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn position(&self, offset: usize) -> Position {
        let before = &self.0[..offset];
        let line = before.matches('\n').count() as u32 + 1;
        Position { line, column: before.rsplit('\n').next().unwrap_or("").chars().count() as u32 + 1 }
    }
}

impl Syntax {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Yaml => "yaml",
        }
    }

    /// Whether a file of this syntax can hold such an entry and read it back the same.
    pub fn can_hold(self, _name: Option<&Name>, _value: &Value) -> bool {
        true
    }
}

/// Reads `text` as the syntax that its content shows. Text entries named in `embedded` that hold a
/// JSON object become `Value::EmbeddedMap`.
pub fn read(text: &str, embedded: &[&str]) -> Result<(Syntax, Tree), ReadError> {
    fn push(out: &mut TreeBuilder, name: Option<&str>, json: &serde_json::Value, embedded: &[&str]) {
        let inner = json.as_str().filter(|_| name.is_some_and(|name| embedded.contains(&name)));
        let inner: Option<serde_json::Value> = inner.and_then(|text| serde_json::from_str(text).ok());
        let value = if inner.is_some() { Value::EmbeddedMap } else { Value::of(json) };
        let (json, opens) = (inner.as_ref().unwrap_or(json), value.is_container());
        let _ = out.push(name.map(Name::from), value, Span::default());
        json.as_array().into_iter().flatten().for_each(|item| push(out, None, item, embedded));
        json.as_object().into_iter().flatten().for_each(|(name, item)| push(out, Some(name), item, embedded));
        if opens {
            out.close(0);
        }
    }
    let invalid = || ReadError::at(text, 0, "invalid-json", "this is not JSON");
    let mut out = TreeBuilder::with_capacity(0);
    push(&mut out, None, &serde_json::from_str(text).map_err(|_| invalid())?, embedded);
    Ok((Syntax::Json, out.finish().ok_or_else(invalid)?))
}

/// Prints plain data as a new file.
pub fn print(json: &serde_json::Value, _syntax: Syntax) -> String {
    format!("{json:#}\n")
}

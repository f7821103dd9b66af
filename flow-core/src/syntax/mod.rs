//! Text to tree and back, for JSON, YAML and TypeScript.

mod brackets;
mod census;
mod changes;
mod conflict;
mod json;
mod lines;
mod model;
mod pairing;
mod print;
mod rewrite;
mod typescript;
mod yaml;

pub use census::{admit, count};
pub use lines::Lines;
pub use print::print;
pub(crate) use print::print_prose;
pub(crate) use rewrite::rewrite;
pub use typescript::PACKAGE as MODULE_PACKAGE;
pub(crate) use typescript::enclose as enclose_module;
pub(crate) use yaml::last_of_each;

use crate::check::reading;
use crate::filenames::{DATA_ENDINGS, MODULE_ENDINGS};
use crate::limits::Excess;
use crate::tree::{At, Name, Span, Tree, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Syntax {
    Json,
    Yaml,
    /// Or JavaScript: a module whose flow is written as literals.
    #[serde(rename = "typescript", alias = "ts")]
    TypeScript,
}

/// A place in a text. Both count from 1, and the column in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
        let message = crate::secrets::Secrets::in_text(text).mask(&message.into());
        Self { code: code.into(), message, position: Lines::position_in(text, offset) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the flow could not be written out: {0}")]
pub struct WriteError(pub String);

/// A `ReadError` that knows only its offset, which is cheap to make and to throw away.
#[derive(Debug)]
struct Fault {
    offset: usize,
    code: &'static str,
    message: String,
}

impl Fault {
    const TOO_DEEP: &str = reading::TOO_DEEP.code;

    fn new(offset: usize, code: &'static str, message: impl Into<String>) -> Self {
        Self { offset, code, message: message.into() }
    }

    fn too_deep(offset: usize) -> Self {
        Self::new(offset, Self::TOO_DEEP, Excess::Depth.clause())
    }

    fn empty() -> Self {
        Self::new(0, reading::EMPTY_FILE.code, "this file is empty")
    }
}

impl Syntax {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::TypeScript => "ts",
        }
    }

    /// The stem of `name`, and its ending if a file of this syntax may have that, or else the usual one.
    pub fn name_parts(self, name: &str) -> (&str, &str) {
        let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
        let is_among = |known: &[&str]| known.iter().any(|known| known.eq_ignore_ascii_case(ending));
        match (self, is_among(&MODULE_ENDINGS)) {
            _ if is_among(&["txt"]) => (stem, ending),
            (Self::TypeScript, true) => (stem, ending),
            (Self::TypeScript, false) => (name, "flow.ts"),
            // It is only the data that the module computes.
            (_, true) => (stem, self.extension()),
            _ if is_among(&DATA_ENDINGS) => (stem, ending),
            _ => (name, self.extension()),
        }
    }

    /// Whether a file of this syntax can hold such an entry and read it back the same.
    pub fn can_hold(self, name: Option<&Name>, value: &Value) -> bool {
        let embeds = || name.is_some_and(|name| crate::dialect::embedded_names().contains(&name.as_str()));
        let name_fits = match name {
            Some(Name::NotText { written }) => self == Self::Yaml && yaml::is_other_than_text(written),
            Some(Name::Text(_)) | None => true,
        };
        name_fits
            && match value {
                Value::Number(digits) => json::is_number(digits) || self == Self::Yaml && yaml::is_endless(digits),
                Value::Timestamp(written) => self == Self::Yaml && yaml::is_timestamp(written),
                Value::Text(text) => !(json::opens_map(text) && embeds() && json::is_valid(text)),
                Value::EmbeddedMap => embeds(),
                Value::Null | Value::Bool(_) | Value::List | Value::Map => true,
            }
    }
}

/// A file as it was saved, which must be UTF-8.
pub fn text_of(bytes: &[u8]) -> Result<&str, ReadError> {
    if bytes.len() > crate::limits::MAX_FILE_BYTES {
        return Err(Excess::Bytes.at("", 0));
    }
    str::from_utf8(bytes).map_err(|error| {
        if matches!(bytes, [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [0, ..] | [_, 0, ..]) {
            return ReadError::at("", 0, reading::NOT_UTF8.code, UTF16);
        }
        let good = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        ReadError::at(
            &good,
            good.len(),
            reading::NOT_UTF8.code,
            "this file is not UTF-8 text; save it as UTF-8 and try again",
        )
    })
}

/// Reads `text` as the syntax that its content shows. Text entries named in `embedded` that hold a
/// JSON object become `Value::EmbeddedMap`.
pub fn read(text: &str, embedded: &[&str]) -> Result<(Syntax, Tree), ReadError> {
    admit(text)?;
    read_to_rewrite(text, embedded).map(|(parsed, tree)| (parsed.syntax(), tree))
}

/// What `rewrite` needs to know of a text. YAML is slow to parse, so its outline is kept.
#[derive(Clone)]
pub(crate) enum Parsed {
    Json,
    Yaml(Arc<yaml::Outline>),
    TypeScript(Arc<typescript::Outline>),
}

impl Parsed {
    pub fn syntax(&self) -> Syntax {
        match self {
            Self::Json => Syntax::Json,
            Self::Yaml(_) => Syntax::Yaml,
            Self::TypeScript(_) => Syntax::TypeScript,
        }
    }

    /// The tree of the text that it was read from.
    pub fn tree(&self, text: &str, embedded: &[&str]) -> Option<Tree> {
        match self {
            Self::Json => json::read(text, embedded).ok(),
            Self::Yaml(outline) => outline.expand(embedded).ok(),
            Self::TypeScript(_) => typescript::read(text, embedded).ok().map(|(_, tree)| tree),
        }
    }
}

pub(crate) fn read_to_rewrite(text: &str, embedded: &[&str]) -> Result<(Parsed, Tree), ReadError> {
    parse(text, embedded).map_err(|fault| ReadError::at(text, fault.offset, fault.code, fault.message))
}

/// How `text` writes the bare scalar that was read from it, unless the entry has been changed since.
pub(crate) fn spelling<'t>(text: &'t str, at: At<'_>) -> Option<&'t str> {
    let written = text.get(at.span().value_start as usize..at.span().end as usize)?;
    let is_current = || {
        let read = read(&format!("- {written}"), &[]);
        read.is_ok_and(|(_, tree)| tree.root().first_child().is_some_and(|item| item.value() == at.value()))
    };
    (at.as_shown() == Some(written) || !written.starts_with(['&', '!']) && is_current()).then_some(written)
}

fn parse(text: &str, embedded: &[&str]) -> Result<(Parsed, Tree), Fault> {
    let content = text[bom_length(text)..].trim_ascii_start();
    let as_yaml = || {
        let outline = yaml::outline(text)?;
        let tree = outline.expand(embedded)?;
        Ok((Parsed::Yaml(Arc::new(outline)), tree))
    };
    if text.bytes().take(2).any(|byte| byte == 0) {
        return Err(Fault::new(0, reading::NOT_UTF8.code, UTF16));
    }
    if content.is_empty() {
        return Err(Fault::empty());
    }
    if content.starts_with("```") {
        let message = "this starts with a Markdown code fence; delete the first and last lines, which have the ```";
        return Err(Fault::new(text.len() - content.len(), reading::CODE_FENCE.code, message));
    }
    if typescript::is_module(text) {
        return typescript::read(text, embedded).map(|(outline, tree)| (Parsed::TypeScript(Arc::new(outline)), tree));
    }
    if !opens_like_json(content) {
        conflict::refuse_markers(text)?;
        return as_yaml().map_err(|fault: Fault| match fault.code {
            yaml::INVALID if is_prose(content) => Fault::new(
                fault.offset,
                reading::NOT_A_FLOW.code,
                "this is plain text, but a flow file is JSON, YAML or TypeScript",
            ),
            _ => fault,
        });
    }
    let fault = match json::read(text, embedded) {
        Ok(tree) => return Ok((Parsed::Json, tree)),
        Err(fault) => fault,
    };
    conflict::refuse_markers(text)?;
    if is_meant_as_json(content) {
        return Err(fault);
    }
    as_yaml().map_err(|other: Fault| if other.code == yaml::INVALID { fault } else { other })
}

fn opens_like_json(content: &str) -> bool {
    ["{", "[", "//", "/*"].iter().any(|opening| content.starts_with(opening))
}

/// YAML would take most broken JSON, but upstream would not. The first word shows which was meant.
fn is_meant_as_json(content: &str) -> bool {
    let first = content.chars().find(|&c| !"{[]}".contains(c) && !c.is_whitespace());
    opens_like_json(content) && first.is_none_or(|first| "\"/,-".contains(first) || first.is_ascii_digit())
}

/// Whether no line at the margin is an entry such as `states:`.
fn is_prose(content: &str) -> bool {
    let is_word = |name: &str| !name.trim_end().contains(' ');
    !content
        .split(lines::BREAKS)
        .any(|line| line.starts_with('-') || line.split_once(':').is_some_and(|(name, _)| is_word(name)))
}

/// It looks like any other, so a message must name it.
pub const NO_BREAK_SPACE: &str = "this is a no-break space, as from a web page; type an ordinary one in its place";

const UTF16: &str = "this file is saved as UTF-16; save it as UTF-8 and try again";

fn bom_length(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

fn span(start: usize, value_start: usize, end: usize) -> Span {
    Span { start: start as u32, value_start: value_start as u32, end: end as u32 }
}

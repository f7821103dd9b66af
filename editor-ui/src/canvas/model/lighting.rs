//! Picking out nodes and edges by colour.

use flow_core::Key;
use flow_core::check::Severity;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Accent,
    Success,
    Warning,
    Danger,
    /// Where a conversation has been.
    Path,
    /// Where it is.
    Here,
}

impl Tone {
    pub const ALL: [Self; 6] = [Self::Accent, Self::Success, Self::Warning, Self::Danger, Self::Path, Self::Here];

    pub fn of(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Danger,
            Severity::Warning => Self::Warning,
            Severity::Hint => Self::Accent,
        }
    }

    /// Of its colour in the style sheet.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accent => "accent",
            Self::Success => "success",
            Self::Warning => "warning",
            Self::Danger => "danger",
            Self::Path => "path",
            Self::Here => "here",
        }
    }
}

/// Put one in `Session::lighting` to show it. Escape takes it away. A flow with none of its nodes looks as usual.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// For nodes and edges of any flow of the file.
    pub tones: FxHashMap<Key, Tone>,
    pub dims_the_rest: bool,
    /// Says what is lit, above the canvas, unless it is empty.
    pub caption: &'static str,
}

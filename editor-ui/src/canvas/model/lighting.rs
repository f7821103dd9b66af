//! Picking out nodes and edges by colour.

use flow_core::Key;
use flow_core::catalog::Hue;
use flow_core::check::Severity;
use rustc_hash::FxHashMap;
use std::sync::Arc;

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

    /// What a block is filled with when it is tinted.
    pub fn hue(self) -> Hue {
        match self {
            Self::Success => Hue::Green,
            Self::Warning => Hue::Amber,
            Self::Danger => Hue::Red,
            Self::Accent | Self::Path | Self::Here => Hue::Violet,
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

/// A lighting that colours nodes all through and puts a word on each. Escape leaves it alone.
#[derive(Debug, PartialEq)]
pub struct Tints {
    pub lighting: Arc<Lighting>,
    pub stamps: FxHashMap<Key, Stamp>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stamp {
    pub symbol: &'static str,
    pub text: String,
    pub hint: String,
}

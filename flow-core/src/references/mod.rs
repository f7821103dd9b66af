//! The true references in a flow: each place that declares, sets or reads a variable, node, edge, tool or flow.
//!
//! A format's `Grammar` says what each place in a flow holds. Everything else here is the same for all formats.

mod grammar;
mod index;
pub(crate) mod lexer;
mod rename;
mod rewrite;
mod variables;
pub(crate) mod words;
mod writing;

pub(crate) use grammar::trimmed;
pub use grammar::{Evidence, Grammar, Holds, ITEM, Language, Meaning, Site, Token};
pub use index::{Scope, mentions, sharing};
pub use rename::Symbol;
pub(crate) use rename::{declared_at, rename, rename_entry};
pub(crate) use rewrite::write;
pub use rewrite::{Renames, rewrite_within};
pub(crate) use variables::supplied;
pub use variables::{Inferred, Use, Variable, variables};
pub use writing::{Completion, Mark, Suggestion, Vocabulary, language_at};

use crate::tree::Key;
use compact_str::CompactString;
use std::ops::Range;

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Kind {
    Variable,
    Edge,
    /// A tool or an action.
    Tool,
    Node,
    Flow,
}

impl Kind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Variable => "variable",
            Self::Edge => "exit",
            Self::Tool => "tool",
            Self::Node => "node",
            Self::Flow => "flow",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Access {
    Declares,
    /// Declares it with a first value.
    Initialises,
    Sets,
    Reads,
}

impl Access {
    pub fn declares(self) -> bool {
        matches!(self, Self::Declares | Self::Initialises)
    }

    pub fn sets(self) -> bool {
        matches!(self, Self::Initialises | Self::Sets)
    }
}

/// The two texts of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// Its name in its map.
    Name,
    Value,
}

/// One reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Mention {
    pub entry: Key,
    pub part: Part,
    /// The bytes of that part which hold the name.
    pub range: Range<usize>,
    pub name: CompactString,
    pub kind: Kind,
    pub access: Access,
    pub evidence: Evidence,
    pub flow: Key,
    /// The node that it is written in, or whose edge it is written in.
    pub node: Option<Key>,
    /// The edge that it is written in.
    pub edge: Option<Key>,
    /// For `Kind::Edge`, which of the edges with that id is meant.
    pub named_edge: Option<Key>,
}

//! What a dialect tells about how its runtime moves through a flow, and when it sets and reads variables.

use crate::references::{Access, Kind, Mention};
use crate::tree::{At, Key};
use crate::view::{Edge, EdgeStyle};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct Conduct<'a> {
    /// What happens before the first node.
    pub opening: Vec<Act<'a>>,
    /// Whether a conversation can begin here even if other flows run it.
    pub starts_itself: bool,
    /// Whether something waits for its end, so that it cannot be open-ended by design.
    pub must_end: bool,
    /// One for each of the flow's nodes.
    pub nodes: Vec<NodeConduct<'a>>,
    /// One for each of the flow's edges.
    pub edges: Vec<EdgeConduct<'a>>,
    /// The variables that pass to or from what is outside the file, and so need not be both set and read in it.
    pub exchanged: Vec<&'a str>,
}

#[derive(Default)]
pub struct NodeConduct<'a> {
    pub arrival: Vec<Act<'a>>,
    /// The ids of the flows of which it then runs one.
    pub calls: Vec<&'a str>,
    pub may_skip_calls: bool,
    /// What happens when a global exit is taken from here. None if none can be.
    pub interruption: Option<Vec<Act<'a>>>,
    /// Whether it hands back to the interrupted node if a global exit has led here.
    pub goes_back: bool,
}

pub struct EdgeConduct<'a> {
    pub passage: Passage,
    pub acts: Vec<Act<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    Open,
    /// The runtime has it, but something else at its node always wins.
    Shadowed,
    /// The runtime does not even load it.
    Dropped,
}

impl Passage {
    pub fn of(edge: &Edge) -> Self {
        if edge.style == EdgeStyle::Inactive { Self::Shadowed } else { Self::Open }
    }
}

#[derive(Clone, Copy)]
pub enum Act<'a> {
    Read(Read<'a>),
    /// From here on the variable is known to have a value.
    Set(&'a str),
    /// Something outside the file may set or read any variable.
    Unseen,
    Clear(&'a str),
}

#[derive(Clone, Copy)]
pub struct Read<'a> {
    pub mention: &'a Mention,
    pub need: Need,
    /// What happens if it has no value, to follow "so".
    pub outcome: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Always,
    /// It copes with no value, but is pointless if there can never be one.
    Sometimes,
}

/// The reads of variables in each text.
pub struct Reads<'a>(FxHashMap<Key, &'a [Mention]>);

impl<'a> Reads<'a> {
    pub(super) fn among(mentions: impl Iterator<Item = &'a [Mention]>) -> Self {
        let texts = mentions.flat_map(|all| all.chunk_by(|a, b| a.entry == b.entry));
        Self(texts.filter(|text| text.iter().any(is_read)).map(|text| (text[0].entry, text)).collect())
    }

    /// From left to right.
    pub fn of(&self, text: At<'_>) -> impl Iterator<Item = &'a Mention> + use<'a> {
        self.0.get(&text.key()).copied().unwrap_or_default().iter().filter(|mention| is_read(mention))
    }
}

fn is_read(mention: &Mention) -> bool {
    mention.kind == Kind::Variable && mention.access == Access::Reads
}

impl<'a> Act<'a> {
    pub fn read(mention: &'a Mention, need: Need, outcome: &'static str) -> Self {
        Self::Read(Read { mention, need, outcome })
    }
}

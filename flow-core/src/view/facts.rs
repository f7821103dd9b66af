//! What a dialect tells about its flows, nodes and edges.

use super::Wording;
use crate::catalog::NodeKind;
use crate::dialect::Shape;
use crate::edit::Address;
use crate::geometry::Point;
use crate::tree::{At, Key};
use compact_str::CompactString;

#[derive(Clone)]
pub struct FlowFacts {
    /// The entry that holds all of this flow.
    pub key: Key,
    /// What other flows and `?flow=` call it. Empty if it has none.
    pub id: CompactString,
    pub name: String,
    pub shape: &'static dyn Shape,
    pub positions: Positions,
    pub start: Start,
    /// The entries to read with `Shape::node`, in the file's order. None lies inside another.
    pub nodes: Vec<Key>,
    /// The edges that are written outside their nodes, in the file's order.
    pub edges: Vec<EdgeFacts>,
    /// Other places outside nodes that name one, and so follow its renaming.
    pub mentions: Vec<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Positions {
    /// As `position: {x, y}` on each node.
    InFile,
    BesideFile,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    /// A field names the first node.
    Named(Reference),
    /// The first node is so by its kind or place.
    Implied(Option<Key>),
}

/// A place that names a node.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    /// None while the place is absent, null or empty.
    pub id: Option<CompactString>,
    /// The id means something of its own unless a node has it, so it is never an unknown target.
    pub is_reserved: bool,
    holder: Key,
    field: Option<&'static str>,
}

impl Reference {
    /// The field of `holder`, which may be absent.
    pub fn field(holder: At<'_>, field: &'static str) -> Self {
        Self {
            id: holder.get(field).and_then(Self::id_in),
            is_reserved: false,
            holder: holder.key(),
            field: Some(field),
        }
    }

    pub fn value(at: At<'_>) -> Self {
        Self { id: Self::id_in(at), is_reserved: false, holder: at.key(), field: None }
    }

    fn id_in(at: At<'_>) -> Option<CompactString> {
        at.as_shown().filter(|id| !id.is_empty()).map(Into::into)
    }

    pub fn address(&self) -> Address {
        Address::new(self.holder, self.field.as_slice())
    }

    /// The entry to point at in a message: the field, or its holder while it is absent.
    pub fn key(&self, root: At<'_>) -> Key {
        self.address().find(root).map_or(self.holder, At::key)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct NodeFacts {
    /// As in the file. Empty if it has none.
    pub id: CompactString,
    pub identity: Identity,
    pub kind: &'static NodeKind,
    pub title: CompactString,
    /// The first words of what it says or does.
    pub says: Wording,
    /// The variables that it sets.
    pub saves: Vec<CompactString>,
    pub role: Role,
    /// As the file gives it.
    pub position: Option<Point>,
    /// The exits that it has whether or not an edge leaves them.
    pub ports: Vec<Port>,
    /// Whether more exits can be drawn from it.
    pub takes_new_exits: bool,
    /// The edges that are written inside it, in the file's order.
    pub edges: Vec<EdgeFacts>,
}

/// Where a node's id is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Field(&'static str),
    /// It is the name of the node's entry.
    Name,
    /// The card stands for something that is no node of the file.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Step,
    /// No edge may lead into it.
    Entry,
    /// The conversation ends here.
    End,
    /// Its exits can be taken from any node, and no edge may lead into it.
    Anywhere,
}

impl Role {
    pub fn has_input(self) -> bool {
        matches!(self, Self::Step | Self::End)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Port {
    /// Edges with the same handle leave this port. Its meaning is the dialect's own.
    pub handle: CompactString,
    pub label: CompactString,
    pub style: EdgeStyle,
    /// The entry that declares it, such as an option.
    pub declared_by: Option<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct EdgeFacts {
    pub key: Key,
    /// None for an edge that is written inside its node.
    pub source: Option<Reference>,
    pub target: Reference,
    /// None if it is an exit of its own, on no port.
    pub handle: Option<CompactString>,
    /// Replaces the label of its port, unless it is empty.
    pub label: CompactString,
    pub style: EdgeStyle,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum EdgeStyle {
    #[default]
    Normal,
    /// Taken on a failure, a time-out or when nothing else fits.
    Fallback,
    /// In the file, but upstream never takes it.
    Inactive,
}

impl EdgeStyle {
    /// The lengths of a dash and a gap. Empty for a solid line.
    pub fn dashes(self) -> &'static [f64] {
        match self {
            Self::Normal => &[],
            Self::Fallback => &[6.0, 4.0],
            Self::Inactive => &[2.0, 4.0],
        }
    }
}

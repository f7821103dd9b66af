//! The file as a code editor shows it.

use super::Document;
use crate::form::line_breaks;
use crate::syntax::{Lines, Position, Syntax, WriteError};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Without a byte order mark, and with every line break as `\n`.
    pub text: String,
    pub syntax: Syntax,
    /// Every node, then every edge.
    pub spots: Vec<Spot>,
}

/// Where a node or an edge is written.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    pub flow: Key,
    pub key: Key,
    pub start: Position,
    pub end: Position,
}

impl Spot {
    /// A caret in the indentation, or after a comma, is on the lines of a spot though not in it.
    pub fn around(spots: &[Self], caret: Position) -> Option<Self> {
        let on_its_lines = || spots.iter().find(|spot| (spot.start.line..=spot.end.line).contains(&caret.line));
        spots.iter().find(|spot| spot.holds(caret)).or_else(on_its_lines).copied()
    }

    pub fn holds(&self, caret: Position) -> bool {
        (self.start..=self.end).contains(&caret)
    }
}

pub(super) const BOM: &str = "\u{feff}";

pub(super) fn as_listed(text: &str) -> String {
    line_breaks::normalise(text.strip_prefix(BOM).unwrap_or(text))
}

impl Document {
    pub fn listing(&self) -> Result<Listing, WriteError> {
        let (text, tree) = self.written()?;
        let lines = Lines::new(&text);
        let spot = |(flow, key): (Key, Key)| {
            let span = tree.get(key)?.span();
            let end = text.get(..span.end as usize)?.trim_end().len();
            Some(Spot { flow, key, start: lines.position(span.start as usize), end: lines.position(end) })
        };
        let flows = || self.view.flows().iter();
        let nodes = flows().flat_map(|flow| flow.nodes().iter().map(|node| (flow.key, node.key)));
        let edges = flows().flat_map(|flow| flow.edges().iter().map(|edge| (flow.key, edge.key)));
        let spots = nodes.chain(edges).filter_map(spot).collect();
        Ok(Listing { text: as_listed(&text), syntax: self.syntax(), spots })
    }
}

//! A node's exits, as rows that can be wired without a pointer.

use super::Offer;
use super::members::tidy_name;
use crate::catalog::Cue;
use crate::document::Document;
use crate::intent::{Intent, Refusal};
use crate::references::Symbol;
use crate::tree::Key;
use crate::view::{Edge, EdgeStyle, Flow, Node};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

#[derive(Clone, Debug, PartialEq)]
pub struct ExitRow {
    /// A port keeps it as its edge comes and goes.
    pub id: u64,
    /// For `Intent::Connect`.
    pub row: usize,
    pub label: String,
    pub style: EdgeStyle,
    pub edge: Option<Key>,
    pub target: Option<Offer>,
}

/// The first `most` of them.
pub fn exit_rows(flow: &Flow, node: &Node, most: usize) -> Vec<ExitRow> {
    let mut ids = FxHashSet::default();
    let rows = node.exits.iter().take(most).enumerate().map(|(row, exit)| {
        let edge = exit.edge.and_then(|index| flow.edges().get(index));
        let of_port = node.port(exit).map(|port| match port.declared_by {
            Some(key) => FxBuildHasher.hash_one(key),
            None => FxBuildHasher.hash_one(&port.handle),
        });
        ExitRow {
            id: of_port.filter(|id| ids.insert(*id)).unwrap_or(edge.map_or(!(row as u64), |edge| edge.key.0)),
            row,
            label: exit.label.to_string(),
            style: exit.style,
            edge: edge.map(|edge| edge.key),
            target: edge.and_then(|edge| edge.target.id.as_ref()).map(|id| Offer::naming(flow, id)),
        }
    });
    rows.collect()
}

/// Names an edge's event, or its tool wherever that is named.
pub fn rename_exit(document: &Document, edge: Key, cue: Cue, typed: &str) -> Result<Intent, Refusal> {
    let (old, name) = (document.get(edge).ok_or_else(Refusal::gone)?.name(), tidy_name(typed)?);
    Ok(match cue {
        Cue::Tool => Intent::RenameSymbol { symbol: Symbol::Tool(old.into()), to: name },
        Cue::Event => Intent::Rename { entry: edge, name },
    })
}

/// Leads an edge to the node with that id. This works even for one that leaves no node.
pub fn retarget(flow: &Flow, edge: &Edge, id: &str) -> Option<Intent> {
    Some(match flow.source_of(edge) {
        Some(from) => Intent::Connect { from: from.key, row: edge.row, to: flow.node_named(id)?.key },
        None => Intent::Set { at: edge.target.address(), value: id.into() },
    })
}

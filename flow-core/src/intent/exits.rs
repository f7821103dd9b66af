//! The order and the kinds of a node's exits.

use super::{Refusal, may_connect};
use crate::catalog::ExitKind;
use crate::edit::Transaction;
use crate::tree::{At, Key};
use crate::view::{Exit, Flow, Node};

/// The two entries that must change places for the exits in `row` and the next row to do so.
/// None where the format fixes their order.
pub fn swappable(root: At<'_>, flow: &Flow, node: &Node, row: usize) -> Option<[Key; 2]> {
    let (upper, lower) = (node.exits.get(row)?, node.exits.get(row.checked_add(1)?)?);
    let entry = |exit: &Exit| {
        let key = match upper.port == lower.port {
            true => flow.edges().get(exit.edge?)?.key,
            false => flow.shape.entry_of_port(root.tree().get(node.key)?, node.port(exit)?)?,
        };
        root.tree().get(key)
    };
    let (upper, lower) = (entry(upper)?, entry(lower)?);
    (upper.parent()?.key() == lower.parent()?.key()).then(|| [upper.key(), lower.key()])
}

/// Whatever stands between the two in a shared list stays where it is, so swapping back restores the file.
pub(super) fn swap(change: &mut Transaction<'_>, flow: &Flow, node: Key, row: usize) -> Result<(), Refusal> {
    let entries = swappable(change.at(node)?, flow, flow.node(node).ok_or_else(Refusal::gone)?, row);
    let [upper, lower] = entries.ok_or_else(|| Refusal("The order of these exits is fixed".into()))?;
    let before_lower = change.at(lower)?.previous().map(At::key);
    let before_upper = change.at(upper)?.previous().map(At::key);
    change.reorder(lower, before_upper)?;
    if before_lower == Some(upper) { Ok(()) } else { change.reorder(upper, before_lower) }
}

pub(super) fn add(
    change: &mut Transaction<'_>,
    flow: &Flow,
    from: Key,
    to: Key,
    kind: &ExitKind,
) -> Result<Key, Refusal> {
    let (from, to) = flow.node(from).zip(flow.node(to)).ok_or_else(Refusal::gone)?;
    may_connect(flow, to)?;
    flow.shape.add_exit(change, flow, from, &to.id, kind, None)
}

pub(super) fn recast(change: &mut Transaction<'_>, flow: &Flow, edge: Key, kind: &ExitKind) -> Result<Key, Refusal> {
    let edge = flow.edge(edge).ok_or_else(Refusal::gone)?;
    if flow.shape.exit_kind(change.at(edge.key)?, edge) == Some(kind) {
        return Ok(edge.key);
    }
    let from = flow.source_of(edge).ok_or_else(Refusal::gone)?;
    // A reserved target has no id among the facts.
    let to = change.find(&edge.target.address()).and_then(At::as_shown).unwrap_or_default().to_owned();
    flow.shape.add_exit(change, flow, from, &to, kind, Some(edge))
}

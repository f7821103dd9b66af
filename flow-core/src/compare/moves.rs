//! Positions, which are no part of a flow's meaning.

use super::side::Sides;
use crate::document::Document;
use crate::layout::displayed;
use crate::tree::{At, Key, Value};
use crate::view::{Flow, Positions};
use std::cell::LazyCell;

/// Whether the entry says where a card or the view stands, and nothing else.
pub(crate) fn is_position(document: &Document, at: At<'_>) -> bool {
    let is_coordinate =
        |at: At<'_>| matches!(at.name(), "x" | "y" | "zoom") && matches!(at.value(), Value::Number(_) | Value::Null);
    let point = if is_coordinate(at) { at.parent() } else { Some(at) };
    let is_placed = |flow: &Flow| flow.positions == Positions::InFile;
    let is_in_place = point.and_then(|point| Some((point.name(), point.parent()?))).is_some_and(|found| match found {
        ("position" | "positionAbsolute", node) => document.view().node(node.key()).is_some_and(|it| is_placed(it.0)),
        ("viewport", graph) => graph.ancestors().find_map(|at| document.view().flow(at.key())).is_some_and(is_placed),
        _ => false,
    });
    is_in_place && (is_coordinate(at) || at.is_null() || at.is_map() && at.children().all(is_coordinate))
}

/// The nodes that are shown elsewhere. Writing down where a card was shown already does not move it.
pub(super) fn moved(sides: &Sides<'_>) -> Vec<Key> {
    let mut moved = Vec::new();
    for flow in sides.old.document.view().flows() {
        let Some(now) = sides.new.own_place(sides.now(flow.key)).map(|place| place.flow) else { continue };
        let (shown_then, shown_now) = (LazyCell::new(|| displayed(flow)), LazyCell::new(|| displayed(now)));
        for (then, node) in flow.nodes().iter().enumerate() {
            let key = sides.now(node.key);
            let index = now.index_of(key).filter(|&index| now.nodes()[index].corner != node.corner);
            moved.extend(index.filter(|&index| shown_then.get(then) != shown_now.get(index)).map(|_| key));
        }
    }
    moved
}

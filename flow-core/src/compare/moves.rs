//! Positions, which are no part of a flow's meaning.

use super::side::Sides;
use crate::layout::displayed;
use crate::tree::Key;
use std::cell::LazyCell;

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

use flow_core::Key;
use flow_core::geometry::Point;
use flow_core::view::{Flow, Node};
use rustc_hash::FxHashMap;

/// Where the cards of a flow are shown. Automatic positions are stored only once the designer moves something.
#[derive(Default)]
pub struct Placement {
    automatic: FxHashMap<Key, Point>,
}

impl Placement {
    /// Takes in a layout. Only what differs from the stored positions counts as automatic.
    pub fn learn(&mut self, flow: &Flow, corners: Vec<(Key, Point)>) {
        let is_stored = |&(key, corner): &(Key, Point)| flow.node(key).is_some_and(|node| node.corner == Some(corner));
        self.automatic.extend(corners.into_iter().filter(|placed| !is_stored(placed)));
    }

    pub fn corner(&self, flow: &Flow, node: &Node) -> Option<Point> {
        let automatic = || self.automatic.get(&node.key).copied();
        if flow.is_arranged { node.corner.or_else(automatic) } else { automatic().or(node.corner) }
    }

    pub fn is_complete(&self, flow: &Flow) -> bool {
        flow.nodes().iter().all(|node| self.corner(flow, node).is_some())
    }

    /// What to store so that every card stays where it is shown, but those that `moved` gives a new corner.
    pub fn to_store(&self, flow: &Flow, moved: impl Fn(Key, Point) -> Option<Point>) -> Vec<(Key, Point)> {
        let changed = |node: &Node| {
            let shown = self.corner(flow, node)?;
            let corner = moved(node.key, shown).unwrap_or(shown);
            (node.corner != Some(corner)).then_some((node.key, corner))
        };
        flow.nodes().iter().filter_map(changed).collect()
    }
}

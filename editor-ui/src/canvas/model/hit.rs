//! What lies under the pointer.

use super::{Line, Scene, Viewport, Wire};
use flow_core::Key;
use flow_core::geometry::{Point, Rect};
use flow_core::view::{Flow, card};

/// How near the pointer must come, in flow units and in pixels.
const PORT_REACH: f64 = 13.0;
const EDGE_REACH: f64 = 6.0;
const DROP_REACH: f64 = 14.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Hit {
    #[default]
    Nothing,
    Card(Key),
    /// An exit's port, or the input port at which an edge arrives.
    Port(Wire),
    Edge(Wire),
    Chip {
        wire: Wire,
        target: Key,
    },
}

impl Line {
    fn wire(&self) -> Wire {
        Wire { node: self.source, row: self.row, edge: Some(self.key), from: self.from }
    }
}

impl Scene {
    /// Of several edges at one input port, `favoured` is picked.
    pub fn hit(&self, flow: &Flow, at: Point, view: Viewport, favoured: &[Key]) -> Hit {
        let spot = Rect::between(at, at);
        for (block, node) in self.blocks.iter().zip(flow.nodes()).rev() {
            if view.is_readable() && block.rect.grown(PORT_REACH).contains(at) {
                let near = |offset: Point| (block.rect.min + offset - at).length() <= PORT_REACH;
                if let Some(row) = (0..node.port_rows()).find(|row| near(node.port_offset(*row))) {
                    let edge = node.exits.get(row).and_then(|exit| flow.edges().get(exit.edge?)).map(|edge| edge.key);
                    return Hit::Port(Wire { node: node.key, row, edge, from: block.rect.min + node.port_offset(row) });
                }
                let arriving = self.lines.iter().filter(|line| line.target == node.key && near(card::INPUT));
                if let Some(line) = arriving.max_by_key(|line| (favoured.contains(&line.key), !line.is_jump)) {
                    return Hit::Port(line.wire());
                }
            }
            if block.rect.contains(at) {
                return Hit::Card(block.key);
            }
        }
        if let Some(line) = self.lines_in(spot).find(|line| line.is_jump && view.is_readable()) {
            return Hit::Chip { wire: line.wire(), target: line.target };
        }
        self.edge_within(at, EDGE_REACH / view.zoom).map_or(Hit::Nothing, Hit::Edge)
    }

    /// The edge that a node dropped there would go into.
    pub fn edge_near(&self, at: Point, view: Viewport) -> Option<Wire> {
        self.edge_within(at, DROP_REACH / view.zoom).filter(|_| view.is_readable())
    }

    fn edge_within(&self, at: Point, reach: f64) -> Option<Wire> {
        let close = self.lines_in(Rect::between(at, at).grown(reach)).filter(|line| !line.is_jump);
        let distances = close.map(|line| (line.curve().distance_to(at), line));
        let nearest = distances.filter(|(distance, _)| *distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, line)| line.wire())
    }

    /// The node that an edge dropped there would lead to.
    pub fn drop_target(&self, wire: Wire, at: Point) -> Option<Key> {
        let is_back_at_port = (at - wire.from).length() <= PORT_REACH;
        let under = |margin| self.blocks.iter().rev().find(|block| block.rect.grown(margin).contains(at));
        under(0.0).or_else(|| under(PORT_REACH)).filter(|_| !is_back_at_port).map(|block| block.key)
    }
}

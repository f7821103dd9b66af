//! What is drawn over the still picture: whatever is selected, pointed at or being dragged.

use super::{Block, Gesture, Hit, Line, Scene, Tone};
use flow_core::Key;
use flow_core::geometry::{Point, Rect};
use flow_core::intent::may_connect;
use flow_core::layout::Curve;
use flow_core::view::{EdgeStyle, Flow, card};
use rustc_hash::FxHashSet;

#[derive(Clone, Debug)]
pub enum Mark {
    Line(Box<Curve>, EdgeStyle, Tone),
    /// A node that is being carried, where cards cannot be read.
    Block(Block),
    Outline(Rect, Tone),
    /// What a comparison's word is to a card, this is to a block.
    Sign(Rect, Tone),
    Frame(Rect),
    /// Shows what a carried card is level with.
    Guide([Point; 2]),
}

impl Mark {
    pub fn bounds(&self) -> Rect {
        match self {
            Self::Guide([a, b]) => Rect::between(*a, *b),
            Self::Line(curve, ..) => curve.bounds(),
            Self::Sign(rect, _) => *rect,
            Self::Block(Block { rect, .. }) | Self::Outline(rect, _) | Self::Frame(rect) => *rect,
        }
    }
}

/// `selected` holds nodes and edges. Where cards can be read they show their own selection.
pub fn marks(
    scene: &Scene,
    flow: &Flow,
    gesture: Gesture,
    hover: Hit,
    selected: &FxHashSet<Key>,
    readable: bool,
) -> Vec<Mark> {
    let carried = match gesture {
        Gesture::Moving { from, to } => Some(to - from),
        _ => None,
    };
    let shift = |node| carried.filter(|_| selected.contains(&node)).unwrap_or_default();
    let (hovered, redrawn) = match (gesture, hover) {
        (Gesture::Connecting { wire, .. }, _) => (None, wire.edge),
        (Gesture::Idle, Hit::Card(key)) => (Some(key), None),
        (Gesture::Idle | Gesture::Moving { .. }, Hit::Port(wire) | Hit::Edge(wire) | Hit::Chip { wire, .. }) => {
            (wire.edge, None)
        }
        _ => (None, None),
    };
    let mut marks = Vec::new();
    if hovered.is_some() || !selected.is_empty() {
        let is_lit = |line: &&Line| {
            let lit = |key: Key| hovered == Some(key) || selected.contains(&key);
            (lit(line.key) || lit(line.source) || lit(line.target)) && redrawn != Some(line.key)
        };
        marks.extend(scene.lines.iter().filter(is_lit).map(|line| {
            Mark::Line(line.curve_moved(shift(line.source), shift(line.target)).into(), line.style, Tone::Accent)
        }));
    }
    for block in selected.iter().filter(|_| !readable).filter_map(|key| scene.blocks.get(flow.index_of(*key)?)) {
        let rect = block.rect.moved(shift(block.key));
        marks.extend(carried.map(|_| Mark::Block(Block { rect, ..block.clone() })));
        marks.push(Mark::Outline(rect, Tone::Accent));
    }
    match gesture {
        Gesture::Framing { from, to } => marks.push(Mark::Frame(Rect::between(from, to))),
        Gesture::Connecting { wire, to, .. } => {
            let target = scene.drop_target(wire, to).and_then(|key| scene.block(key).zip(flow.node(key)));
            let (to, tone) = match target {
                Some((block, node)) if may_connect(flow, node).is_ok() => (block.rect.min + card::INPUT, Tone::Accent),
                None if gesture.unplugged().is_none() => (to, Tone::Accent),
                _ => (to, Tone::Danger),
            };
            marks.push(Mark::Line(Curve::between(wire.from, to).into(), EdgeStyle::Normal, tone));
            marks.extend(target.map(|(block, _)| Mark::Outline(block.rect, tone)));
        }
        _ => {}
    }
    marks
}

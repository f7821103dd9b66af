//! A flow as rectangles and lines. They lie in flat arrays: scanning those is quicker than
//! keeping a spatial index up to date.

use super::Placement;
use flow_core::Key;
use flow_core::geometry::{Point, Rect, Size};
use flow_core::layout::{Curve, Jumps};
use flow_core::view::{EdgeStyle, Flow, NodeFacts, card};
use std::sync::Arc;

#[derive(Default)]
pub struct Scene {
    /// In the order of the flow's nodes.
    pub blocks: Vec<Block>,
    /// The edges that have a node at both ends.
    pub lines: Vec<Line>,
    pub bounds: Option<Rect>,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub key: Key,
    pub rect: Rect,
    pub facts: Arc<NodeFacts>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub key: Key,
    pub source: Key,
    pub row: usize,
    pub target: Key,
    pub from: Point,
    pub to: Point,
    /// Those of the source and the target.
    cards: [Rect; 2],
    pub style: EdgeStyle,
    /// Shown as a chip, and in full only while it is pointed at or selected.
    pub is_jump: bool,
    /// Of the curve, or of the chip.
    pub bounds: Rect,
}

/// What must be painted again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Damage {
    #[default]
    Nothing,
    Region(Rect),
    Everything,
}

impl Damage {
    pub fn add(&mut self, more: Self) {
        *self = match (*self, more) {
            (Self::Region(a), Self::Region(b)) => Self::Region(a.union(b)),
            (Self::Everything, _) | (_, Self::Everything) => Self::Everything,
            (Self::Nothing, other) | (other, Self::Nothing) => other,
        };
    }

    fn of(rects: impl IntoIterator<Item = Rect>) -> Self {
        Rect::around(rects).map_or(Self::Nothing, Self::Region)
    }
}

impl Block {
    fn looks_like(&self, other: &Self) -> bool {
        let same_face = || (self.facts.kind, &self.facts.title) == (other.facts.kind, &other.facts.title);
        (self.key, self.rect) == (other.key, other.rect) && (Arc::ptr_eq(&self.facts, &other.facts) || same_face())
    }
}

impl Line {
    pub fn curve(&self) -> Curve {
        self.curve_moved(Point::default(), Point::default())
    }

    /// The curve while its source and its target are being carried that far.
    pub fn curve_moved(&self, source: Point, target: Point) -> Curve {
        Curve::between_cards(self.cards[0].moved(source), self.from + source, self.cards[1].moved(target))
    }

    fn chip(port: Point) -> Rect {
        Rect::new(port - Point::new(0.0, card::ROW / 2.0), Size { width: card::CHIP_WIDTH, height: card::ROW })
    }
}

impl Scene {
    pub fn of(flow: &Flow, placement: &Placement) -> Self {
        let corner = |node| placement.corner(flow, node).unwrap_or_default();
        let blocks: Vec<Block> = (flow.nodes().iter())
            .map(|node| Block { key: node.key, rect: Rect::new(corner(node), node.size), facts: node.facts.clone() })
            .collect();
        let jumps = Jumps::of(flow);
        let lines = flow.edges().iter().enumerate().filter_map(|(index, edge)| {
            let (source, target) = (blocks.get(edge.from?)?, blocks.get(edge.to?)?);
            let from = source.rect.min + flow.source_of(edge)?.port_offset(edge.row);
            let to = target.rect.min + card::INPUT;
            let is_jump = jumps.is_jump(index, from, to);
            let bounds =
                if is_jump { Line::chip(from) } else { Curve::between_cards(source.rect, from, target.rect).bounds() };
            let style = flow.source_of(edge)?.exits.get(edge.row)?.style;
            Some(Line {
                key: edge.key,
                source: source.key,
                row: edge.row,
                target: target.key,
                from,
                to,
                cards: [source.rect, target.rect],
                style,
                is_jump,
                bounds,
            })
        });
        let lines: Vec<Line> = lines.collect();
        let bounds = Rect::around(blocks.iter().map(|block| block.rect).chain(lines.iter().map(|line| line.bounds)));
        Self { blocks, lines, bounds }
    }

    /// Takes in new wording, for a flow that is linked as before. None if a card has moved or changed its size.
    pub fn reword(&mut self, flow: &Flow, placement: &Placement) -> Option<Damage> {
        let mut damage = Damage::Nothing;
        for (block, node) in self.blocks.iter_mut().zip(flow.nodes()) {
            // A move reads the node again too.
            if !Arc::ptr_eq(&block.facts, &node.facts) {
                let rect = Rect::new(placement.corner(flow, node)?, node.size);
                let new =
                    Some(Block { key: node.key, rect, facts: node.facts.clone() }).filter(|_| rect == block.rect)?;
                damage.add(Damage::of((!new.looks_like(block)).then_some(rect)));
                *block = new;
            }
        }
        Some(damage)
    }

    /// Where this scene looks different from `before`.
    pub fn damage_since(&self, before: &Self) -> Damage {
        let mut damage = Damage::of(differing(&before.blocks, &self.blocks, Block::looks_like).map(|block| block.rect));
        damage.add(Damage::of(differing(&before.lines, &self.lines, Line::eq).map(|line| line.bounds)));
        damage
    }

    /// Whether the node is still there, with the same rows in the same place.
    pub fn has_exits_as_in(&self, before: &Self, node: Key) -> bool {
        let exits = |scene: &Self| {
            let lines = scene.lines.iter().filter(|line| line.source == node).map(|line| (line.key, line.row));
            scene.block(node).map(|block| (block.rect, lines.collect::<Vec<_>>()))
        };
        exits(self) == exits(before)
    }

    /// All that is drawn of these nodes and their edges.
    pub fn damage_of(&self, is_meant: impl Fn(Key) -> bool) -> Damage {
        let blocks = self.blocks.iter().filter(|block| is_meant(block.key)).map(|block| block.rect);
        let lines = self.lines.iter().filter(|line| is_meant(line.source) || is_meant(line.target));
        Damage::of(blocks.chain(lines.map(|line| line.bounds)))
    }

    pub fn block(&self, key: Key) -> Option<&Block> {
        self.blocks.iter().find(|block| block.key == key)
    }

    pub fn line(&self, key: Key) -> Option<&Line> {
        self.lines.iter().find(|line| line.key == key)
    }

    pub fn blocks_in(&self, region: Rect) -> impl Iterator<Item = &Block> {
        self.blocks.iter().filter(move |block| block.rect.overlaps(region))
    }

    pub fn lines_in(&self, region: Rect) -> impl Iterator<Item = &Line> + Clone {
        self.lines.iter().filter(move |line| line.bounds.overlaps(region))
    }
}

/// The members of both lists that differ, where they have the same length, and otherwise all between their common ends.
fn differing<'a, T>(old: &'a [T], new: &'a [T], same: fn(&T, &T) -> bool) -> impl Iterator<Item = &'a T> {
    let tail = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| same(a, b)).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let apart = move |one: &'a [T], other: &'a [T]| {
        one.iter()
            .enumerate()
            .filter(move |(i, item)| other.get(*i).is_none_or(|twin| !same(item, twin)))
            .map(|(_, item)| item)
    };
    apart(old, new).chain(apart(new, old))
}

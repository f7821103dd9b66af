//! Places a run of columns. Cards hang from one another as in a tree: the first exit goes straight on, and the
//! others follow below it in the order of their rows. A card that lines reach from further back than the column
//! before it has a lane, level with its input, that no other card may stand in.

use super::curve::{NARROWEST_BEND, bend_width};
use super::graph::Link;
use super::jumps::WIDEST_GAP;
use super::structure::Structure;
use crate::geometry::{Point, Size};
use crate::view::{Node, card};
use std::ops::Range;

/// The room that a card, and a lane, keep above and below themselves.
const CARD_MARGIN: f64 = 20.0;
const LANE_MARGIN: f64 = 10.0;

pub(super) struct Band<'a> {
    nodes: &'a [Node],
    structure: &'a Structure,
    /// By columns.
    members: &'a [usize],
    /// For every node, its place in an order of which `members` is the stretch from `offset`.
    places: &'a [usize],
    offset: usize,
}

/// Corners for a band's members, from its own top left.
pub(super) struct Placed {
    pub corners: Vec<Point>,
    pub size: Size,
}

impl<'a> Band<'a> {
    /// `members` is not empty.
    pub fn new(nodes: &'a [Node], structure: &'a Structure, members: &'a [usize], places: &'a [usize]) -> Self {
        Self { nodes, structure, members, places, offset: places[members[0]] }
    }

    pub fn place(&self) -> Placed {
        let (order, mut tops) = self.hang();
        self.straighten(&order, &mut tops);
        let lefts = self.column_lefts(&tops);
        let corner = |(&node, &top): (&usize, &f64)| Point::new(lefts[self.column(node)], top);
        let bottoms = self.members.iter().zip(&tops).map(|(&node, top)| top + self.nodes[node].size.height);
        let size = Size { width: lefts[self.column_count()] - NARROWEST_BEND, height: bottoms.fold(0.0, f64::max) };
        Placed { corners: self.members.iter().zip(&tops).map(corner).collect(), size }
    }

    fn slot(&self, node: usize) -> usize {
        self.places[node].wrapping_sub(self.offset)
    }

    fn holds(&self, node: usize) -> bool {
        self.slot(node) < self.members.len()
    }

    fn column(&self, node: usize) -> usize {
        self.structure.columns[node] - self.structure.columns[self.members[0]]
    }

    fn column_count(&self) -> usize {
        self.members.last().map_or(0, |&last| self.column(last) + 1)
    }

    fn is_line(&self, link: &Link) -> bool {
        self.structure.ties[link.edge].shapes_layout() && self.holds(link.from) && self.holds(link.to)
    }

    /// The columns that lines pass through on their way to `node`.
    fn lane(&self, node: usize) -> Range<usize> {
        let lines = self.structure.graph.entering(node).iter().filter(|link| self.is_line(link));
        lines.map(|link| self.column(link.from) + 1).min().unwrap_or(self.column(node))..self.column(node)
    }

    /// Each column that `node` takes room in, with how far that room reaches above and below its top.
    fn footprint(&self, node: usize) -> impl Iterator<Item = (usize, f64, f64)> + Clone {
        let lane = self.lane(node).map(|column| (column, LANE_MARGIN - card::INPUT.y, card::INPUT.y + LANE_MARGIN));
        lane.chain([(self.column(node), CARD_MARGIN, self.nodes[node].size.height + CARD_MARGIN)])
    }

    /// Puts each card as high as it fits, but no higher than the card that it hangs from.
    /// Gives the order from top to bottom, and the top of each member.
    fn hang(&self) -> (Vec<usize>, Vec<f64>) {
        let lane_starts: Vec<usize> = self.members.iter().map(|&node| self.lane(node).start).collect();
        let mut filled = vec![f64::NEG_INFINITY; self.column_count()];
        let mut tops = vec![None; self.members.len()];
        let mut order = Vec::with_capacity(tops.len());
        let mut pending: Vec<(usize, f64)> = self.members.iter().rev().map(|&node| (node, 0.0)).collect();
        while let Some((node, wish)) = pending.pop() {
            if tops[self.slot(node)].is_some() {
                continue;
            }
            let footprint = self.footprint(node);
            let top = footprint.clone().map(|(column, above, _)| filled[column] + above).fold(wish, f64::max);
            footprint.for_each(|(column, _, below)| filled[column] = top + below);
            tops[self.slot(node)] = Some(top);
            order.push(node);

            let lines = self.structure.graph.leaving(node).iter().filter(|link| self.is_line(link));
            let hanging = lines.filter(|link| lane_starts[self.slot(link.to)] == self.column(node) + 1);
            pending.extend(hanging.rev().map(|link| (link.to, top)));
        }
        (order, tops.into_iter().flatten().collect())
    }

    /// Lowers cards towards the highest card that they lead to, so that a branch that had to give way runs level.
    fn straighten(&self, order: &[usize], tops: &mut [f64]) {
        let mut floor = vec![f64::INFINITY; self.column_count()];
        for &node in order.iter().rev() {
            let footprint = self.footprint(node);
            let lines = self.structure.graph.leaving(node).iter().filter(|link| self.is_line(link));
            let wish = lines.map(|link| tops[self.slot(link.to)]).reduce(f64::min);
            let top = &mut tops[self.slot(node)];
            if let Some(wish) = wish.filter(|_| *top > 0.0) {
                let lowest = footprint.clone().map(|(column, _, below)| floor[column] - below).fold(wish, f64::min);
                *top = top.max(lowest);
            }
            footprint.for_each(|(column, above, _)| floor[column] = *top - above);
        }
    }

    /// The left of each column, and of one more. A gap is only as wide as its chips and bends need.
    fn column_lefts(&self, tops: &[f64]) -> Vec<f64> {
        let mut gaps = vec![(0.0, NARROWEST_BEND); self.column_count()];
        // An edge that is a line with every gap at its widest is one with narrower gaps too.
        let corner =
            |node: usize| Point::new(self.column(node) as f64 * (card::WIDTH + WIDEST_GAP), tops[self.slot(node)]);
        for link in self.members.iter().flat_map(|&node| self.structure.graph.leaving(node)) {
            let (lead, bend) = &mut gaps[self.column(link.from)];
            if !self.holds(link.to) {
                *lead = card::CHIP_WIDTH;
                continue;
            }
            let from = corner(link.from) + self.nodes[link.from].port_offset(link.row);
            let to = corner(link.to) + card::INPUT;
            let is_jump = self.structure.ties[link.edge].is_jump(from, to);
            if is_jump || self.column(link.to) > self.column(link.from) + 1 {
                *lead = card::CHIP_WIDTH;
            }
            if !is_jump && to.x > from.x {
                *bend = bend.max(bend_width(to.y - from.y));
            }
        }
        let mut lefts = vec![0.0];
        for (column, (lead, bend)) in gaps.into_iter().enumerate() {
            lefts.push(lefts[column] + card::WIDTH + lead + bend);
        }
        lefts
    }
}

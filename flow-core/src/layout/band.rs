//! Places a run of columns. Cards hang from one another as in a tree: the first exit goes straight on, and the
//! others follow below it in the order of their rows. A card that lines reach from further back than the column
//! before it has a lane, level with its input, that no other card may stand in.

use super::curve::{NARROWEST_BEND, bend_width};
use super::graph::Link;
use super::jumps::WIDEST_GAP;
use super::structure::Structure;
use super::tangle::{Strand, tangle};
use crate::geometry::{Point, Size};
use crate::view::{Node, card};
use std::iter::successors;
use std::ops::Range;

/// The room that a card, and a lane, keep above and below themselves.
const CARD_MARGIN: f64 = 20.0;
const LANE_MARGIN: f64 = 10.0;

/// How many cards of a row are kept level when it has to give way.
const LOOKAHEAD: usize = 4;
/// The order of the rows is given up only for this much less clutter.
const LEAST_GAIN: f64 = 300.0;
/// How many times a band's height counts against it, beside its tangle.
const HEIGHT_WEIGHT: f64 = 2.0;
/// How many pairs of lines may be compared in the search for a better band.
const SEARCH_BUDGET: usize = 20_000_000;

#[derive(Clone, Copy)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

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

    pub fn place(&self, effort: Effort) -> Placed {
        let earliest =
            |&node: &usize| self.lines_into(node).map(|link| link.from).min_by_key(|&from| self.column(from));
        let parents: Vec<Option<usize>> = self.members.iter().map(earliest).collect();
        let tops = match effort {
            Effort::Quick => self.tops(&parents),
            Effort::Thorough => self.untangled_tops(parents),
        };
        let lefts = self.column_lefts(&tops);
        let corner = |(&node, &top): (&usize, &f64)| Point::new(lefts[self.column(node)], top);
        let size = Size { width: lefts[self.column_count()] - NARROWEST_BEND, height: self.height(&tops) };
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

    fn lines_into(&self, node: usize) -> impl Iterator<Item = &Link> {
        self.structure.graph.entering(node).iter().filter(|link| self.is_line(link))
    }

    fn lines_from(&self, node: usize) -> impl DoubleEndedIterator<Item = &Link> {
        self.structure.graph.leaving(node).iter().filter(|link| self.is_line(link))
    }

    /// The columns that lines pass through on their way to `node`.
    fn lane(&self, node: usize) -> Range<usize> {
        let first = self.lines_into(node).map(|link| self.column(link.from) + 1).min();
        first.unwrap_or(self.column(node))..self.column(node)
    }

    fn height(&self, tops: &[f64]) -> f64 {
        self.members.iter().zip(tops).map(|(&node, top)| top + self.nodes[node].size.height).fold(0.0, f64::max)
    }

    /// Where several cards lead to one, tries hanging it from each of them, and keeps what looks best.
    fn untangled_tops(&self, mut parents: Vec<Option<usize>>) -> Vec<f64> {
        let lines: Vec<&Link> = self.members.iter().flat_map(|&node| self.lines_into(node)).collect();
        let mut best = self.tops(&parents);
        let mut least = self.clutter(&best);
        let mut tried_in_vain = 0;
        for link in lines.iter().cycle().take(SEARCH_BUDGET / lines.len().saturating_pow(2).max(1)) {
            tried_in_vain += 1;
            if tried_in_vain > lines.len() {
                break;
            }
            let previous = parents[self.slot(link.to)].replace(link.from);
            if previous == Some(link.from) {
                continue;
            }
            let tops = self.tops(&parents);
            let clutter = self.clutter(&tops);
            if clutter + LEAST_GAIN < least {
                (best, least, tried_in_vain) = (tops, clutter, 0);
            } else {
                parents[self.slot(link.to)] = previous;
            }
        }
        best
    }

    fn clutter(&self, tops: &[f64]) -> f64 {
        let mut strands = Vec::new();
        for (&node, top) in self.members.iter().zip(tops) {
            let to_y = top + card::INPUT.y;
            strands.extend(self.lane(node).map(|gap| Strand { gap, source: None, from_y: to_y, to_y }));
            strands.extend(self.lines_into(node).map(|link| {
                let from_y = tops[self.slot(link.from)] + self.nodes[link.from].port_offset(link.row).y;
                Strand { gap: self.column(link.from), source: Some(link.from), from_y, to_y }
            }));
        }
        strands.sort_by_key(|strand| strand.gap);
        tangle(&strands) + HEIGHT_WEIGHT * self.height(tops)
    }

    /// Each column that `node` takes room in, with how far that room reaches above and below its top.
    fn footprint(&self, node: usize) -> impl Iterator<Item = (usize, f64, f64)> {
        let lane = self.lane(node).map(|column| (column, LANE_MARGIN - card::INPUT.y, card::INPUT.y + LANE_MARGIN));
        lane.chain([(self.column(node), CARD_MARGIN, self.nodes[node].size.height + CARD_MARGIN)])
    }

    /// The top of each member, given the card that each hangs from. A card stands as high as it fits, together with
    /// the next few that go straight on from it, but no higher than its parent.
    fn tops(&self, parents: &[Option<usize>]) -> Vec<f64> {
        let hanging = |node: usize| {
            self.lines_from(node).map(|link| link.to).filter(move |&child| parents[self.slot(child)] == Some(node))
        };
        let mut filled = vec![f64::NEG_INFINITY; self.column_count()];
        let mut tops = vec![None; self.members.len()];
        let mut pending: Vec<(usize, f64)> = self.members.iter().rev().map(|&node| (node, 0.0)).collect();
        while let Some((node, wish)) = pending.pop() {
            if tops[self.slot(node)].is_none() {
                let row = successors(Some(node), |&node| hanging(node).next()).take(LOOKAHEAD);
                let room = row.flat_map(|node| self.footprint(node)).map(|(column, above, _)| filled[column] + above);
                let top = room.fold(wish, f64::max);
                self.footprint(node).for_each(|(column, _, below)| filled[column] = top + below);
                tops[self.slot(node)] = Some(top);
                pending.extend(hanging(node).rev().map(|child| (child, top)));
            }
        }
        tops.into_iter().flatten().collect()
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

//! The line of an edge.

use crate::geometry::{Point, Rect};
use crate::view::card;
use std::fmt::Write;

pub(super) const NARROWEST_BEND: f64 = 64.0;
pub(super) const WIDEST_BEND: f64 = 200.0;
/// How far a backward line keeps from the cards that it goes round.
const CLEARANCE: f64 = 18.0;
/// A backward line longer than this swings wider and wider, until it clears the chips beside its card.
const SHORT_LOOP: f64 = 1000.0;
const MOST_CLEARANCE: f64 = 48.0;
const RADIUS: f64 = 12.0;
/// The least gap between two cards that a line may pass through.
const NARROWEST_GAP: f64 = 8.0;
/// Five straights and the four corners between them.
const MOST_SEGMENTS: usize = 9;
const STEPS_A_SEGMENT: usize = 32;

/// Cubic Béziers that leave a port rightwards and reach an input from the left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    start: Point,
    segments: [[Point; 3]; MOST_SEGMENTS],
    count: usize,
}

/// The width that a forward line needs to rise or fall by `dy`.
pub(super) fn bend_width(dy: f64) -> f64 {
    (NARROWEST_BEND + dy.abs() / 8.0).min(WIDEST_BEND).round()
}

pub(super) fn is_forward(from: Point, to: Point) -> bool {
    to.x >= from.x
}

fn clearance(from: Point, to: Point, most: f64) -> f64 {
    (CLEARANCE + (from.x - to.x - SHORT_LOOP).max(0.0) / 6.0).min(most)
}

impl Curve {
    /// From a port to an input. Not knowing how tall the cards are, a backward line goes over the target's top.
    pub fn between(from: Point, to: Point) -> Self {
        Self::routed(from, to, to.y - card::INPUT.y - clearance(from, to, MOST_CLEARANCE))
    }

    /// From a port of `source` to the input of `target`. A backward line takes the shortest way round both cards.
    pub fn between_cards(source: Rect, from: Point, target: Rect) -> Self {
        let to = target.min + card::INPUT;
        let (below, above) = (target.min.y - source.max.y, source.min.y - target.max.y);
        let clearance = clearance(from, to, MOST_CLEARANCE);
        let corridor = if below >= NARROWEST_GAP {
            target.min.y - clearance.min(below / 2.0)
        } else if above >= NARROWEST_GAP {
            source.min.y - clearance.min(above / 2.0)
        } else {
            let both = source.union(target).grown(clearance);
            if from.y + to.y <= both.min.y + both.max.y { both.min.y } else { both.max.y }
        };
        Self::routed(from, to, corridor)
    }

    fn routed(from: Point, to: Point, corridor: f64) -> Self {
        let mut curve = Self { start: from, segments: [[from; 3]; MOST_SEGMENTS], count: 0 };
        if is_forward(from, to) {
            curve.sweep_to(to);
        } else {
            let right = from.x + clearance(from, to, card::CHIP_WIDTH + CLEARANCE);
            let left = to.x - clearance(from, to, MOST_CLEARANCE);
            let turns = [(right, from.y), (right, corridor), (left, corridor), (left, to.y)];
            curve.turn_through(turns.map(|(x, y)| Point::new(x, y)), to);
        }
        curve
    }

    /// Passes the chips beside its card if there is room, bends, then runs level with the input.
    /// Lines to one card thus merge, and the layout has one lane to keep clear for them.
    fn sweep_to(&mut self, to: Point) {
        let from = self.start;
        let bend = bend_width(to.y - from.y).min(to.x - from.x);
        let lead = (to.x - from.x - bend).min(card::CHIP_WIDTH);
        let (first, last) = (Point::new(from.x + lead, from.y), Point::new(from.x + lead + bend, to.y));
        let handle = Point::new((bend * 0.6).max((to.y - from.y).abs().min(NARROWEST_BEND) / 2.0), 0.0);
        self.line_to(first);
        if lead < card::CHIP_WIDTH {
            self.push([first + handle, to - handle, to]);
        } else {
            self.push([first + handle, last - handle, last]);
            self.line_to(to);
        }
    }

    fn turn_through(&mut self, turns: [Point; 4], to: Point) {
        let mut before = self.start;
        for (index, &turn) in turns.iter().enumerate() {
            let after = turns.get(index + 1).copied().unwrap_or(to);
            let rise = (before.y - turn.y).abs() + (after.y - turn.y).abs();
            let radius = RADIUS.min(rise / 2.0);
            let towards = |other: Point| (other - turn) * (radius / (other - turn).length().max(f64::EPSILON));
            let (entry, exit) = (towards(before), towards(after));
            self.line_to(turn + entry);
            self.push([turn + entry * 0.45, turn + exit * 0.45, turn + exit]);
            before = turn;
        }
        self.line_to(to);
    }

    fn line_to(&mut self, to: Point) {
        let from = self.segments().last().map_or(self.start, |last| last[2]);
        if from != to {
            let third = (to - from) * (1.0 / 3.0);
            self.push([from + third, to - third, to]);
        }
    }

    fn push(&mut self, segment: [Point; 3]) {
        self.segments[self.count] = segment;
        self.count += 1;
    }

    pub fn start(&self) -> Point {
        self.start
    }

    /// Two control points and an end point each.
    pub fn segments(&self) -> &[[Point; 3]] {
        &self.segments[..self.count]
    }

    /// The corners of the arrow, whose tip touches the input's ring.
    pub fn arrowhead(&self) -> [Point; 3] {
        let end = self.segments().last().map_or(self.start, |last| last[2]);
        [(5.0, 0.0), (13.0, 4.5), (13.0, -4.5)].map(|(x, y)| end - Point::new(x, y))
    }

    /// Holds the whole line, and perhaps a little more.
    pub fn bounds(&self) -> Rect {
        let dot = |point: Point| Rect { min: point, max: point };
        self.segments().iter().flatten().fold(dot(self.start), |bounds, &point| bounds.union(dot(point)))
    }

    pub fn distance_to(&self, point: Point) -> f64 {
        let distance = |(from, to): (Point, Point)| {
            let (along, offset) = (to - from, point - from);
            let squared = (along.x * along.x + along.y * along.y).max(f64::EPSILON);
            let share = ((offset.x * along.x + offset.y * along.y) / squared).clamp(0.0, 1.0);
            (offset - along * share).length()
        };
        self.strokes().map(distance).fold(f64::INFINITY, f64::min)
    }

    /// Halfway along the line.
    pub fn midpoint(&self) -> Point {
        let mut left = self.strokes().map(|(from, to)| (to - from).length()).sum::<f64>() / 2.0;
        for (from, to) in self.strokes() {
            let length = (to - from).length();
            if length > left {
                return from + (to - from) * (left / length);
            }
            left -= length;
        }
        self.start
    }

    /// Appends the line as SVG path data.
    pub fn svg_path(&self, path: &mut String) {
        let mut put = |command: char, point: Point| {
            let tenths = (point * 10.0).rounded();
            let _ = write!(path, "{command}{} {}", tenths.x / 10.0, tenths.y / 10.0);
        };
        put('M', self.start);
        for segment in self.segments() {
            ['C', ' ', ' '].into_iter().zip(*segment).for_each(|(command, point)| put(command, point));
        }
    }

    /// The line as short straight pieces.
    fn strokes(&self) -> impl Iterator<Item = (Point, Point)> {
        let starts = std::iter::once(self.start).chain(self.segments().iter().map(|segment| segment[2]));
        starts.zip(self.segments()).flat_map(|(a, &[b, c, d])| {
            let at = move |step: usize| {
                let t = step as f64 / STEPS_A_SEGMENT as f64;
                let s = 1.0 - t;
                a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
            };
            (0..STEPS_A_SEGMENT).map(move |step| (at(step), at(step + 1)))
        })
    }
}

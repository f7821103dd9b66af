//! Finding room among cards.

use crate::geometry::{Point, Rect, Size};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The room left round a new card.
const MARGIN: f64 = 24.0;
/// After this many blocked corners, the search settles for the best that it has in view.
const MOST_TRIES: usize = 4000;

/// The nearest corner to `near`, in whole numbers, at which a card of that size stands clear of all that is `taken`.
pub fn free_spot(taken: impl Iterator<Item = Rect>, near: Point, size: Size) -> Point {
    Space::new(taken.collect()).take(near, size)
}

/// Rectangles, to be found by where they are.
pub(super) struct Space {
    rects: Vec<Rect>,
    /// Holds those that it was made with.
    index: RTree<GeomWithData<Rectangle<[f64; 2]>, usize>>,
    bounds: Option<Rect>,
}

impl Space {
    pub fn new(mut rects: Vec<Rect>) -> Self {
        rects.iter_mut().filter(|rect| !rect.center().length().is_finite()).for_each(|rect| *rect = Rect::default());
        let entry = |(index, rect): (usize, &Rect)| GeomWithData::new(Rectangle::from_aabb(envelope(*rect)), index);
        let index = RTree::bulk_load(rects.iter().enumerate().map(entry).collect());
        Self { bounds: Rect::around(rects.iter().copied()), rects, index }
    }

    /// The indices of the rectangles that overlap `area`.
    pub fn overlapping(&self, area: Rect) -> impl Iterator<Item = usize> {
        let indexed = self.index.locate_in_envelope_intersecting(envelope(area)).map(|entry| entry.data);
        indexed.chain(self.index.size()..self.rects.len()).filter(move |&index| self.rects[index].overlaps(area))
    }

    /// Finds a free spot and fills it. Meant for a few cards, as they are not indexed.
    pub fn take(&mut self, near: Point, size: Size) -> Point {
        let corner = self.search(near.rounded(), size);
        let card = Rect::new(corner, size);
        self.bounds = Rect::around(self.bounds.into_iter().chain([card]));
        self.rects.push(card);
        corner
    }

    /// Tries the nearest corner first. A blocked one suggests the four that just clear what blocks it.
    fn search(&self, near: Point, size: Size) -> Point {
        let clearing = |corner: Point, obstacle: Rect| {
            let Rect { min, max } = obstacle.grown(MARGIN);
            let (left, above) = ((min.x - size.width).floor(), (min.y - size.height).floor());
            [(corner.x, max.y.ceil()), (max.x.ceil(), corner.y), (corner.x, above), (left, corner.y)]
        };
        // The bits of a distance sort as the distance does. Ties go below, then to the right.
        let ranked = |(x, y): (f64, f64)| (Reverse((Point::new(x, y) - near).length().to_bits()), y as i64, x as i64);
        let outside = self.bounds.into_iter().flat_map(|bounds| clearing(near, bounds));
        let mut queue: BinaryHeap<_> = outside.chain([(near.x, near.y)]).map(ranked).collect();
        let mut tried = FxHashSet::default();
        while let Some((_, y, x)) = queue.pop() {
            let corner = Point::new(x as f64, y as f64);
            let Some(obstacle) = self.overlapping(Rect::new(corner, size).grown(MARGIN)).next() else { return corner };
            if tried.len() < MOST_TRIES && tried.insert((x, y)) {
                queue.extend(clearing(corner, self.rects[obstacle]).map(ranked));
            }
        }
        near
    }
}

fn envelope(rect: Rect) -> AABB<[f64; 2]> {
    AABB::from_corners([rect.min.x, rect.min.y], [rect.max.x, rect.max.y])
}

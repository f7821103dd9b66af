//! Drawing a carried card into line with its neighbours.

use super::Scene;
use flow_core::Key;
use flow_core::geometry::{Point, Rect};

/// How near a line pulls, in pixels, and how far away a neighbour may be, in flow units.
const PULL: f64 = 5.0;
const NEIGHBOURHOOD: f64 = 480.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snap {
    pub by: Point,
    /// The lines that show what it is level with.
    pub guides: Vec<[Point; 2]>,
}

impl Scene {
    /// `by`, or a step near it that lines the carried cards up with a neighbour's left or top side.
    pub fn snap(&self, is_carried: impl Fn(Key) -> bool, by: Point, zoom: f64) -> Snap {
        let carried = Rect::around(self.blocks.iter().filter(|block| is_carried(block.key)).map(|block| block.rect));
        let Some(moved) = carried.map(|rect| rect.moved(by)) else { return Snap { by, guides: Vec::new() } };
        let nearest = |side: fn(Point) -> f64| {
            let others = self.blocks_in(moved.grown(NEIGHBOURHOOD)).filter(|block| !is_carried(block.key));
            let offset = |rect: &Rect| side(rect.min - moved.min).abs();
            let distance = |rect: &Rect| (rect.min - moved.min).length();
            let level = others.map(|block| block.rect).filter(|rect| offset(rect) * zoom <= PULL);
            level.min_by(|a, b| offset(a).total_cmp(&offset(b)).then(distance(a).total_cmp(&distance(b))))
        };
        let (column, row) = (nearest(|point| point.x), nearest(|point| point.y));
        let corner = Point::new(column.unwrap_or(moved).min.x, row.unwrap_or(moved).min.y);
        let snapped = moved.moved(corner - moved.min);
        let down = column.map(|other| other.union(snapped)).map(|both| [both.min, Point::new(both.min.x, both.max.y)]);
        let across = row.map(|other| other.union(snapped)).map(|both| [both.min, Point::new(both.max.x, both.min.y)]);
        Snap { by: by + (corner - moved.min), guides: down.into_iter().chain(across).collect() }
    }
}

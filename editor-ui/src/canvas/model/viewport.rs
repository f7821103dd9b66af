use flow_core::geometry::{Point, Rect, Size};
use std::fmt;

const MIN_ZOOM: f64 = 0.01;
const MAX_ZOOM: f64 = 2.5;
/// Below this the words on a card cannot be read, so it is drawn as a block.
const READABLE_ZOOM: f64 = 0.5;
/// Around what is brought into view, in pixels.
const PADDING: f64 = 56.0;

/// A flow point `p` is drawn at `p * zoom + offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    pub offset: Point,
    pub zoom: f64,
}

impl Default for Viewport {
    fn default() -> Self {
        Self { offset: Point::default(), zoom: 1.0 }
    }
}

fn middle(size: Size) -> Point {
    Point::new(size.width, size.height) * 0.5
}

impl Viewport {
    /// From `X,Y,ZOOM`.
    pub fn parse(text: &str) -> Option<Self> {
        let numbers: Vec<f64> = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
        let &[x, y, zoom] = &numbers[..] else { return None };
        let offset = Point::new(x, y);
        (offset.is_drawable() && zoom > 0.0).then(|| Self { offset, zoom: zoom.clamp(MIN_ZOOM, MAX_ZOOM) })
    }

    pub fn centered_on(point: Point, zoom: f64, size: Size) -> Self {
        Self { offset: (middle(size) - point * zoom).rounded(), zoom }
    }

    /// Shows all of `content`, at no more than its actual size.
    pub fn fitting(content: Rect, size: Size) -> Self {
        let scale = |room: f64, needed: f64| (room - 2.0 * PADDING) / needed.max(1.0);
        let zoom = scale(size.width, content.width()).min(scale(size.height, content.height()));
        Self::centered_on(content.center(), zoom.clamp(MIN_ZOOM, 1.0), size)
    }

    /// The whole flow if it can be read that way, and otherwise its beginning.
    pub fn opening(content: Rect, start: Rect, size: Size) -> Self {
        let whole = Self::fitting(content, size);
        if whole.is_readable() {
            return whole;
        }
        let zoom = 0.75;
        let reach = (middle(size) - Point::new(PADDING, PADDING)) * (1.0 / zoom);
        let keep_filled = |wanted: f64, min: f64, max: f64, reach: f64| match max - min > 2.0 * reach {
            true => wanted.max(min + reach).min(max - reach),
            false => (min + max) / 2.0,
        };
        let x = keep_filled(start.center().x, content.min.x, content.max.x, reach.x);
        Self::centered_on(
            Point::new(x, keep_filled(start.center().y, content.min.y, content.max.y, reach.y)),
            zoom,
            size,
        )
    }

    /// This view if `subject` can be read in it, and otherwise one with it in the middle.
    pub fn revealing(self, subject: Rect, size: Size) -> Self {
        match self.is_readable() {
            true if self.visible(size).encloses(subject) => self,
            true => Self::centered_on(subject.center(), self.zoom, size),
            false => Self::centered_on(subject.center(), 1.0, size),
        }
    }

    pub fn is_readable(self) -> bool {
        self.zoom >= READABLE_ZOOM
    }

    pub fn to_screen(self, point: Point) -> Point {
        point * self.zoom + self.offset
    }

    pub fn to_flow(self, point: Point) -> Point {
        (point - self.offset) * (1.0 / self.zoom)
    }

    pub fn rect_to_screen(self, rect: Rect) -> Rect {
        Rect { min: self.to_screen(rect.min), max: self.to_screen(rect.max) }
    }

    pub fn rect_to_flow(self, rect: Rect) -> Rect {
        Rect { min: self.to_flow(rect.min), max: self.to_flow(rect.max) }
    }

    pub fn visible(self, size: Size) -> Rect {
        self.rect_to_flow(Rect::new(Point::default(), size))
    }

    pub fn panned(self, by: Point) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    /// What is under the screen point `pivot` stays there.
    pub fn zoomed(self, factor: f64, pivot: Point) -> Self {
        let zoom = (self.zoom * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        Self { offset: pivot - self.to_flow(pivot) * zoom, zoom }
    }

    pub fn zoomed_in_middle(self, factor: f64, size: Size) -> Self {
        self.zoomed(factor, middle(size))
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{},{},{}", self.offset.x, self.offset.y, self.zoom)
    }
}

//! The measures of a card. Layout, hit tests and the style sheet agree on them without measuring a page.

use super::Node;
use crate::geometry::{Point, Size};

pub const WIDTH: f64 = 240.0;
pub const HEADER: f64 = 40.0;
pub const CORNER: f64 = 10.0;
pub const LINE: f64 = 18.0;
/// Below the wording.
pub const GAP: f64 = 8.0;
/// One exit, or the line of what the node saves.
pub const ROW: f64 = 26.0;
/// The room that the chip of a jump edge takes to the right of its port.
pub const CHIP_WIDTH: f64 = 132.0;
/// Where edges arrive, from the card's corner.
pub const INPUT: Point = Point::new(0.0, HEADER / 2.0);

const LETTERS_A_LINE: usize = 33;
const MOST_LINES: usize = 3;

impl Node {
    pub fn wording_lines(&self) -> usize {
        self.says.width().div_ceil(LETTERS_A_LINE).min(MOST_LINES)
    }

    pub(super) fn measure(&mut self) {
        let lines = self.wording_lines();
        let wording = if lines == 0 { 0.0 } else { lines as f64 * LINE + GAP };
        let rows = usize::from(!self.saves.is_empty()) + self.port_rows();
        self.size = Size { width: WIDTH, height: HEADER + wording + rows as f64 * ROW };
    }

    /// One for each exit, and a last one from which to draw a new exit.
    pub fn port_rows(&self) -> usize {
        self.exits.len() + usize::from(self.takes_new_exits)
    }

    /// Where the port of that row is, from the card's corner.
    pub fn port_offset(&self, row: usize) -> Point {
        Point::new(WIDTH, self.size.height - (self.port_rows() as f64 - row as f64 - 0.5) * ROW)
    }
}

//! Which edges are shown as a named chip beside their port rather than as a line.

use super::curve::{WIDEST_BEND, is_forward};
use super::structure::{Structure, Tie};
use crate::geometry::Point;
use crate::view::{Flow, card};

/// The most that the layout leaves between two columns.
pub(super) const WIDEST_GAP: f64 = card::CHIP_WIDTH + WIDEST_BEND;
/// From the far side of one column to the far side of its neighbour.
const TWO_COLUMNS: f64 = 2.0 * card::WIDTH + WIDEST_GAP;
/// About as far up or down as a screen shows.
const IN_SIGHT: f64 = 600.0;
/// About as far up or down as the next card stands.
const NEXT_DOOR: f64 = 260.0;

#[derive(Clone, Debug, Default)]
pub struct Jumps {
    ties: Vec<Tie>,
}

impl Jumps {
    /// Stays right while cards move; only added, removed or retargeted edges and nodes outdate it.
    pub fn of(flow: &Flow) -> Self {
        Self { ties: Structure::of(flow).ties }
    }

    /// Whether that edge of the flow is a chip, with its port shown at `from` and its target's input at `to`.
    pub fn is_jump(&self, edge_index: usize, from: Point, to: Point) -> bool {
        self.ties.get(edge_index).is_some_and(|tie| tie.is_jump(from, to))
    }
}

impl Tie {
    pub(super) fn is_jump(self, from: Point, to: Point) -> bool {
        let (across, down) = ((to.x - from.x).abs(), (to.y - from.y).abs());
        let is_line = match (self, is_forward(from, to)) {
            (Self::Spine | Self::ToItself, _) | (Self::Onward, true) => true,
            (Self::Shortcut, true) => across <= TWO_COLUMNS,
            (Self::Common, forward) => forward && across <= WIDEST_GAP && down <= NEXT_DOOR,
            (Self::Loose, _) | (Self::Onward | Self::Shortcut, false) => across <= TWO_COLUMNS && down <= IN_SIGHT,
        };
        !is_line
    }
}

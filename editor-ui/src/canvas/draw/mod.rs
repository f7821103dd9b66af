//! Putting the model on the screen.

mod card;
mod cards;
mod colours;
mod minimap;
mod painter;
mod sheet;

use super::model::Tone;
pub use cards::{CardLayer, Cards, Look};
pub use colours::Colours;
pub use minimap::Minimap;
pub use sheet::Sheet;

/// How a node or an edge shows in the still picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Full,
    Lit(Tone),
    /// Something else is being picked out.
    Dimmed,
    /// A gesture has taken it off the picture.
    Lifted,
}

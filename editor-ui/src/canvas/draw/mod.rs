//! Putting the model on the screen.

mod card;
mod cards;
mod colours;
mod minimap;
mod painter;
mod sheet;

pub use cards::{CardLayer, Cards, Look};
pub use colours::Colours;
pub use minimap::Minimap;
pub use sheet::Sheet;

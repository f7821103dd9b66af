//! The canvas without a browser: geometry, hit tests and gestures, tested natively.

mod gesture;
mod hit;
mod lighting;
mod marks;
mod placement;
mod scene;
mod snap;
#[cfg(test)]
mod tests;
mod viewport;

pub use gesture::{Action, Button, Gesture, Input, Pointer, Wire};
pub use hit::Hit;
pub use lighting::{Lighting, Stamp, Tints, Tone};
pub use marks::{Mark, marks};
pub use placement::Placement;
pub use scene::{Block, Damage, Line, Scene};
pub use viewport::Viewport;

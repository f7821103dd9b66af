//! Where cards stand and how their edges are drawn. Flows run from left to right.
//!
//! Only arithmetic that IEEE 754 fixes exactly is used, so every platform gives the same picture.

mod align;
mod band;
mod curve;
mod displayed;
pub(crate) mod graph;
mod jumps;
mod space;
mod spread;
mod structure;
mod survey;
mod tangle;
mod thumbnail;
mod tidy;

pub use align::{Alignment, aligned};
pub use curve::Curve;
pub use displayed::{displayed, needs_layout};
pub use jumps::Jumps;
pub use space::free_spot;
pub use thumbnail::thumbnail;
pub use tidy::tidy;

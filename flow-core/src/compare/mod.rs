//! What differs in meaning between two states of one file.

mod change;

pub use change::{Change, Comparison, Detail, Run, Verb};

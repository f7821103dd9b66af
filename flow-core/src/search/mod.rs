//! Finding and changing the wording of a file. The catalog says which fields hold wording.

mod passages;

pub use passages::{Passage, each_passage};

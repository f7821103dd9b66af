//! Finding and changing the wording of a file. The catalog says which fields hold wording.

mod found;
mod fuzzy;
mod matcher;
mod passages;
mod reserved;

pub use found::{Excerpt, Found, Hit, Place};
pub use fuzzy::Fuzzy;
pub use matcher::Query;
pub use passages::{Passage, each_passage};
pub use reserved::Reserved;

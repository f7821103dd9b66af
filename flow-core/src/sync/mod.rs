//! Keeping one draft the same on the server and in every tab.

mod protocol;
mod replica;

pub use protocol::{Batch, BatchId, Commit, Draft, FlowSummary, Problem, Revision, Topic};
pub use replica::{Diverged, Held, Replica, Resolution};

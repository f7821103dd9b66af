//! Keeping one draft the same on the server and in every tab.

mod protocol;

pub use protocol::{Batch, BatchId, Commit, Draft, FlowSummary, Problem, Revision};

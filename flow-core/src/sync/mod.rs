//! Keeping one draft the same on the server and in every tab.

mod files;
mod held;
mod inbox;
mod protocol;
mod replica;
mod socket;

pub use files::{Folder, Objection, OnDisk, Unopened};
pub use held::{Held, Resolution};
pub use inbox::Inbox;
pub use protocol::{Batch, BatchId, Commit, Draft, FlowSummary, Problem, Revision, TemplateSummary, Topic};
pub use replica::{Diverged, Replica};
pub use socket::{Ending, Presence, Push, Report, TabId, Whereabouts};

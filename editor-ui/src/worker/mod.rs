//! Checks, layout and export, off the page's thread, on a copy of the document that is fed the same edits.

mod client;
mod coverage;
mod host;
mod jobs;
mod running;
mod testing;

pub use client::Worker;
pub use coverage::{Account, Holder, Loss, Reason};
pub use host::{serve, start};
pub(crate) use jobs::Request;
pub use jobs::{Answer, ExportFailure, Exported, Job, RuleText};
pub use testing::{TestAnswer, TestJob};

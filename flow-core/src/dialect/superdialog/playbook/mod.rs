//! SuperDialog's playbooks: compiled from flows, read, written and run.

pub mod compile;
pub mod engine;
pub(super) mod keywords;
pub mod model;
mod read;
pub(super) mod write;

pub use read::{PlaybookError, is_playbook, read};

//! SuperDialog's playbooks.

pub mod engine;
pub mod model;

//! What whoever runs a server sees of it: the log of requests and the metrics. docs/operating/README.md is their guide.

pub mod metrics;
pub mod requests;
pub mod rest;

use std::sync::atomic::AtomicBool;

/// What the program that runs a server settles for it.
#[derive(Default)]
pub struct Operating {
    /// Without one, there are no metrics to be had.
    metrics_token: Option<String>,
    /// Has the allocator give what is free back to the system.
    release_memory: Option<fn()>,
    /// Whether anyone has asked for anything since `rest` last looked.
    was_used: AtomicBool,
}

impl Operating {
    pub fn new(metrics_token: Option<String>, release_memory: fn()) -> Self {
        Self { metrics_token, release_memory: Some(release_memory), ..Self::default() }
    }
}

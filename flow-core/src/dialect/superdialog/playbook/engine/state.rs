//! All that a conversation remembers, apart from its history. The runtime folds a log; this keeps only the outcome.

use crate::dialect::superdialog::engine::state::Values;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub flow: Key,
    /// Where it is on the canvas. Within a chain of nodes this moves on while the checkpoint stays.
    pub node: Key,
    pub checkpoint: String,
    pub visit: Visit,
    /// The places of the checkpoints that have been left.
    pub completed: BTreeSet<Key>,
    pub has_ended: bool,
    pub slots: Values,
    /// The slots that nothing has confirmed.
    pub provisional: BTreeSet<String>,
    /// What has been written over the playbook's own `env`, which is never stored.
    pub env: Values,
    /// Each has `ok`, `status`, `data` and `error`.
    pub results: Values,
    /// The tools that have been called.
    pub called: BTreeSet<String>,
    /// Slots, results and `env`, as people and tests see them.
    pub variables: Values,
}

/// What is forgotten on each advance.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Visit {
    pub turns: i64,
    pub silences: i64,
    /// From the director to the talker.
    pub note: Option<String>,
    /// The latest distinct scripted lines.
    pub spoken: Vec<String>,
    pub has_run_pipeline: bool,
}

impl State {
    pub fn new(flow: Key) -> Self {
        Self {
            flow,
            node: flow,
            checkpoint: String::new(),
            visit: Visit::default(),
            completed: BTreeSet::new(),
            has_ended: false,
            slots: Values::default(),
            provisional: BTreeSet::new(),
            env: Values::default(),
            results: Values::default(),
            called: BTreeSet::new(),
            variables: Values::default(),
        }
    }

    pub fn is_confirmed(&self, slot: &str) -> bool {
        self.slots.get(slot).is_some() && !self.provisional.contains(slot)
    }
}

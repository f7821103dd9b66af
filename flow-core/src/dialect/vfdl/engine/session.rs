//! What the engine keeps between events.

use crate::run::Variables;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    pub conversation_id: String,
    pub visit: Visit,
    pub variables: Arc<Variables>,
    /// The gate has its values, and waits for them to be confirmed.
    pub is_pending: bool,
    pub screen: Option<Screen>,
    pub artifacts_sent: u64,
    pub phase: Phase,
}

/// A state as it was entered. Its texts are filled in from these values, so an edit of its wording shows at once.
#[derive(Clone, Serialize, Deserialize)]
pub struct Visit {
    pub state: Key,
    pub variables: Arc<Variables>,
}

/// The last artifact that a state sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Screen {
    pub visit: Visit,
    /// What has been put into its form since.
    pub filled: Variables,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Running,
    /// `flow_end` has been sent, and the agent goes on talking.
    Complete,
    Closed,
}

impl Session {
    pub fn new(conversation_id: &str, state: Key) -> Self {
        Self {
            conversation_id: conversation_id.into(),
            visit: Visit { state, variables: Arc::default() },
            variables: Arc::default(),
            is_pending: false,
            screen: None,
            artifacts_sent: 0,
            phase: Phase::Running,
        }
    }

    pub fn is_closed(&self) -> bool {
        self.phase == Phase::Closed
    }
}

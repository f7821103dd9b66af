//! What is kept of a conversation between events.

use super::bundle::{Node, is_required};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::java;
use crate::run::{Json, Time, Variables};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

pub const PERSONA_SLOT: &str = "__activePersonaId";

#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    pub conversation_id: String,
    pub at: Key,
    /// The nodes that wait for a sub-flow, outermost first.
    pub callers: Vec<Key>,
    /// Every value is text. A sub-flow's copy always replaces its caller's, so one map serves them all.
    pub slots: Variables,
    /// The request that the node it is at has sent.
    pub approval: Option<Approval>,
    pub has_ended: bool,
    /// Each flow that has ended before another began, with its slots, oldest first.
    pub finished: Vec<(Key, Variables)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Approval {
    pub text: String,
    /// When it decides itself, and how many seconds after the request that is.
    pub deadline: Option<(Time, u64)>,
}

/// What a node waits for, other than the visitor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Resume,
    Approval,
    Routine,
}

impl State {
    pub fn new(at: Key, conversation_id: &str) -> Self {
        Self {
            conversation_id: conversation_id.into(),
            at,
            callers: Vec::new(),
            slots: Variables::new(),
            approval: None,
            has_ended: false,
            finished: Vec::new(),
        }
    }

    pub fn slot(&self, name: &str) -> Option<&str> {
        self.slots.get(name)?.as_str()
    }

    pub fn filled(&self, name: &str) -> Option<&str> {
        self.slot(name).filter(|value| !java::is_blank(value))
    }

    /// Whether a question or a form has all that it asks for.
    pub fn satisfies(&self, node: Node<'_>) -> bool {
        if node.is_form() {
            return node.form_fields().all(|(name, field)| !is_required(field) || self.filled(name).is_some());
        }
        node.asks() && written_by(node.step).is_some_and(|slot| self.filled(slot).is_some())
    }

    pub fn skips(&self, node: Node<'_>) -> bool {
        self.satisfies(node) && !node.step.overrides()
    }

    /// `node` is the one that it is at.
    pub fn wait(&self, node: Node<'_>) -> Option<Wait> {
        match node.step.node_type? {
            NodeType::Suspend => Some(Wait::Resume),
            NodeType::HumanApproval if self.approval.is_some() => Some(Wait::Approval),
            NodeType::ScheduleAgent if self.slots.contains_key(&routine_slots(node)[0]) => Some(Wait::Routine),
            _ => None,
        }
    }
}

/// Where a routine that is under way keeps its id, and the time at which it began.
pub fn routine_slots(node: Node<'_>) -> [String; 2] {
    ["pending", "startedAt"].map(|part| format!("__scheduleAgent_{part}_{}", node.step.id()))
}

/// A value from outside, as a slot holds it.
pub fn as_text(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        other => other.to_string(),
    }
}

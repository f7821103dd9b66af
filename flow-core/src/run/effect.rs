//! What a conversation does.

use super::{Call, Event, Json, Response, Variables, Verdict};
use crate::tree::Key;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};

/// A node of one of the file's flows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    pub flow: Key,
    pub node: Key,
    /// The node's id in the file.
    pub id: CompactString,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// The conversation is now at `to`. There is no `edge` at the start, or on the way into or out of another flow.
    Moved {
        to: Place,
        edge: Option<Key>,
        why: String,
    },
    /// It might have moved, and did not.
    Stayed {
        why: String,
    },
    Said {
        node: Key,
        text: String,
        voice: Voice,
    },
    /// None removes the variable.
    Set {
        name: String,
        #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "present")]
        value: Option<Json>,
    },
    /// A model, or whoever stands in for one, chose. `label` is that of the alternative.
    Decided {
        at: Place,
        label: String,
        verdict: Verdict,
    },
    Called {
        call: Box<Call>,
        response: Response,
    },
    /// Anything else that explains what the runtime did.
    Noted {
        node: Option<Key>,
        text: String,
    },
    /// The runtime did what its author is unlikely to have meant.
    Warned {
        node: Option<Key>,
        text: String,
    },
    /// A message for the runtime's own clients, in its own words.
    Sent(Variables),
    Ended {
        edge: Option<Key>,
        why: String,
    },
}

/// Keeps a null apart from no value.
fn present<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(deserializer).map(Some)
}

/// Where the agent's words come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Voice {
    /// The flow, word for word.
    Scripted,
    Model,
    /// With no model to write them, the text is the instruction that one would follow. A visitor never hears it.
    Described,
}

/// An event with all that came of it. The start has no event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub event: Option<Event>,
    pub effects: Vec<Effect>,
}

//! What a model is sent, and what it sends back.

use super::{Choice, Variables};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Message {
    System(String),
    Visitor(String),
    Agent(String),
    /// A call that the model made, with what it was told in return.
    Tool {
        name: String,
        args: Variables,
        result: String,
    },
}

/// For a decision, its alternatives go with it as function tools.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub messages: Vec<Message>,
    /// Further tools that the runtime offers, although they are not meant for this moment.
    pub other_tools: Vec<crate::tools::ToolSchema>,
}

impl From<Vec<Message>> for Prompt {
    fn from(messages: Vec<Message>) -> Self {
        Self { messages, other_tools: Vec::new() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<Choice>,
}

//! What an engine asks of its host, and the answers.

use super::{Call, Json, Place, Prompt, Response, Variables};
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    Decide(Decision),
    Compose(Brief),
    Call(Call),
}

impl Question {
    /// Whether what a model writes in answer is meant for the visitor. A judge's is not: even `otherwise` is a tool to it.
    pub fn is_answered_aloud(&self) -> bool {
        match self {
            Self::Compose(_) => true,
            Self::Decide(Decision { alternatives, otherwise, .. }) => {
                alternatives.iter().any(|it| Some(&it.id) == otherwise.as_ref() && it.parameters.is_null())
            }
            Self::Call(_) => false,
        }
    }
}

/// A question that the host has yet to answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Asked {
    pub question: Question,
    /// How to put it to a model. A call has none.
    pub prompt: Option<Prompt>,
}

/// A model would choose here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub at: Place,
    /// What is being decided, as one question to a designer.
    pub about: String,
    pub alternatives: Vec<Arc<Alternative>>,
    /// The id of the alternative that a model means when it only speaks. Without one, it must choose.
    pub otherwise: Option<String>,
    /// What a model would most likely choose, to be offered first.
    pub likely: Option<Choice>,
    /// The model is asked only to speak, although it may act. Whoever stands in for it is not asked.
    pub is_unprompted: bool,
}

/// To a model it is a function tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alternative {
    /// Readable and lasting, since tests record it.
    pub id: String,
    pub label: String,
    pub description: String,
    /// A JSON Schema for the object of values that goes with it, or null.
    pub parameters: Json,
    /// The edge that it leads along.
    pub edge: Option<Key>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    /// The id of an alternative. A model may make one up, and each engine takes that as its runtime does.
    pub id: String,
    pub values: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    pub choice: Choice,
    /// A model's further tool calls in the same reply.
    pub further: Vec<Choice>,
    /// What the model says as it chooses.
    pub reply: Option<String>,
    pub criteria: Criteria,
}

/// Whether the visitor has given what a node requires before it is left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criteria {
    #[default]
    Met,
    Unmet,
    /// They have not, and insist on going on.
    Insisting,
}

impl From<Choice> for Verdict {
    fn from(choice: Choice) -> Self {
        Self { choice, ..Self::default() }
    }
}

/// A model would write the agent's words here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub at: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Decided(Verdict),
    Composed(String),
    Responded(Response),
    /// The engine goes on as its runtime does without a model.
    NoModel,
}

//! What the server and the page say to each other about the model.

use super::Answer;
use serde::{Deserialize, Serialize};

/// The server's model. It holds no key and no password.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ModelInfo {
    /// Such as `openai/gpt-5.1`.
    pub name: String,
    pub provider: String,
    pub address: String,
    /// The environment variable that its key is read from.
    pub key_variable: String,
    pub key: KeyState,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum KeyState {
    Set,
    /// The provider needs one.
    Missing,
    /// It is not set, and the server at that address may do without.
    Optional,
}

/// How a test of the connection went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ModelCheck {
    pub milliseconds: u32,
    /// What the model said, if it answered.
    pub reply: Option<String>,
    pub failure: Option<ModelFailure>,
}

/// Why a model gave no answer. The question is still open, and can be put again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[error("{message}")]
pub struct ModelFailure {
    pub kind: FailureKind,
    /// Whole sentences.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = ModelFailureKind))]
#[serde(rename_all = "snake_case")]
pub enum FailureKind {
    NoKey,
    KeyRefused,
    UnknownModel,
    Unreachable,
    TimedOut,
    RateLimited,
    /// The provider has a fault of its own, or is overloaded.
    Unavailable,
    /// The request was refused for some other reason.
    Refused,
    CutOff,
    Empty,
    Malformed,
}

impl ModelFailure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }
}

/// One line of a streamed reply: any number of `words`, then one of the others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Heard {
    Words(String),
    Answer(Answer),
    Failure(ModelFailure),
}

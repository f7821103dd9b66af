//! Conversations that the server holds on a published flow.

use super::{Time, VersionNumber};
use crate::run::{Json, Phase, Report, Variables};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct NewConversation {
    /// The id or name of one of the file's flows. Without it, the first.
    pub flow: Option<String>,
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub variables: Variables,
}

/// The start or one event, with all that came of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ConversationStep {
    /// The conversation's.
    pub id: String,
    /// The version that the conversation began with, and stays on.
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub version: VersionNumber,
    /// The start is 0.
    pub number: u32,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
    /// Null for the start.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
    pub event: Option<Json>,
    #[serde(flatten)]
    pub report: Report,
}

impl ConversationStep {
    /// What the visitor said, if that was the event.
    pub fn heard(&self) -> Option<&str> {
        self.event.as_ref()?["say"].as_str()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct StepPage {
    /// The oldest first.
    pub steps: Vec<ConversationStep>,
    /// If there are more, the `from` that gives them.
    pub next: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ConversationSummary {
    pub id: String,
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub version: VersionNumber,
    pub status: Phase,
    pub node: Option<String>,
    /// Not counting the start, so it is also the number of the latest step.
    pub events: u32,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub started_at: Time,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub updated_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ConversationPage {
    /// The last to start comes first.
    pub conversations: Vec<ConversationSummary>,
    /// If there are more, the `before` that gives them.
    pub next: Option<String>,
}

use super::{PersonId, Time};
use crate::snippet::Snippet;
use crate::sync::FlowSummary;
use serde::{Deserialize, Serialize};

/// What agents get of a flow, and how.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Publishing {
    pub flow: FlowSummary,
    /// Where agents fetch the published file.
    pub address: String,
    /// The id of the engine that new conversations run on: `flow`, or for SuperDialog perhaps `playbook`.
    pub mode: String,
    /// Whether the draft's file or engine is other than the published one.
    pub draft_differs: bool,
    /// The newest first, which is the one in force.
    pub publications: Vec<Publication>,
    pub snippets: Vec<Snippet>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Publication {
    pub version: u32,
    /// The version's name, if it has one.
    pub name: Option<String>,
    pub cause: PublicationCause,
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum PublicationCause {
    /// A flow's first version is published from the start.
    Import,
    Direct,
    Review {
        review: u32,
    },
    RollBack {
        from: u32,
    },
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct RollBack {
    /// The version that you saw published.
    pub from: u32,
    /// One that has been published. Without it, the one that was until the last change.
    pub to: Option<u32>,
}

/// What a flow's token opens. Neither kind opens what the other does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum TokenPurpose {
    /// The files that have been published.
    #[default]
    Fetch,
    /// Conversations on the published version.
    Run,
}

impl TokenPurpose {
    /// Tells whoever finds one what it is.
    pub fn prefix(self) -> &'static str {
        match self {
            Self::Fetch => "turnwise_fetch_",
            Self::Run => "turnwise_run_",
        }
    }
}

/// Lets a program fetch one flow or run it, and nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FetchToken {
    pub id: String,
    pub name: String,
    pub purpose: TokenPurpose,
    pub made_by: PersonId,
    pub made_at: i64,
    /// To within a minute.
    pub used_at: Option<i64>,
}

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NewFetchToken {
    pub token: FetchToken,
    /// It is given only this once.
    pub secret: String,
}

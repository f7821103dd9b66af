use super::OnDisk;
use crate::document::Snapshot;
use crate::edit::{Conflict, Edit};
use crate::team::{Person, PersonId};
use serde::{Deserialize, Serialize};

/// The number of batches that a draft has taken.
pub type Revision = u64;

/// Chosen at random by a batch's author, so that sending it twice is harmless.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(transparent)]
pub struct BatchId(pub String);

/// Edits that are applied together or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Batch {
    pub id: BatchId,
    pub edits: Vec<Edit>,
}

/// A batch as the server applied it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Commit {
    #[cfg_attr(feature = "openapi", schema(value_type = u64))]
    pub revision: Revision,
    pub id: BatchId,
    pub author: PersonId,
    pub edits: Vec<Edit>,
}

/// A draft at one revision. The changes of its snapshot include the edit log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Draft {
    pub flow: FlowSummary,
    #[cfg_attr(feature = "openapi", schema(value_type = u64))]
    pub revision: Revision,
    pub snapshot: Snapshot,
    /// Who asked for it.
    pub you: Person,
}

/// A flow as the home page lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FlowSummary {
    pub id: String,
    pub name: String,
    /// The name that it is exported under.
    pub filename: String,
    pub dialect: String,
    pub flow_count: u32,
    pub node_count: u32,
    #[cfg_attr(feature = "openapi", schema(value_type = u64))]
    pub revision: Revision,
    /// The number of the published version, which at first is the imported file.
    pub published: u32,
    /// Milliseconds since 1970.
    pub updated_at: i64,
    /// Set while it is in the bin.
    pub deleted_at: Option<i64>,
    /// Only under `turnwise edit`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub on_disk: Option<OnDisk>,
}

/// The body of every refusal: problem details, as RFC 9457 has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Problem {
    pub status: u16,
    pub title: String,
    /// A sentence for people, with the place if there is one.
    pub detail: String,
    /// Stable, for programs.
    pub code: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    /// Why a batch was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conflict: Option<Conflict>,
}

/// What an open page shows of a flow apart from its draft, and must fetch again when it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    Comments,
    Versions,
    /// Its reviews, and which version is published.
    Reviews,
    /// Its name, whether it is in the bin, and how its files stand.
    Summary,
}

impl Topic {
    pub const ALL: [Self; 4] = [Self::Comments, Self::Versions, Self::Reviews, Self::Summary];
}

/// A flow to start from, as the gallery has it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TemplateSummary {
    pub id: String,
    pub name: String,
    pub summary: String,
    pub dialect: String,
    pub flow_count: u32,
    pub node_count: u32,
    pub test_count: u32,
}

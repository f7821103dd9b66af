use super::{PersonId, Time};
use crate::sync::Revision;
use serde::{Deserialize, Serialize};

/// Counts a flow's versions from 1, which is the file as it was first imported.
pub type VersionNumber = u32;

/// A draft as it once stood. Its content never changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Version {
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub number: VersionNumber,
    #[cfg_attr(feature = "openapi", schema(value_type = u64))]
    pub revision: Revision,
    pub occasion: Occasion,
    pub name: Option<String>,
    pub made_by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub made_at: Time,
    /// Who changed the draft since the version before.
    pub authors: Vec<PersonId>,
}

/// Why a version was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Occasion {
    Import,
    Asked,
    Pause,
    Review,
    /// Of the version with that number.
    Restore(u32),
}

/// Some of a flow's versions, the newest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct VersionPage {
    pub versions: Vec<Version>,
    /// The `before` that gives the next page, if there is one.
    pub next_before: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Naming {
    /// It is put on one line, and cut at 200 characters.
    pub name: String,
}

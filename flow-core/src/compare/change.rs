use crate::check::{Finding, Owner};
use crate::sync::Draft;
use crate::team::{PersonId, VersionNumber};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Comparison {
    /// In running order, flow by flow.
    pub changes: Vec<Change>,
    /// The nodes whose cards stand elsewhere. That is no change of meaning.
    pub moved: Vec<Key>,
    pub new_problems: Vec<Finding>,
    pub fixed_problems: Vec<Finding>,
}

/// One thing that a person would say had been done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Change {
    pub verb: Verb,
    /// A clause in plain words, with names in backticks, such as "Reworded the instruction of `Ask email`".
    pub summary: String,
    /// The entry that it is chiefly about. For a removal it is only in the old file.
    pub at: Key,
    pub flow: Option<Owner>,
    /// The node that it is in, or that its edge leaves.
    pub node: Option<Owner>,
    pub edge: Option<Key>,
    /// The nodes and edges that were added or removed with it.
    pub parts: Vec<Key>,
    pub details: Vec<Detail>,
    /// Everyone who had a hand in it, where that is known.
    pub authors: Vec<PersonId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    Added,
    Removed,
    Changed,
    Renamed,
    Retargeted,
    Reordered,
}

/// One field, before and after, word by word.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Detail {
    pub label: String,
    pub runs: Vec<Run>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Run {
    Same(String),
    /// Unchanged text that is far from any change, and is shown only on request.
    Distant(String),
    Removed(String),
    Added(String),
}

/// A comparison of two states of a hosted flow, with what it takes to draw it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Compared {
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub from: VersionNumber,
    /// Null for the draft.
    #[cfg_attr(feature = "openapi", schema(value_type = Option<u32>))]
    pub to: Option<VersionNumber>,
    pub comparison: Comparison,
    /// The later state, with removed nodes and edges, and the former courses of edges, put back.
    pub overlay: Draft,
    pub stand_ins: Vec<StandIn>,
}

/// A node or edge of an overlay that shows another as it was, since that one's key is in use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct StandIn {
    pub key: Key,
    pub of: Key,
}

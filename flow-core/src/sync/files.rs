//! What a server that edits files in place says about them.

use serde::{Deserialize, Serialize};

pub const SILENCES_REFUSED: &str = "Silences and supplied variables come from turnwise.toml here. Change them in that \
    file, and this page follows";

/// How a flow's files stand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OnDisk {
    /// Its file is code that computes it, so it cannot be edited.
    pub is_computed: bool,
    /// Those that are left alone until they open again.
    pub unopened: Vec<Unopened>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Unopened {
    /// From the folder that is being edited.
    pub path: String,
    /// With the line, if there is one.
    pub why: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Folder {
    pub path: String,
    /// The files that look like flows, but have yet to open.
    pub unopened: Vec<Unopened>,
}

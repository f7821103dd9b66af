//! What a deploy did, or would do.

use crate::check::Finding;
use crate::compare::Comparison;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeployReport))]
pub struct Report {
    /// In the order of the files. Empty if it stopped before it knew what to do, and so changed nothing.
    pub flows: Vec<Deployed>,
    /// The slots that were added for flows that were there already, or in a dry run would be.
    pub slots: Vec<String>,
    /// What the person should know, one sentence each.
    pub notes: Vec<String>,
    /// With any of these, nothing was changed.
    pub faults: Vec<Fault>,
    /// Why it stopped.
    pub failure: Option<String>,
}

impl Report {
    pub fn is_complete(&self) -> bool {
        self.faults.is_empty() && self.failure.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeployFault))]
pub struct Fault {
    /// Which of the files it is in, from 0.
    pub source: usize,
    pub finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Deployed {
    pub file: String,
    pub name: String,
    /// Its id on the server, once it has one.
    pub id: Option<String>,
    pub action: Action,
    pub progress: Progress,
    /// In a dry run, what an update would change.
    pub comparison: Option<Comparison>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeployAction))]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Create,
    Update,
    /// The server has it as it is.
    Unchanged,
    /// The server has a flow of its name, and only new flows were asked for.
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeployProgress))]
#[serde(rename_all = "snake_case")]
pub enum Progress {
    NotDone,
    /// It was sent, and the server has not said what became of it.
    Unknown,
    /// It was created, but some of its references still hold the files' ids.
    Unlinked,
    Done,
}

impl Deployed {
    /// A few words for how it stands.
    pub fn standing(&self, is_dry_run: bool) -> &'static str {
        match (self.action, self.progress) {
            (Action::Unchanged, _) => "unchanged",
            (Action::Skip, _) => "skipped",
            (Action::Create, _) if is_dry_run => "to create",
            (Action::Update, _) if is_dry_run => "to update",
            (Action::Create, Progress::Done) => "created",
            (Action::Update, Progress::Done) => "updated",
            (Action::Create, Progress::NotDone) => "not created",
            (Action::Update, Progress::NotDone) => "not updated",
            (Action::Create, Progress::Unknown) => "perhaps created",
            (Action::Update, Progress::Unknown) => "perhaps updated",
            (_, Progress::Unlinked) => "created, not linked",
        }
    }
}

/// Where a server's operator has said that flows go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Destination {
    pub platform: String,
    pub url: String,
    pub agent: String,
}

/// Asks for a hosted flow to be deployed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = DeployOrder))]
#[serde(deny_unknown_fields)]
pub struct Order {
    /// The published version. If another has been published since, nothing is done.
    pub version: u32,
    #[serde(default)]
    pub dry_run: bool,
}

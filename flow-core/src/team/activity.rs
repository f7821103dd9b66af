use super::{PersonId, Role, Time};
use serde::{Deserialize, Serialize};

/// A line of the activity log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Activity {
    /// A later entry has a greater one.
    pub id: String,
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
    /// None for what concerns the team.
    pub flow: Option<NamedFlow>,
    /// That flow has been deleted for ever.
    pub is_flow_gone: bool,
    pub deed: Deed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ActivityPage {
    pub entries: Vec<Activity>,
    /// To send as `before` for the older entries, if there are any.
    pub next: Option<String>,
}

/// With the name that it had at the time, since the log outlives a flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct NamedFlow {
    pub id: String,
    pub name: String,
}

/// It is stored as JSON, so variants and fields may be added but not changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Deed {
    Invited {
        role: Role,
    },
    Joined {
        role: Role,
    },
    ChangedRole {
        person: PersonId,
        role: Role,
    },
    Removed {
        person: PersonId,
    },
    MadeResetLink {
        person: PersonId,
    },
    /// Whoever held the link chose this person's password. None made it on the command line.
    UsedResetLink {
        made_by: Option<PersonId>,
    },
    ChangedPassword,
    SignedInThrough {
        provider: String,
    },
    /// With no invitation, by one of the operator's rules.
    JoinedThrough {
        provider: String,
        role: Role,
    },
    LinkedProvider {
        provider: String,
    },
    /// Whoever held the reset link chose the account at the provider. None made it on the command line.
    LinkedByResetLink {
        provider: String,
        made_by: Option<PersonId>,
    },
    UnlinkedProvider {
        provider: String,
    },
    ChangedName {
        from: String,
    },
    RevokedInvitation {
        role: Role,
    },
    MadeToken {
        name: String,
    },
    RevokedToken {
        name: String,
    },
    SetApprovals {
        count: u32,
    },

    CreatedFlow,
    RenamedFlow {
        from: String,
    },
    BinnedFlow,
    UnbinnedFlow,
    DestroyedFlow,

    /// A spell of work, which ended in that version.
    Edited {
        version: u32,
    },
    ImportedOver {
        version: u32,
    },
    NamedVersion {
        version: u32,
        name: String,
    },
    RestoredVersion {
        version: u32,
    },

    Commented {
        thread: String,
        /// Such as "Ask email › Instruction".
        place: String,
        /// Its start on one line, with mentions as names and secrets masked.
        excerpt: String,
        mentions: Vec<PersonId>,
        is_reply: bool,
    },
    ResolvedThread {
        thread: String,
        place: String,
    },
    ReopenedThread {
        thread: String,
        place: String,
    },

    RequestedReview {
        review: u32,
        message: String,
        reviewers: Vec<PersonId>,
    },
    UpdatedReview {
        review: u32,
        version: u32,
    },
    Approved {
        review: u32,
        message: String,
    },
    RequestedChanges {
        review: u32,
        message: String,
    },
    WithdrewReview {
        review: u32,
    },
    Published {
        review: Option<u32>,
        version: u32,
    },
    RolledBack {
        from: u32,
        to: u32,
    },
    Deployed {
        version: u32,
        /// The address of the server that it was sent to.
        to: String,
        /// False if it stopped before the end.
        is_complete: bool,
    },
    MadeFetchToken {
        name: String,
    },
    RevokedFetchToken {
        name: String,
    },
    MadeRunToken {
        name: String,
    },
    RevokedRunToken {
        name: String,
    },
}

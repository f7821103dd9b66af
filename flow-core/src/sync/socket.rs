//! What is said over the socket of an open flow.

use super::{Commit, Revision, Topic};
use crate::edit::Address;
use crate::team::{Person, PersonId};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

/// From the server to a tab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Push {
    /// The first message. Nothing from before it is sent again.
    Welcome {
        revision: Revision,
        you: Person,
        present: Vec<Presence>,
    },
    Commit(Commit),
    /// The draft has got this far. It stands in for a commit that is too large to push, and is the sign of life.
    Revision(Revision),
    Changed(Topic),
    Present(Presence),
    Left(TabId),
    /// Your name or role has changed.
    You(Person),
    /// The last message.
    Ended(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    SignedOut,
    /// From the team.
    Removed,
    /// It has been deleted for ever.
    FlowGone,
}

/// From a tab to the server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report {
    At(Whereabouts),
}

/// Given by the server to each socket.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TabId(pub u64);

/// A tab that has said where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    pub tab: TabId,
    pub person: PersonId,
    pub at: Whereabouts,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Whereabouts {
    /// The flow of the file that is on the canvas.
    pub flow: Key,
    /// Nodes, or one edge.
    pub selected: Vec<Key>,
    /// The field that has the focus.
    pub field: Option<Address>,
}

impl Whereabouts {
    /// Of a larger selection only this many are told.
    pub const MOST_SELECTED: usize = 200;
}

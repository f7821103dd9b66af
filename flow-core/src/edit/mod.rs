//! The one door for every change to a document.

mod apply;
mod diff;
mod history;
mod rebase;
mod text_merge;
mod transaction;

pub use diff::diff;
pub use history::{History, Step};
pub use rebase::Rebase;
pub(crate) use text_merge::{merge_text, merge_words};
pub use transaction::{Address, Transaction};

use crate::check::Waiver;
use crate::document::{Note, Snapshot};
use crate::geometry::Point;
use crate::run::Response;
use crate::testing::Test;
use crate::tree::{Key, Name, Subtree, Value};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One change, carrying what it expects to replace. `after` names the sibling before; none is the front.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    /// Changes an entry that has no children.
    Set {
        key: Key,
        #[cfg_attr(feature = "openapi", schema(value_type = crate::tree::Held))]
        old: Value,
        #[cfg_attr(feature = "openapi", schema(value_type = crate::tree::Held))]
        new: Value,
    },
    Insert {
        parent: Key,
        after: Option<Key>,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<crate::tree::Row>))]
        rows: Subtree,
    },
    Remove {
        parent: Key,
        after: Option<Key>,
        #[cfg_attr(feature = "openapi", schema(value_type = Vec<crate::tree::Row>))]
        rows: Subtree,
    },
    Rename {
        key: Key,
        old: Name,
        new: Name,
    },
    /// Moves an entry among its siblings, from after `old` to after `new`.
    Reorder {
        key: Key,
        old: Option<Key>,
        new: Option<Key>,
    },
    /// Changes a position that is kept beside the file.
    Place {
        key: Key,
        old: Option<Point>,
        new: Option<Point>,
    },
    /// Adds, changes or removes a sticky note.
    Note {
        key: Key,
        old: Option<Note>,
        new: Option<Note>,
    },
    /// Tells the checker something.
    Grant(Waiver),
    Revoke(Waiver),
    /// Adds, changes or removes a test.
    Test {
        key: Key,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
        old: Option<Arc<Test>>,
        #[cfg_attr(feature = "openapi", schema(value_type = Option<Object>))]
        new: Option<Arc<Test>>,
    },
    /// Adds, changes or removes the mock that answers the outside call of that name.
    Mock {
        name: String,
        old: Option<Box<Response>>,
        new: Option<Box<Response>>,
    },
    /// Chooses the engine that runs the flow, by its id. None is the default.
    Mode {
        old: Option<String>,
        new: Option<String>,
    },
    /// Replaces the whole text. The new one becomes the base of export.
    Replace {
        #[cfg_attr(feature = "openapi", schema(no_recursion))]
        old: Box<Snapshot>,
        #[cfg_attr(feature = "openapi", schema(no_recursion))]
        new: Box<Snapshot>,
    },
}

impl Edit {
    pub fn inverse(&self) -> Self {
        match self.clone() {
            Self::Set { key, old, new } => Self::Set { key, old: new, new: old },
            Self::Insert { parent, after, rows } => Self::Remove { parent, after, rows },
            Self::Remove { parent, after, rows } => Self::Insert { parent, after, rows },
            Self::Rename { key, old, new } => Self::Rename { key, old: new, new: old },
            Self::Reorder { key, old, new } => Self::Reorder { key, old: new, new: old },
            Self::Place { key, old, new } => Self::Place { key, old: new, new: old },
            Self::Note { key, old, new } => Self::Note { key, old: new, new: old },
            Self::Test { key, old, new } => Self::Test { key, old: new, new: old },
            Self::Mock { name, old, new } => Self::Mock { name, old: new, new: old },
            Self::Mode { old, new } => Self::Mode { old: new, new: old },
            Self::Grant(waiver) => Self::Revoke(waiver),
            Self::Revoke(waiver) => Self::Grant(waiver),
            Self::Replace { old, new } => Self::Replace { old: new, new: old },
        }
    }

    /// The entry that it changes.
    pub fn subject(&self) -> Key {
        match self {
            Self::Set { key, .. }
            | Self::Rename { key, .. }
            | Self::Reorder { key, .. }
            | Self::Place { key, .. }
            | Self::Test { key, .. }
            | Self::Note { key, .. } => *key,
            Self::Insert { parent, rows, .. } | Self::Remove { parent, rows, .. } => {
                rows.first().map_or(*parent, |row| row.key)
            }
            Self::Grant(waiver) | Self::Revoke(waiver) => waiver.scope(),
            Self::Mock { .. } | Self::Mode { .. } | Self::Replace { .. } => Key::ROOT,
        }
    }
}

/// The batch that takes `edits` back.
pub fn inverse(edits: &[Edit]) -> Vec<Edit> {
    edits.iter().rev().map(Edit::inverse).collect()
}

/// Appends `later`, folding repeated changes of one value into one so that typing stays small.
pub fn extend_folding(edits: &mut Vec<Edit>, later: impl IntoIterator<Item = Edit>) {
    for edit in later {
        match (edits.last_mut(), edit) {
            (Some(Edit::Set { key: last, new: reached, .. }), Edit::Set { key, old, new })
                if *last == key && *reached == old =>
            {
                *reached = new;
            }
            (Some(Edit::Insert { rows, .. }), Edit::Set { key, old, new })
                if rows.last().is_some_and(|row| row.key == key && row.value == old) =>
            {
                rows.last_mut().into_iter().for_each(|row| row.value = new.clone());
            }
            (Some(Edit::Note { key: last, new: reached, .. }), Edit::Note { key, old, new })
                if *last == key && *reached == old =>
            {
                *reached = new;
            }
            (Some(Edit::Mock { name: last, new: reached, .. }), Edit::Mock { name, old, new })
                if *last == name && *reached == old =>
            {
                *reached = new;
            }
            (_, edit) => edits.push(edit),
        }
    }
}

/// Why a batch was not applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[error("{cause}")]
pub struct Conflict {
    pub key: Key,
    pub cause: Cause,
    /// What the refused edit would have written, as text.
    pub mine: Option<String>,
    /// What stands there instead.
    pub theirs: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[error("it was changed somewhere else in the meantime")]
    Changed,
    #[error("it was deleted somewhere else in the meantime")]
    Gone,
    #[error("this file cannot hold that change")]
    Malformed,
}

impl Conflict {
    pub(crate) fn new(key: Key, cause: Cause) -> Self {
        Self { key, cause, mine: None, theirs: None }
    }
}

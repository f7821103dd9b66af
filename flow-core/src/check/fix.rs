//! Changes that make a finding go away.

use crate::edit::{Address, Transaction, merge_text};
use crate::intent::{Refusal, graph};
use crate::tree::{At, Key};
use crate::view::Flow;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Fix {
    /// The words on its button, such as "Change it to `ONCE`".
    pub label: String,
    pub certainty: Certainty,
    pub repairs: Vec<Repair>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// It is plainly what the author meant, and loses nothing, so it may be made unasked.
    Sure,
    /// A person must choose it.
    Offered,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Repair {
    Set {
        at: Address,
        value: Json,
    },
    /// Changes part of a text. Repairs to other words of the same text, and typing in them, are kept.
    Reword {
        entry: Key,
        old: String,
        new: String,
    },
    /// Adds to a list, or with a `name` to a map.
    Append {
        to: Address,
        name: Option<String>,
        value: Json,
    },
    Remove(Key),
    /// Makes text of a value that is read as something else, spelt as it is in the file.
    Quote(Key),
    Rename {
        entry: Key,
        name: String,
    },
    Reorder {
        entry: Key,
        after: Option<Key>,
    },
    /// Deletes nodes, with the edges at either end, and edges.
    Delete(Vec<Key>),
}

impl Fix {
    pub fn sure(label: impl Into<String>, repairs: impl IntoIterator<Item = Repair>) -> Self {
        Self { label: label.into(), certainty: Certainty::Sure, repairs: repairs.into_iter().collect() }
    }

    pub fn offered(label: impl Into<String>, repairs: impl IntoIterator<Item = Repair>) -> Self {
        Self { certainty: Certainty::Offered, ..Self::sure(label, repairs) }
    }

    /// `flow` is the one that the finding is in.
    pub(crate) fn carry_out(&self, change: &mut Transaction<'_>, flow: &Flow) -> Result<(), Refusal> {
        self.repairs.iter().try_for_each(|repair| repair.carry_out(change, flow))
    }
}

impl Repair {
    pub fn set(at: At<'_>, value: impl Into<Json>) -> Self {
        Self::Set { at: at.key().into(), value: value.into() }
    }

    pub fn reword(at: At<'_>, new: impl Into<String>) -> Self {
        Self::Reword { entry: at.key(), old: at.as_str().unwrap_or_default().into(), new: new.into() }
    }

    fn carry_out(&self, change: &mut Transaction<'_>, flow: &Flow) -> Result<(), Refusal> {
        match self {
            Self::Set { at, value } => change.set(at, value).map(drop),
            Self::Reword { entry, old, new } => {
                let merged = change.at(*entry)?.as_str().and_then(|now| merge_text(old, new, now));
                let text = merged.ok_or_else(|| Refusal("That text has changed since it was checked".into()))?;
                change.set(&(*entry).into(), &text.into()).map(drop)
            }
            Self::Append { to, name, value } => change.append(to, name.as_deref(), value).map(drop),
            Self::Remove(entry) => change.remove(*entry),
            Self::Quote(entry) => change.quote(*entry),
            Self::Rename { entry, name } => change.rename(*entry, name),
            Self::Reorder { entry, after } => change.reorder(*entry, *after),
            Self::Delete(keys) => graph::delete(change, flow, keys),
        }
    }
}

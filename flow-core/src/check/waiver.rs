//! What a team has told the checker. No format has a place for it, so it is kept beside the file.

use crate::document::Document;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Waiver {
    /// The rule with that code reports nothing in a node, a flow or, for `Key::ROOT`, the file.
    Silenced { within: Key, rule: String },
    /// The host gives the variable a value before the flow starts.
    Supplied { flow: Key, variable: String },
}

impl Waiver {
    /// The node or flow that it is about.
    pub fn scope(&self) -> Key {
        match self {
            Self::Silenced { within: scope, .. } | Self::Supplied { flow: scope, .. } => *scope,
        }
    }

    /// The list of `turnwise.toml` that holds it, and its item there.
    pub fn listing(&self) -> (&'static str, &str) {
        match self {
            Self::Silenced { rule, .. } => ("silence", rule),
            Self::Supplied { variable, .. } => ("supplied", variable),
        }
    }

    /// The same, for a scope that may have been given another key.
    pub(crate) fn moved(&self, to: impl Fn(Key) -> Key) -> Self {
        match self.clone() {
            Self::Silenced { within, rule } => Self::Silenced { within: to(within), rule },
            Self::Supplied { flow, variable } => Self::Supplied { flow: to(flow), variable },
        }
    }
}

impl Document {
    /// Some may be about nodes that have been deleted, so that undoing the deletion brings them back.
    pub fn waivers(&self) -> &BTreeSet<Waiver> {
        &self.content.waivers
    }
}

//! What is known about a rule apart from any file. The rules reference and SARIF are written from this.

use crate::dialect::DIALECTS;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Upstream would refuse the flow, or a conversation would certainly break.
    Error,
    Warning,
    Hint,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Rule {
    /// Stable: settings and scripts name it.
    pub code: &'static str,
    /// What its findings are, unless one says otherwise.
    pub severity: Severity,
    /// A few words that name the fault, such as "Node that is never reached".
    pub title: &'static str,
    /// What it looks for and what happens in production, in a sentence or two of Markdown.
    pub about: &'static str,
}

impl Rule {
    /// The shared rules, then each format's own.
    pub fn all() -> impl Iterator<Item = &'static Rule> {
        let own = DIALECTS.iter().flat_map(|dialect| dialect.rules());
        super::shared::RULES.iter().chain(own).copied()
    }

    pub fn named(code: &str) -> Option<&'static Rule> {
        Self::all().find(|rule| rule.code == code)
    }
}

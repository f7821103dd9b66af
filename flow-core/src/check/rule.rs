//! What is known about a rule apart from any file. The rules reference and SARIF are written from this.

use super::names::{did_you_mean, nearest, quoted};
use crate::dialect::{DIALECTS, examiner};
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

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Hint => "hint",
        }
    }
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
    /// The rules under the headings of the reference: the shared ones, each format's own, then those for reading a file.
    pub fn groups() -> impl Iterator<Item = (&'static str, &'static [&'static Rule])> {
        let own = DIALECTS.iter().map(|dialect| (dialect.label(), examiner(*dialect).rules()));
        let reading = ("Reading files", super::reading::RULES);
        [("Shared rules", super::shared::RULES)].into_iter().chain(own).chain([reading])
    }

    pub fn all() -> impl Iterator<Item = &'static Rule> {
        Self::groups().flat_map(|(_, rules)| rules).copied()
    }

    pub fn named(code: &str) -> Option<&'static Rule> {
        Self::all().find(|rule| rule.code == code)
    }

    /// As `named`, or else a message with the nearest code.
    pub fn asked_for(code: &str) -> Result<&'static Rule, String> {
        Self::named(code).ok_or_else(|| {
            let guess = nearest(code, Self::all().map(|rule| rule.code));
            format!("no rule has the code {}{}", quoted(code), did_you_mean(guess))
        })
    }
}

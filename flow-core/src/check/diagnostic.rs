//! What rules report.

use super::{Certainty, Fix, Rule, Severity};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

/// A fault as a rule reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The entry at fault, or for a missing one the map that lacks it.
    pub at: Key,
    pub advice: Advice,
}

/// What helps someone to understand a fault and be rid of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Advice {
    /// The best first.
    pub fixes: Vec<Fix>,
    /// The nodes and edges on which the fault shows, in running order. They may lie in several flows.
    pub path: Vec<Key>,
    /// The variable that the fault is about, if its being supplied by the host would explain it.
    pub unset_variable: Option<String>,
}

impl Advice {
    /// The fix that may be made unasked.
    pub fn sure_fix(&self) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.certainty == Certainty::Sure)
    }
}

impl Diagnostic {
    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.advice.fixes.extend(fix.into());
        self
    }

    pub fn path(&mut self, path: Vec<Key>) -> &mut Self {
        self.advice.path = path;
        self
    }
}

/// The faults, and how many names have been looked at for suggestions.
#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>, pub(super) std::cell::Cell<usize>);

impl Diagnostics {
    pub fn report(&mut self, rule: &'static Rule, at: Key, message: impl Into<String>) -> &mut Diagnostic {
        let Rule { code, severity, .. } = *rule;
        debug_assert!(Rule::named(code) == Some(rule), "`{code}` must be in a list of rules, to be documented");
        self.0.push_mut(Diagnostic { code, severity, message: message.into(), at, advice: Advice::default() })
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|found| found.severity == Severity::Error)
    }
}

//! Faults, and where they are.

pub mod conduct;
mod diagnostic;
mod finding;
mod fix;
mod fix_all;
pub(crate) mod names;
mod origin;
pub mod reading;
mod rule;
pub mod settings;
pub(crate) mod shared;
mod waiver;

pub use diagnostic::{Advice, Diagnostic, Diagnostics};
pub(crate) use finding::Place;
pub use finding::{Finding, Owner};
pub use fix::{Certainty, Fix, Repair};
pub use fix_all::Fixed;
pub use names::{did_you_mean, nearest};
pub(crate) use origin::Paths;
pub use rule::{Rule, Severity};
pub use waiver::Waiver;

use crate::document::Document;
use crate::syntax::WriteError;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub silenced: Vec<Finding>,
}

impl Document {
    /// Every fault that has not been silenced, in the order of the text.
    ///
    /// ```
    /// use flow_core::Document;
    ///
    /// let text = std::fs::read_to_string("examples/booking.yaml")?;
    /// let findings = Document::open(&text.replace("target_node_id: done", "target_node_id: dome"))?.lint()?;
    /// let slip = findings.iter().find(|finding| finding.code == "unknown-target").ok_or("not found")?;
    /// assert_eq!(slip.position.line, 8);
    /// assert!(slip.message.ends_with("did you mean `done`?"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn lint(&self) -> Result<Vec<Finding>, WriteError> {
        Ok(self.checked(self.waivers())?.findings)
    }

    /// As `lint`, under `waivers` in place of the document's own.
    pub fn checked(&self, waivers: &BTreeSet<Waiver>) -> Result<Checked, WriteError> {
        let found = shared::fields::check(self, waivers, &|document| {
            let mut found = Diagnostics::default();
            document.examiner().check(document.root(), document.view(), &mut found);
            if document.is_code() {
                document.examiner().check_as_code(document.root(), &mut found);
            }
            shared::check(document, waivers, &mut found);
            found
        });
        let is_silenced = |finding: &Finding| {
            let mut scopes = finding.node.iter().chain(&finding.flow).map(|owner| owner.key).chain([Key::ROOT]);
            scopes.any(|within| waivers.contains(&Waiver::Silenced { within, rule: finding.code.clone() }))
        };
        let (silenced, findings) = self.locate(found)?.into_iter().partition(is_silenced);
        Ok(Checked { findings, silenced })
    }

    /// What upstream would refuse or drop in the exported file, apart from its faults.
    pub fn export_warnings(&self) -> Vec<String> {
        let mut warnings = self.examiner().export_warnings(self.root(), self.view(), self.syntax());
        warnings.extend(self.examiner().text_warning(&self.content.source.text, self.syntax()));
        shared::secrets::before_export(self.root(), warnings)
    }
}

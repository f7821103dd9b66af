//! A playbook's file, with the checks that SuperDialog makes on loading it.

mod references;
mod types;

use super::model::Playbook;
use crate::check::Rule;
use crate::check::shared::common::WRONG_TYPE;
use crate::secrets::Secrets;
use crate::syntax::{self, Lines, ReadError};
use crate::tree::At;

/// All that SuperDialog would refuse in a playbook, each with its place. It displays as one line for each.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
pub struct PlaybookError(pub Vec<ReadError>);

#[derive(Default)]
struct Faults<'t>(Vec<(&'static Rule, At<'t>, String)>);

impl<'t> Faults<'t> {
    fn report(&mut self, rule: &'static Rule, at: At<'t>, message: String) {
        self.0.push((rule, at, message));
    }

    fn located(self, text: &str, root: At<'_>) -> PlaybookError {
        let (lines, secrets) = (Lines::new(text), Secrets::of(root));
        let locate = |(rule, at, message): (&Rule, At<'_>, String)| {
            let offset =
                if at.value().is_container() || at.is_null() { at.span().start } else { at.span().value_start };
            ReadError {
                code: rule.code.into(),
                message: secrets.mask(&message),
                position: lines.position(offset as usize),
            }
        };
        let mut faults: Vec<ReadError> = self.0.into_iter().map(locate).collect();
        faults.sort_by_key(|fault| fault.position);
        PlaybookError(faults)
    }
}

/// Whether a text is meant as a playbook and not as a flow. It may still have faults.
pub fn is_playbook(text: &str) -> bool {
    let has_journeys = |root: At<'_>| root.get("journeys").is_some() && root.get("nodes").is_none();
    text.contains("journeys") && syntax::read(text, &[]).is_ok_and(|(_, tree)| has_journeys(tree.root()))
}

/// Reads YAML, in which only `true` and `false` are booleans, or JSON.
pub fn read(text: &str) -> Result<Playbook, PlaybookError> {
    let (_, tree) = syntax::read(text, &[]).map_err(|fault| PlaybookError(vec![fault]))?;
    let (root, mut faults) = (tree.root(), Faults::default());
    let data = types::load(text, root, &mut faults);
    if faults.0.is_empty() {
        match serde_json::from_value(data) {
            Ok(playbook) => {
                references::check(&playbook, root, &mut faults);
                if faults.0.is_empty() {
                    return Ok(playbook);
                }
            }
            Err(error) => faults.report(&WRONG_TYPE, root, error.to_string()),
        }
    }
    Err(faults.located(text, root))
}

//! Opening a flow for a program that is written for one format.

use super::Dialect;
use crate::check::{Diagnostics, Finding};
use crate::document::Document;
use crate::syntax::{ReadError, WriteError};

/// Why a flow cannot be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The text is not JSON or YAML, or holds no flow.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// It holds something else than was asked for.
    #[error("{0}")]
    Misfit(String),
    /// All that the format's own loader would refuse, each with its line.
    #[error("{}", with_lines(.0))]
    Faults(Vec<Finding>),
    #[error(transparent)]
    Write(#[from] WriteError),
}

fn with_lines(faults: &[Finding]) -> String {
    faults.iter().map(|fault| format!("line {}: {}", fault.position.line, fault.message)).collect::<Vec<_>>().join("\n")
}

pub(super) fn open(text: &str, wanted: &dyn Dialect) -> Result<Document, LoadError> {
    let document = Document::open(text)?;
    match document.dialect() {
        found if found.id() == wanted.id() => Ok(document),
        found => Err(LoadError::Misfit(format!("this is a {} flow, not a {} one", found.label(), wanted.label()))),
    }
}

pub(super) fn refusal(document: &Document, faults: Diagnostics) -> LoadError {
    document.locate(faults).map_or_else(LoadError::Write, LoadError::Faults)
}

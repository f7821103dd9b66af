//! Having a model write a flow, or change one. The host puts each `Question` to the model, and brings back its text.

mod answer;
mod change;
mod describe;
mod mould;
mod rounds;

pub use change::{Amending, Amendment};
pub use describe::{Describing, Made, dialect_writing};
pub(crate) use mould::Mould;
pub use rounds::{ATTEMPTS, Judged, Question, Rounds, Said, Task};

use crate::compare::Compared;
use crate::edit::Edit;
use crate::run::ModelFailure;
use crate::sync::FlowSummary;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// Of a description, or a request for a change.
pub const MAX_REQUEST_BYTES: usize = 64 * 1024;

/// What a dialect tells a model about itself.
pub struct Brief {
    /// How its flows work, in the file's own field names.
    pub guide: &'static str,
    /// A small answer that fits `mould`.
    pub example: &'static str,
    pub(crate) mould: fn() -> Mould,
    /// Adds what follows from the rest of a new flow, so that the model need not write it.
    pub(crate) complete: fn(&mut Json),
}

/// Why a model is not asked this, in a whole sentence.
pub fn objection_to(request: &str) -> Option<String> {
    match request.trim().len() {
        0 => Some("Say in words what you want.".into()),
        1..=MAX_REQUEST_BYTES => None,
        _ => Some(format!("That text is longer than the limit of {} KB.", MAX_REQUEST_BYTES >> 10)),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FlowWanted {
    pub description: String,
    pub dialect: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ChangeWanted {
    pub request: String,
    /// The flow of the file that is being looked at.
    #[serde(default)]
    pub flow: Option<Key>,
    /// The nodes and edges that "this" means.
    #[serde(default)]
    pub selection: Vec<Key>,
}

/// One line of the server's answer. The last is `Done` or `Failure`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Told<T> {
    /// Why the model is being asked now.
    Step(String),
    /// How many characters it has written in this step.
    Written(usize),
    Done(T),
    Failure(ModelFailure),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Created {
    pub flow: FlowSummary,
    /// Those that the model did not repair.
    pub errors: Vec<String>,
}

/// A change that has not been made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proposal {
    /// The model's own words.
    pub summary: String,
    pub edits: Vec<Edit>,
    /// From the draft to the draft with those edits.
    pub compared: Compared,
}

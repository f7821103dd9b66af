//! A flow from a description.

use super::{Flow, LoadError};
use crate::dialect::Dialect;
use crate::dialect::superdialog::SuperDialog;
use crate::generate::{Describing, Question, Rounds, Said, objection_to};
use crate::run::ModelFailure;

#[derive(Debug, thiserror::Error)]
pub enum CreateError {
    /// It is empty, or too long.
    #[error("{0}")]
    Prompt(String),
    /// The model failed, or gave nothing of use.
    #[error("{0}")]
    Model(ModelFailure),
    /// Its best flow still has errors.
    #[error(transparent)]
    Flow(#[from] LoadError),
}

/// Has a model write a flow, and repair its errors, as `turnwise generate` does. `ask` puts each question to the model.
///
/// An async program drives [`Rounds`] itself, as this does.
pub fn create_dialog_flow(
    prompt: &str,
    mut ask: impl FnMut(&Question) -> Result<Said, ModelFailure>,
) -> Result<Flow, CreateError> {
    if let Some(why) = objection_to(prompt) {
        return Err(CreateError::Prompt(why));
    }
    let mut rounds = Rounds::new(Describing::new(prompt, (&SuperDialog, &SuperDialog.formats()[0]), None));
    while let Some((_, question)) = rounds.question() {
        rounds.take(&ask(&question).map_err(CreateError::Model)?);
    }
    let made = rounds.finish(None).map_err(CreateError::Model)?;
    match Vec::from_iter(made.errors().cloned()) {
        errors if errors.is_empty() => Ok(Flow::load(&made.file.text)?),
        errors => Err(LoadError::Faults(errors).into()),
    }
}

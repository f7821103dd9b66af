//! A TypeScript or JavaScript module whose flow is written as literals. It is parsed and never run.

mod enclose;
mod expression;
mod module;
mod outline;
mod pen;
mod recognise;
mod reword;
mod splice;
mod string;
mod tokens;
mod types;

pub(crate) use enclose::enclose;
pub(super) use outline::{Outline, read};
pub(super) use pen::print;
pub(super) use recognise::is_module;
pub(super) use splice::splice;
pub(super) use tokens::comment_length;

use super::Fault;
use super::lines::lines_opening;
use crate::check::reading::{COMPUTED_MODULE, INVALID_MODULE};

/// The package whose two helpers give back what they are given.
pub const PACKAGE: &str = "@viglet/turing-flow-dsl";
const DEFINE_FLOW: &str = "defineFlow";
const DEFINE_BUNDLE: &str = "defineBundle";

/// As a name in a literal it sets the prototype, unless it is in square brackets.
const PROTOTYPE: &str = "__proto__";

/// How a line starts where git has marked a conflict.
const MARKER: &str = "<<<<<<<";

#[cold]
fn invalid(offset: usize, why: &str) -> Fault {
    Fault::new(offset, INVALID_MODULE.code, format!("this is not a valid flow module: {why}"))
}

/// `what` completes "this module computes its flow".
#[cold]
fn computed(offset: usize, what: &str) -> Fault {
    let advice =
        "it cannot be edited here, but you can view it with `turnwise edit` and build it with `turnwise build`";
    Fault::new(offset, COMPUTED_MODULE.code, format!("this module computes its flow ({what}); {advice}"))
}

/// Inside a template a conflict is valid code, and would be read as part of the prompt.
fn has_marker(text: &str) -> bool {
    lines_opening(text, MARKER).next().is_some()
}

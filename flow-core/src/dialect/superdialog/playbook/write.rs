//! A playbook as a file.

use super::compile::Compiler;
use crate::check::Diagnostics;
use crate::convert::{Format, Ledger};
use crate::dialect::superdialog::loaded::Loaded;
use crate::syntax::{self, Syntax};
use serde_json::{Value as Json, json};

pub const PLAYBOOK: Format = Format {
    id: "playbook",
    label: "SuperDialog playbook",
    help: "The flow compiled for SuperDialog's playbook engine.",
    suffix: ".playbook",
    syntaxes: &[Syntax::Yaml, Syntax::Json],
};

/// The playbook of a flow that loads, and the notes on it.
pub fn converted(flow: &Loaded<'_>, ledger: &mut Ledger) -> Result<(Json, Vec<String>), Diagnostics> {
    let compiler = Compiler::run(flow)?;
    let notes = compiler.account(ledger);
    Ok((json!(compiler.finish().playbook), notes))
}

pub fn print(playbook: &Json, syntax: Syntax) -> String {
    if syntax == Syntax::Json { format!("{playbook:#}\n") } else { syntax::print_prose(playbook) }
}

//! SuperDialog's two engines.

use super::playbook::model::Playbook;
use super::playbook::{self, PlaybookError};
use super::{SuperDialog, engine};
use crate::dialect::Runtime;
use crate::document::Document;
use crate::run::{Mode, Program, Standalone, Unrunnable};
use crate::secrets::Secrets;
use crate::syntax::ReadError;
use crate::tree::At;

pub const PLAYBOOK: Mode = Mode {
    id: "playbook",
    label: "Playbook",
    help: "Compiles a SuperDialog flow to a playbook, and runs that",
    bookkeeping: &["error_context"],
};

pub const MODES: &[Mode] = &[Mode::FLOW, PLAYBOOK];

impl Runtime for SuperDialog {
    fn engine_name(&self, mode: &Mode) -> &'static str {
        if *mode == PLAYBOOK { playbook::engine::NAME } else { engine::NAME }
    }

    fn load(&self, document: &Document, mode: &Mode) -> Result<Program, Unrunnable> {
        if *mode == PLAYBOOK { playbook::engine::program_of(document) } else { engine::program(document) }
    }

    fn load_standalone(&self, text: &str, root: At<'_>) -> Option<Result<Standalone, Vec<ReadError>>> {
        let ready = |book: Playbook| Standalone {
            mode: &PLAYBOOK,
            secrets: Secrets::of(root),
            starts: book.checkpoints().map(|(name, _)| (name.clone(), playbook::engine::key_of(&name))).collect(),
            program: playbook::engine::program(book),
        };
        playbook::is_playbook(text).then(|| playbook::read(text).map(ready).map_err(|PlaybookError(faults)| faults))
    }
}

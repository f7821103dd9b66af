//! What the worker keeps between jobs in order to run the flow.

use flow_core::Document;
use flow_core::preview::Preview;
use flow_core::run::{Mode, Program, Unrunnable};
use std::cell::RefCell;
use std::collections::BTreeMap;

#[derive(Default)]
pub(super) struct Running {
    /// By the id of their mode.
    programs: RefCell<BTreeMap<&'static str, Result<Program, Unrunnable>>>,
    pub preview: Preview,
}

impl Running {
    /// On the engine that the flow remembers.
    pub fn program(&self, document: &Document) -> Result<Program, Unrunnable> {
        self.program_on(document, document.mode())
    }

    /// It is made when it is first needed after an edit.
    pub fn program_on(&self, document: &Document, mode: &Mode) -> Result<Program, Unrunnable> {
        self.programs.borrow_mut().entry(mode.id).or_insert_with(|| Program::on(document, mode)).clone()
    }

    pub fn edited(&mut self) {
        self.programs.get_mut().clear();
        self.preview.edited();
    }
}

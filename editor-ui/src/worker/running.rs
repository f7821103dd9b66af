//! What the worker keeps between jobs in order to run the flow.

use flow_core::Document;
use flow_core::preview::Preview;
use flow_core::run::{Program, Unrunnable};
use std::cell::OnceCell;

#[derive(Default)]
pub(super) struct Running {
    program: OnceCell<Result<Program, Unrunnable>>,
    pub preview: Preview,
}

impl Running {
    /// It is made when it is first needed after an edit.
    pub fn program(&self, document: &Document) -> Result<Program, Unrunnable> {
        self.program.get_or_init(|| Program::of(document)).clone()
    }

    pub fn edited(&mut self) {
        self.program.take();
        self.preview.edited();
    }
}

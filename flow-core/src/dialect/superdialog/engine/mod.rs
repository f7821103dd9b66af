use super::SuperDialog;
use crate::dialect::Runtime;
use crate::document::Document;
use crate::run::{Program, Unrunnable};

impl Runtime for SuperDialog {
    fn load(&self, _document: &Document) -> Result<Program, Unrunnable> {
        Err(Unrunnable { why: "This format cannot be run.".into(), key: None })
    }
}

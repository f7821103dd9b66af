use super::Document;
use crate::dialect;
use crate::syntax::{self, WriteError};
use crate::tree::Tree;

impl Document {
    /// The file with only the edits changed in it.
    pub fn export(&self) -> Result<String, WriteError> {
        if self.content.tree.is_edited() { Ok(self.written()?.0) } else { Ok(self.source().text.to_string()) }
    }

    /// The exported text and its tree, which has this document's keys and that text's spans.
    pub(crate) fn written(&self) -> Result<(String, Tree), WriteError> {
        let (source, tree) = (self.source(), &self.content.tree);
        if !tree.is_edited() {
            return Ok((source.text.to_string(), tree.clone()));
        }
        syntax::rewrite(&source.text, self.syntax(), source.keys.as_deref(), tree, &dialect::embedded_names())
    }
}

use super::Document;
use crate::syntax::WriteError;
use crate::tree::Tree;

impl Document {
    /// The file with only the edits changed in it.
    pub fn export(&self) -> Result<String, WriteError> {
        Ok(self.written()?.0)
    }

    /// The exported text and its tree, which has this document's keys and that text's spans.
    pub(crate) fn written(&self) -> Result<(String, Tree), WriteError> {
        Ok((self.content.source.text.to_string(), self.content.tree.clone()))
    }
}

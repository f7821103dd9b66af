use super::{Document, KEYS_MISFIT};
use crate::dialect;
use crate::syntax::{self, WriteError};
use crate::tree::Tree;
use std::borrow::Cow;

impl Document {
    /// The file with only the edits changed in it.
    pub fn export(&self) -> Result<String, WriteError> {
        if self.content.tree.is_edited() { Ok(self.written()?.0) } else { Ok(self.source().text.to_string()) }
    }

    /// `filename`, with an ending that fits what is exported.
    pub fn export_name(&self, filename: String) -> String {
        let (stem, ending) = self.syntax().name_parts(&filename);
        format!("{stem}.{ending}")
    }

    /// The exported text and its tree, which has this document's keys and that text's spans.
    pub(crate) fn written(&self) -> Result<(String, Tree), WriteError> {
        self.writing(&self.content.tree)
    }

    /// As `written`, without a copy if nothing was edited.
    pub(crate) fn as_exported(&self) -> Result<(Cow<'_, str>, Cow<'_, Tree>), WriteError> {
        if !self.content.tree.is_edited() {
            return Ok((Cow::Borrowed(&*self.source().text), Cow::Borrowed(&self.content.tree)));
        }
        self.written().map(|(text, tree)| (Cow::Owned(text), Cow::Owned(tree)))
    }

    /// As `written`, for another state of its tree.
    pub(crate) fn writing(&self, tree: &Tree) -> Result<(String, Tree), WriteError> {
        let text = &self.source().text;
        if !tree.is_edited() {
            return Ok((text.to_string(), tree.clone()));
        }
        let old = self.original().ok_or_else(|| WriteError(KEYS_MISFIT.into()))?;
        syntax::rewrite(text, &self.content.parsed, old, tree, &dialect::embedded_names())
    }

    /// The tree as it was read. The source has been read once already, so it reads again.
    pub(super) fn original(&self) -> Option<Tree> {
        let source = self.source();
        source.keying(self.content.parsed.tree(&source.text, &dialect::embedded_names())?)
    }
}

use super::{Content, Document};
use crate::edit::Edit;
use crate::syntax::ReadError;
use crate::tree::Key;
use crate::view::Touched;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A file's own text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Source {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub text: Arc<str>,
    /// The key of each entry in document order, unless they are those that an import gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<Vec<Key>>))]
    pub keys: Option<Arc<[Key]>>,
}

/// A document as it is stored and sent: the user's text, and what has changed since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Snapshot {
    pub source: Source,
    pub changes: Vec<Edit>,
}

impl Content {
    pub fn restore(snapshot: &Snapshot) -> Result<Self, ReadError> {
        let mut content = Self::read(snapshot.source.clone())?;
        let misfit =
            |conflict| ReadError::at("", 0, "wrong-changes", format!("the stored changes do not fit: {conflict}"));
        content.apply_all(&snapshot.changes, &mut Touched::default()).map_err(misfit)?;
        Ok(content)
    }
}

impl Document {
    pub fn restore(snapshot: &Snapshot) -> Result<Self, ReadError> {
        Content::restore(snapshot).map(Self::viewing)
    }

    pub fn source(&self) -> &Source {
        &self.content.source
    }
}

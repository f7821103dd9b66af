//! Sticky notes. No format has a place for them, so they are kept beside the file.

use super::Document;
use crate::geometry::Point;
use crate::tree::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Note {
    pub flow: Key,
    pub corner: Point,
    pub text: String,
}

impl Document {
    pub fn note(&self, key: Key) -> Option<&Note> {
        self.content.notes.get(&key)
    }

    /// The first flow also shows the notes whose own flow has gone, so that none is lost from sight.
    pub fn notes_on(&self, flow: Key) -> impl Iterator<Item = (Key, &Note)> {
        let is_first = self.view.flows().first().is_some_and(|first| first.key == flow);
        let belongs = move |note: &Note| note.flow == flow || (is_first && self.view.flow(note.flow).is_none());
        self.content.notes.iter().map(|(key, note)| (*key, note)).filter(move |(_, note)| belongs(note))
    }
}

use super::{Content, Document, Note};
use crate::check::Waiver;
use crate::dialect;
use crate::edit::{self, Edit};
use crate::geometry::Point;
use crate::reconcile::{reconcile, same_flows};
use crate::syntax::ReadError;
use crate::tree::{Key, KeyMaker, Tree};
use crate::view::Touched;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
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

    /// The source and the net changes since, from which `restore` makes an equal document.
    pub fn snapshot(&self) -> Snapshot {
        let Content { source, tree, .. } = &self.content;
        let original = tree.is_edited().then(|| self.original()).flatten();
        let mut changes = original.map_or_else(Vec::new, |original| edit::diff(original, tree));
        changes.extend(self.kept_beside());
        Snapshot { source: source.clone(), changes }
    }

    /// A snapshot whose source is the exported file, so that its changes are only what is kept beside that.
    /// If the file cannot be written, or would be read as another format, it is a plain snapshot.
    pub fn settled(&self) -> Snapshot {
        let is_same_format = |tree: &Tree| {
            dialect::recognise(tree.root(), self.is_code()).is_ok_and(|read| read.id() == self.dialect().id())
        };
        let Some((text, tree)) = self.written().ok().filter(|(_, tree)| is_same_format(tree)) else {
            return self.snapshot();
        };
        let keys = tree.keys();
        let is_as_imported = keys.iter().zip(0..).all(|(key, index)| key.0 == index);
        let source = Source { text: text.into(), keys: (!is_as_imported).then(|| keys.into()) };
        Snapshot { source, changes: self.kept_beside().collect() }
    }

    fn kept_beside(&self) -> impl Iterator<Item = Edit> {
        let Content { layout, notes, waivers, kept, .. } = &self.content;
        let grants = waivers.iter().cloned().map(Edit::Grant);
        placings(layout).into_iter().chain(notings(notes)).chain(grants).chain(kept.edits())
    }

    /// A file that has just been opened, with the keys of `earlier` on all that the two share.
    pub fn keyed_like(self, earlier: &Self, others: &mut KeyMaker) -> Self {
        let keys = reconcile(earlier, &self, others);
        if keys == self.content.tree.keys() {
            return self;
        }
        let Some(tree) = self.content.tree.clone().with_keys(&keys) else { return self };
        let source = Source { keys: Some(keys.into()), ..self.content.source };
        Self::viewing(Content { source, tree, ..self.content })
    }

    /// The edit that makes `text` this document's source. What is still there keeps its key and position.
    pub fn replace_source(&self, text: &str, keys: &mut KeyMaker) -> Result<Edit, ReadError> {
        let new = Self::open(text)?;
        let (imported, keys) = (new.content.tree.keys(), reconcile(self, &new, keys));
        let position = |key: &Key| self.content.layout.get(key).copied();
        let mut layout: FxHashMap<Key, Point> = keys.iter().filter_map(|key| Some((*key, position(key)?))).collect();
        // A flow that moves into or out of a bundle gets another key, but stays arranged.
        let mut notes = self.content.notes.clone();
        let mut flows = FxHashMap::default();
        for (old_flow, new_flow) in same_flows(self, &new) {
            let Some(&flow) = keys.get(new_flow.key.0 as usize) else { continue };
            flows.insert(old_flow.key, flow);
            layout.extend(position(&old_flow.key).map(|origin| (flow, origin)));
            let was_there = |key: &Key| self.note(*key).is_some_and(|note| note.flow == old_flow.key);
            notes.iter_mut().filter(|(key, _)| was_there(key)).for_each(|(_, note)| note.flow = flow);
        }
        let source = Source { text: new.content.source.text, keys: (keys != imported).then(|| keys.into()) };
        let moved = |waiver: &Waiver| waiver.moved(|scope| flows.get(&scope).copied().unwrap_or(scope));
        let waivers: BTreeSet<Waiver> = self.waivers().iter().map(moved).collect();
        let changes = placings(&layout).into_iter().chain(notings(&notes)).chain(waivers.into_iter().map(Edit::Grant));
        let new = Snapshot { source, changes: changes.chain(self.content.kept.edits()).collect() };
        Ok(Edit::Replace { old: Box::new(self.snapshot()), new: Box::new(new) })
    }
}

fn notings(notes: &BTreeMap<Key, Note>) -> impl Iterator<Item = Edit> {
    notes.iter().map(|(&key, note)| Edit::Note { key, old: None, new: Some(note.clone()) })
}

fn placings(layout: &FxHashMap<Key, Point>) -> Vec<Edit> {
    let mut edits: Vec<Edit> =
        layout.iter().map(|(&key, &point)| Edit::Place { key, old: None, new: Some(point) }).collect();
    edits.sort_by_key(Edit::subject);
    edits
}

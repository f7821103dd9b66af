//! Writing edits as plain steps. Each is applied at once, so later steps see the earlier ones.

use super::Edit;
use super::rebase::removal;
use crate::check::Waiver;
use crate::dialect::Dialect;
use crate::document::{Content, Document, Note, Snapshot};
use crate::geometry::Point;
use crate::intent::Refusal;
use crate::run::Response;
use crate::testing::{Kept, Test};
use crate::tree::{At, Key, KeyMaker, Name, Row, Subtree, Value};
use crate::view::{Touched, View};
use compact_str::CompactString;
use serde_json::{Value as Json, json};

/// A field that may not exist yet: the names that lead to it from an entry that does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Address {
    pub base: Key,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<String>))]
    pub path: Vec<CompactString>,
}

impl Address {
    pub fn new(base: Key, path: &[&str]) -> Self {
        Self { base, path: path.iter().copied().map(Into::into).collect() }
    }

    pub fn join(&self, path: &[&str]) -> Self {
        Self { base: self.base, path: self.path.iter().cloned().chain(path.iter().copied().map(Into::into)).collect() }
    }

    /// The entry, if it exists in the tree that `within` belongs to.
    pub fn find<'t>(&self, within: At<'t>) -> Option<At<'t>> {
        within.tree().get(self.base)?.get_path(&self.path)
    }
}

impl From<Key> for Address {
    fn from(base: Key) -> Self {
        Self { base, path: Vec::new() }
    }
}

pub struct Transaction<'d> {
    content: &'d mut Content,
    keys: &'d mut KeyMaker,
    pub(crate) touched: Touched,
    pub(crate) edits: Vec<Edit>,
}

impl<'d> Transaction<'d> {
    pub(crate) fn new(content: &'d mut Content, keys: &'d mut KeyMaker) -> Self {
        Self { content, keys, touched: Touched::default(), edits: Vec::new() }
    }

    pub(crate) fn roll_back(self) {
        self.content.take_back(&self.edits);
    }

    /// The entry as it is now.
    pub fn at(&self, key: Key) -> Result<At<'_>, Refusal> {
        Ok(self.content.entry(key)?)
    }

    pub fn find(&self, address: &Address) -> Option<At<'_>> {
        address.find(self.content.tree.root())
    }

    /// A copy of the whole document as it is now.
    pub(crate) fn document(&self) -> Document {
        Document { view: View::of(self.content), content: self.content.clone() }
    }

    pub(crate) fn dialect(&self) -> &'static dyn Dialect {
        self.content.dialect
    }

    pub(crate) fn new_key(&mut self) -> Key {
        self.keys.key()
    }

    pub fn random(&mut self) -> u32 {
        self.keys.random()
    }

    /// Gives the field that value, making it and the maps on the way to it if need be.
    pub fn set(&mut self, address: &Address, value: &Json) -> Result<Key, Refusal> {
        let mut key = address.base;
        for (index, name) in address.path.iter().enumerate() {
            match self.at(key)?.get(name) {
                Some(child) => key = child.key(),
                None => {
                    let below = &address.path[index + 1..];
                    let nested = below.iter().rev().fold(value.clone(), |inner, name| json!({ name.as_str(): inner }));
                    let added = self.append(&key.into(), Some(name), &nested)?;
                    return self.at(added)?.get_path(below).map(At::key).ok_or_else(Refusal::gone);
                }
            }
        }
        self.overwrite(key, value)?;
        Ok(key)
    }

    /// Makes text of a scalar. The tree has `on` as true and `010` as 8, so the spelling comes from the file.
    pub(crate) fn quote(&mut self, key: Key) -> Result<(), Refusal> {
        let at = self.at(key)?;
        let text = json!(self.content.spelling(at).or(at.as_shown()).unwrap_or_default());
        self.overwrite(key, &text)
    }

    /// Adds a last item to the list there, or with a `name` a last entry to the map. Makes the container if need be.
    pub fn append(&mut self, container: &Address, name: Option<&str>, value: &Json) -> Result<Key, Refusal> {
        let (parent, after) = self.end_of(container, name.is_some())?;
        self.insert(parent, after, name, value)
    }

    /// As `append`, for a copy of entries from any file. The caller sees to it that their name is unused.
    pub(crate) fn graft(&mut self, container: &Address, mut rows: Subtree) -> Result<Key, Refusal> {
        let (parent, after) = self.end_of(container, rows.first().is_some_and(|row| row.name.is_some()))?;
        let syntax = self.content.parsed.syntax();
        for row in &mut rows {
            row.key = self.keys.key();
            // What only YAML has is text in JSON.
            if !syntax.can_hold(row.name.as_ref(), &Value::Null) {
                row.name = row.name.as_ref().map(|name| name.as_str().into());
            }
            if let Some(shown) = row.value.as_shown().filter(|_| !syntax.can_hold(None, &row.value)) {
                row.value = Value::Text(shown.into());
            }
        }
        let key = rows.first().ok_or_else(Refusal::gone)?.key;
        self.push(Edit::Insert { parent, after, rows })?;
        Ok(key)
    }

    /// The list or map there, which is made if need be, and its last child.
    fn end_of(&mut self, container: &Address, is_map: bool) -> Result<(Key, Option<Key>), Refusal> {
        let (empty, wanted) = if is_map { (json!({}), Value::Map) } else { (json!([]), Value::List) };
        let parent = match self.find(container).filter(|at| !at.is_null()) {
            None => self.set(container, &empty)?,
            Some(at) if at.value().is_container() && at.is_map() == wanted.is_map() => at.key(),
            Some(at) => {
                return Err(Refusal(format!(
                    "`{}` holds {}, where {} belongs",
                    at.name(),
                    at.value().noun(),
                    wanted.noun()
                )));
            }
        };
        Ok((parent, self.at(parent)?.last_child().map(At::key)))
    }

    pub fn insert(
        &mut self,
        parent: Key,
        after: Option<Key>,
        name: Option<&str>,
        value: &Json,
    ) -> Result<Key, Refusal> {
        self.require_unused(self.at(parent)?, name)?;
        let mut rows = Subtree::new();
        let key = self.rows(&mut rows, 0, name, value);
        self.push(Edit::Insert { parent, after, rows })?;
        Ok(key)
    }

    /// Does nothing if the entry has gone already.
    pub fn remove(&mut self, key: Key) -> Result<(), Refusal> {
        let Some(at) = self.content.tree.get(key) else { return Ok(()) };
        let edit = removal(at)?;
        self.push(edit)
    }

    pub fn rename(&mut self, key: Key, name: &str) -> Result<(), Refusal> {
        let at = self.at(key)?;
        let (old, new) = (at.full_name().cloned().ok_or_else(Refusal::gone)?, Name::from(name));
        if old == new {
            return Ok(());
        }
        self.require_unused(at.parent().ok_or_else(Refusal::gone)?, Some(name).filter(|name| *name != old.as_str()))?;
        self.push(Edit::Rename { key, old, new })
    }

    /// As `rename`, without a pass over the siblings, to a name that the caller knows none of them has.
    pub(crate) fn rename_to_unused(&mut self, key: Key, name: &str) -> Result<(), Refusal> {
        let old = self.at(key)?.full_name().cloned().ok_or_else(Refusal::gone)?;
        self.push(Edit::Rename { key, old, new: name.into() })
    }

    /// Replaces the whole text. `old` is the snapshot of `document`.
    pub(crate) fn replace(&mut self, old: Snapshot, new: Snapshot) -> Result<(), Refusal> {
        self.push(Edit::Replace { old: Box::new(old), new: Box::new(new) })
    }

    pub fn reorder(&mut self, key: Key, after: Option<Key>) -> Result<(), Refusal> {
        let old = self.at(key)?.previous().map(At::key);
        if old == after { Ok(()) } else { self.push(Edit::Reorder { key, old, new: after }) }
    }

    /// Keeps a position beside the file.
    pub fn place(&mut self, key: Key, new: Option<Point>) -> Result<(), Refusal> {
        let old = self.content.layout.get(&key).copied();
        if old == new { Ok(()) } else { self.push(Edit::Place { key, old, new }) }
    }

    pub fn add_note(&mut self, note: Note) -> Result<Key, Refusal> {
        let key = self.keys.key();
        self.set_note(key, Some(note)).map(|()| key)
    }

    pub fn set_note(&mut self, key: Key, new: Option<Note>) -> Result<(), Refusal> {
        let old = self.content.notes.get(&key).cloned();
        if old == new { Ok(()) } else { self.push(Edit::Note { key, old, new }) }
    }

    pub(crate) fn kept(&self) -> &Kept {
        &self.content.kept
    }

    pub(crate) fn set_test(&mut self, key: Key, new: Option<Test>) -> Result<(), Refusal> {
        let (old, new) = (self.kept().tests.get(&key).cloned(), new.map(std::sync::Arc::new));
        if old == new {
            return Ok(());
        }
        let objection = new.as_deref().and_then(|test| self.kept().objection_to_test(key, test));
        objection.map_or_else(|| self.push(Edit::Test { key, old, new }), |why| Err(Refusal(why)))
    }

    pub(crate) fn set_mock(&mut self, name: &str, new: Option<Response>) -> Result<(), Refusal> {
        let (old, new) = (self.kept().mocks.get(name).cloned().map(Box::new), new.map(Box::new));
        if old == new {
            return Ok(());
        }
        let objection = new.as_deref().and_then(|mock| self.kept().objection_to_mock(name, mock));
        objection.map_or_else(|| self.push(Edit::Mock { name: name.into(), old, new }), |why| Err(Refusal(why)))
    }

    pub(crate) fn set_mode(&mut self, new: Option<String>) -> Result<(), Refusal> {
        let old = self.kept().mode.clone();
        if old == new { Ok(()) } else { self.push(Edit::Mode { old, new }) }
    }

    pub fn waivers(&self) -> &std::collections::BTreeSet<Waiver> {
        &self.content.waivers
    }

    pub fn waive(&mut self, waiver: &Waiver, is_granted: bool) -> Result<(), Refusal> {
        if self.content.waivers.contains(waiver) == is_granted {
            return Ok(());
        }
        self.push(if is_granted { Edit::Grant(waiver.clone()) } else { Edit::Revoke(waiver.clone()) })
    }

    /// Entries that stay keep their keys, so that they keep their spelling and comments too. Those that read
    /// the same as JSON are left alone, since JSON cannot tell a date from text or `1.10` from `1.1`.
    fn overwrite(&mut self, key: Key, value: &Json) -> Result<(), Refusal> {
        let at = self.at(key)?;
        let new = self.value_of(at.name(), value);
        let old = at.value().clone();
        let children: Vec<(Key, CompactString)> =
            at.children().map(|child| (child.key(), child.name().into())).collect();
        let same_kind = old == new || (old.is_map() && new.is_map());
        let items = value.as_array().map_or(&[][..], Vec::as_slice);
        for (index, (child, name)) in children.iter().enumerate() {
            match items.get(index).or_else(|| value.get(name.as_str())).filter(|_| same_kind) {
                Some(kept) if value.is_array() && self.at(*child)?.to_json() != *kept => {
                    self.overwrite(*child, kept)?
                }
                Some(_) => {}
                None => self.remove(*child)?,
            }
        }
        if !same_kind {
            self.push(Edit::Set { key, old, new })?;
        }
        for item in items.iter().skip(if same_kind { children.len() } else { 0 }) {
            self.append(&key.into(), None, item)?;
        }
        for (name, entry) in value.as_object().into_iter().flatten() {
            if self.at(key)?.get(name).is_none_or(|child| child.to_json() != *entry) {
                self.set(&Address::new(key, &[name]), entry)?;
            }
        }
        Ok(())
    }

    /// A map under a name that the format keeps as JSON text is written so.
    fn value_of(&self, name: &str, value: &Json) -> Value {
        let is_embedded = value.is_object() && self.content.dialect.embedded_names().contains(&name);
        if is_embedded { Value::EmbeddedMap } else { Value::of(value) }
    }

    fn require_unused(&self, map: At<'_>, name: Option<&str>) -> Result<(), Refusal> {
        match name.filter(|name| map.get(name).is_some()) {
            Some(name) => Err(Refusal(format!("The name `{name}` is already taken here"))),
            None => Ok(()),
        }
    }

    fn rows(&mut self, rows: &mut Subtree, depth: u8, name: Option<&str>, value: &Json) -> Key {
        let key = self.keys.key();
        rows.push(Row {
            depth,
            key,
            name: name.map(Name::from),
            value: self.value_of(name.unwrap_or_default(), value),
        });
        let items = value.as_array().into_iter().flatten().map(|item| (None, item));
        let entries = value.as_object().into_iter().flatten().map(|(name, entry)| (Some(name.as_str()), entry));
        for (name, child) in items.chain(entries) {
            self.rows(rows, depth.saturating_add(1), name, child);
        }
        key
    }

    fn push(&mut self, edit: Edit) -> Result<(), Refusal> {
        self.content.apply(&edit, &mut self.touched)?;
        self.edits.push(edit);
        Ok(())
    }
}

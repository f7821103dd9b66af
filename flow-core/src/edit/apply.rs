//! Applying edits exactly. They may come from the network, so nothing about them is taken on trust.

use super::{Cause, Conflict, Edit};
use crate::document::{Content, Snapshot};
use crate::limits::MAX_DEPTH;
use crate::run::Mode;
use crate::syntax::Syntax;
use crate::tree::{At, Key, Row, Value};
use crate::view::Touched;
use rustc_hash::FxHashSet;

fn require(holds: bool, otherwise: Cause) -> Result<(), Cause> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Content {
    pub(crate) fn apply_all(&mut self, edits: &[Edit], touched: &mut Touched) -> Result<(), Conflict> {
        for (done, edit) in edits.iter().enumerate() {
            if let Err(cause) = self.apply(edit, touched) {
                self.take_back(&edits[..done]);
                return Err(Conflict::new(edit.subject(), cause));
            }
        }
        Ok(())
    }

    /// Undoes edits that have just been applied.
    pub(crate) fn take_back(&mut self, edits: &[Edit]) {
        for edit in edits.iter().rev() {
            let undone = self.apply(&edit.inverse(), &mut Touched::default());
            debug_assert_eq!(undone, Ok(()), "the inverse of an applied edit always applies");
        }
    }

    pub(super) fn apply(&mut self, edit: &Edit, touched: &mut Touched) -> Result<(), Cause> {
        match edit {
            Edit::Set { key, old, new } => {
                let at = self.entry(*key)?;
                require(at.value() == old && at.first_child().is_none(), Cause::Changed)?;
                let nests = !new.is_container() || at.ancestors().count() <= usize::from(MAX_DEPTH);
                require(
                    nests && *key != Key::ROOT && self.syntax_within(at.parent()).can_hold(at.full_name(), new),
                    Cause::Malformed,
                )?;
                touched.entry(at);
                self.tree.set_value(*key, new.clone())
            }
            Edit::Insert { parent, after, rows } => {
                let at = self.entry(*parent)?;
                self.require_child(at, *after)?;
                self.require_insertable(at, rows)?;
                touched.entry(at);
                self.tree.insert(*parent, *after, rows)
            }
            Edit::Remove { parent, after, rows } => {
                let at = self.entry(edit.subject())?;
                let in_place = at.parent().map(At::key) == Some(*parent) && at.previous().map(At::key) == *after;
                require(in_place && at.to_subtree() == *rows, Cause::Changed)?;
                touched.entry(at);
                touched.entry(self.entry(*parent)?);
                self.tree.remove(edit.subject())
            }
            Edit::Rename { key, old, new } => {
                let at = self.entry(*key)?;
                require(at.full_name() == Some(old), Cause::Changed)?;
                require(self.syntax_within(at.parent()).can_hold(Some(new), at.value()), Cause::Malformed)?;
                touched.entry(at);
                touched.structure();
                self.tree.set_name(*key, new.clone())
            }
            Edit::Reorder { key, old, new } => {
                let at = self.entry(*key)?;
                let parent = at.parent().filter(|_| *new != Some(*key)).ok_or(Cause::Malformed)?;
                require(at.previous().map(At::key) == *old, Cause::Changed)?;
                self.require_child(parent, *new)?;
                touched.entry(parent);
                self.tree.reorder(*key, *new)
            }
            Edit::Place { key, old, new } => {
                require(self.layout.get(key) == old.as_ref(), Cause::Changed)?;
                require(new.is_none_or(|point| point.is_drawable()), Cause::Malformed)?;
                match new {
                    Some(point) => self.layout.insert(*key, *point),
                    None => self.layout.remove(key),
                };
                touched.placed(*key);
                Some(())
            }
            Edit::Note { key, old, new } => {
                require(self.notes.get(key) == old.as_ref(), Cause::Changed)?;
                require(new.as_ref().is_none_or(|note| note.corner.is_drawable()), Cause::Malformed)?;
                match new {
                    Some(note) => self.notes.insert(*key, note.clone()),
                    None => self.notes.remove(key),
                };
                Some(())
            }
            Edit::Test { key, old, new } => {
                require(self.kept.tests.get(key) == old.as_ref(), Cause::Changed)?;
                require(
                    new.as_ref().is_none_or(|test| self.kept.objection_to_test(*key, test).is_none()),
                    Cause::Malformed,
                )?;
                match new {
                    Some(test) => self.kept.tests.insert(*key, test.clone()),
                    None => self.kept.tests.remove(key),
                };
                Some(())
            }
            Edit::Mock { name, old, new } => {
                require(self.kept.mocks.get(name) == old.as_deref(), Cause::Changed)?;
                require(
                    new.as_ref().is_none_or(|mock| self.kept.objection_to_mock(name, mock).is_none()),
                    Cause::Malformed,
                )?;
                match new {
                    Some(mock) => self.kept.mocks.insert(name.clone(), (**mock).clone()),
                    None => self.kept.mocks.remove(name),
                };
                Some(())
            }
            Edit::Mode { old, new } => {
                require(self.kept.mode == *old, Cause::Changed)?;
                require(new.as_deref().is_none_or(|id| Mode::by_id(id).is_some()), Cause::Malformed)?;
                self.kept.mode.clone_from(new);
                Some(())
            }
            Edit::Grant(waiver) => return require(self.waivers.insert(waiver.clone()), Cause::Changed),
            Edit::Revoke(waiver) => return require(self.waivers.remove(waiver), Cause::Changed),
            Edit::Replace { old, new } => {
                let nested = old.changes.iter().chain(&new.changes).any(|edit| matches!(edit, Edit::Replace { .. }));
                require(!nested, Cause::Malformed)?;
                let restore = |snapshot| Self::restore(snapshot).map_err(|_| Cause::Malformed);
                require(self.equals(&restore(old)?), Cause::Changed)?;
                *self = restore(new)?;
                touched.everything();
                Some(())
            }
        }
        .ok_or(Cause::Gone)?;
        self.growth += self.growth_by(edit);
        Ok(())
    }

    /// An embedded map is JSON, whatever the file is.
    fn syntax_within(&self, holder: Option<At<'_>>) -> Syntax {
        let is_embedded = holder.into_iter().flat_map(At::ancestors).any(|at| *at.value() == Value::EmbeddedMap);
        if is_embedded { Syntax::Json } else { self.parsed.syntax() }
    }

    /// Whether a `Replace` made at `snapshot` applies as it is. One that cannot be read is left for `apply` to refuse.
    pub(super) fn is_at(&self, snapshot: &Snapshot) -> bool {
        Self::restore(snapshot).map_or(true, |then| self.equals(&then))
    }

    fn equals(&self, other: &Self) -> bool {
        self.source == other.source
            && self.layout == other.layout
            && self.notes == other.notes
            && self.waivers == other.waivers
            && self.kept == other.kept
            && self.tree.keys() == other.tree.keys()
            && self.tree.root().same_content(other.tree.root())
    }

    pub(super) fn entry(&self, key: Key) -> Result<At<'_>, Cause> {
        self.tree.get(key).ok_or(Cause::Gone)
    }

    pub(super) fn require_child(&self, parent: At<'_>, child: Option<Key>) -> Result<(), Cause> {
        let Some(child) = child else { return Ok(()) };
        require(self.entry(child)?.parent().map(At::key) == Some(parent.key()), Cause::Changed)
    }

    fn require_insertable(&self, parent: At<'_>, rows: &[Row]) -> Result<(), Cause> {
        require(parent.value().is_container(), Cause::Changed)?;
        require(!rows.is_empty(), Cause::Malformed)?;
        let levels_left = usize::from(MAX_DEPTH).saturating_sub(parent.ancestors().count());
        let mut holders = vec![(parent.value(), self.syntax_within(Some(parent)))];
        let mut seen = FxHashSet::default();
        for (index, row) in rows.iter().enumerate() {
            let depth = usize::from(row.depth);
            let &(holder, syntax) = holders.get(depth).ok_or(Cause::Malformed)?;
            let fits = (depth == 0) == (index == 0)
                && holder.is_container()
                && holder.is_map() == row.name.is_some()
                && (depth < levels_left || !row.value.is_container())
                && syntax.can_hold(row.name.as_ref(), &row.value);
            require(fits && seen.insert(row.key), Cause::Malformed)?;
            require(self.tree.is_free(row.key), Cause::Changed)?;
            holders.truncate(depth + 1);
            holders.push((&row.value, if row.value == Value::EmbeddedMap { Syntax::Json } else { syntax }));
        }
        Ok(())
    }
}

//! Moving a batch over other people's. Each edit carries the value that its author saw, so comparing
//! that with the document is enough: no history is needed.

use super::text_merge::merge_text;
use super::{Cause, Conflict, Edit};
use crate::document::{Content, Note, Unapplied};
use crate::run::Response;
use crate::testing::Test;
use crate::tree::{At, Key, Name, Row, Value};
use crate::view::Touched;
use std::sync::Arc;

/// What to do where both sides changed the same thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Rebase {
    /// Merge texts, and refuse the batch if anything else clashes.
    Merge,
    /// The author has seen the conflict and keeps their own value. Edits with no place left are skipped.
    KeepMine,
}

impl Content {
    pub(crate) fn rebase_all(
        &mut self,
        edits: &[Edit],
        how: Rebase,
        touched: &mut Touched,
    ) -> Result<Vec<Edit>, Conflict> {
        let mut applied = Vec::with_capacity(edits.len());
        for edit in edits {
            let outcome = how.rebased(self, edit).and_then(|moved| {
                moved.into_iter().try_for_each(|edit| self.apply(&edit, touched).map(|()| applied.push(edit)))
            });
            if let (Err(cause), Rebase::Merge) = (outcome, how) {
                self.take_back(&applied);
                return Err(self.conflict(edit, cause));
            }
        }
        Ok(applied)
    }

    fn conflict(&self, edit: &Edit, cause: Cause) -> Conflict {
        let standing = match edit {
            Edit::Insert { parent, rows, .. } => self.tree.get(*parent).and_then(|parent| namesake(parent, rows)),
            _ => self.tree.get(edit.subject()),
        };
        let (mine, theirs) = match edit {
            Edit::Set { new, .. } => (words([new]), standing.and_then(words_at)),
            Edit::Insert { rows, .. } => (words(rows.iter().map(|row| &row.value)), standing.and_then(words_at)),
            Edit::Remove { .. } => (None, standing.and_then(words_at)),
            Edit::Rename { new, .. } => (Some(new.as_str().into()), standing.map(|at| at.name().into())),
            Edit::Note { key, new, .. } => {
                let text = |note: &Note| note.text.clone();
                (new.as_ref().map(text), self.notes.get(key).map(text))
            }
            Edit::Test { key, new, .. } => {
                let text = |test: &Arc<Test>| test.to_yaml();
                (new.as_ref().map(text), self.kept.tests.get(key).map(text))
            }
            Edit::Mock { name, new, .. } => {
                let text = |mock: &Response| serde_json::json!(mock).to_string();
                (new.as_deref().map(text), self.kept.mocks.get(name).map(text))
            }
            Edit::Mode { new, .. } => (new.clone(), self.kept.mode.clone()),
            Edit::Replace { old, new } => match self.replace_over(old, new, Rebase::Merge) {
                Err(Unapplied::Clash { mine, theirs }) => (Some(mine), Some(theirs)),
                _ => (None, None),
            },
            Edit::Reorder { .. } | Edit::Place { .. } | Edit::Grant(_) | Edit::Revoke(_) => (None, None),
        };
        Conflict { key: standing.map_or(edit.subject(), At::key), cause, mine, theirs }
    }
}

impl Rebase {
    /// The edits that have the effect of `edit` on `content` as it is now.
    fn rebased(self, content: &Content, edit: &Edit) -> Result<Vec<Edit>, Cause> {
        let edit = match edit {
            Edit::Set { key, old, new } => return self.set(content.entry(*key)?, old, new),
            Edit::Insert { parent, after, rows } => return self.insert(content, content.entry(*parent)?, *after, rows),
            Edit::Remove { rows, .. } => {
                let Some(at) = content.tree.get(edit.subject()) else { return Ok(Vec::new()) };
                self.insist(at.to_subtree() == *rows)?;
                removal(at)?
            }
            Edit::Rename { key, old, new } => {
                let at = content.entry(*key)?;
                let current = at.full_name().ok_or(Cause::Malformed)?;
                if current == new {
                    return Ok(Vec::new());
                }
                self.insist(current == old)?;
                Edit::Rename { key: *key, old: current.clone(), new: new.clone() }
            }
            Edit::Reorder { key, new, .. } => {
                let at = content.entry(*key)?;
                Edit::Reorder { key: *key, old: at.previous().map(At::key), new: *new }
            }
            Edit::Place { key, old, new } => {
                let current = content.layout.get(key).copied();
                if current == *new {
                    return Ok(Vec::new());
                }
                self.insist(current == *old)?;
                Edit::Place { key: *key, old: current, new: *new }
            }
            Edit::Note { key, old, new } => {
                let current = content.notes.get(key);
                let merged = match (old, new, current) {
                    _ if current == new.as_ref() => return Ok(Vec::new()),
                    _ if current == old.as_ref() => Some(new.clone()),
                    (Some(base), Some(mine), Some(theirs)) => merge_note(base, mine, theirs).map(Some),
                    _ => None,
                };
                self.insist(merged.is_some())?;
                Edit::Note { key: *key, old: current.cloned(), new: merged.unwrap_or_else(|| new.clone()) }
            }
            Edit::Test { key, old, new } => {
                let current = content.kept.tests.get(key).cloned();
                let merged = match (old, new, &current) {
                    _ if current == *new => return Ok(Vec::new()),
                    _ if current == *old => Some(new.clone()),
                    (Some(base), Some(mine), Some(theirs)) => {
                        Test::merged(base, mine, theirs).map(|it| Some(it.into()))
                    }
                    _ => None,
                };
                self.insist(merged.is_some())?;
                Edit::Test { key: *key, old: current, new: merged.unwrap_or_else(|| new.clone()) }
            }
            Edit::Mock { name, old, new } => {
                let current = content.kept.mocks.get(name).cloned().map(Box::new);
                if current == *new {
                    return Ok(Vec::new());
                }
                self.insist(current == *old)?;
                Edit::Mock { name: name.clone(), old: current, new: new.clone() }
            }
            Edit::Mode { new, .. } if content.kept.mode == *new => return Ok(Vec::new()),
            Edit::Mode { old, new } => {
                self.insist(content.kept.mode == *old)?;
                Edit::Mode { old: content.kept.mode.clone(), new: new.clone() }
            }
            Edit::Grant(waiver) if content.waivers.contains(waiver) => return Ok(Vec::new()),
            Edit::Revoke(waiver) if !content.waivers.contains(waiver) => return Ok(Vec::new()),
            Edit::Grant(_) | Edit::Revoke(_) => edit.clone(),
            Edit::Replace { old, new } if content.is_at(old) => Edit::Replace { old: old.clone(), new: new.clone() },
            Edit::Replace { old, new } => content.replace_over(old, new, self).map_err(|_| Cause::Changed)?,
        };
        Ok(vec![edit])
    }

    fn insist(self, unchanged: bool) -> Result<(), Cause> {
        if unchanged || self == Rebase::KeepMine { Ok(()) } else { Err(Cause::Changed) }
    }

    fn set(self, at: At<'_>, old: &Value, new: &Value) -> Result<Vec<Edit>, Cause> {
        let current = at.value();
        let merged = match (old, new, current) {
            _ if current == new => return Ok(Vec::new()),
            _ if old == current => Some(new.clone()),
            (Value::Text(base), Value::Text(mine), Value::Text(theirs)) => {
                merge_text(base, mine, theirs).map(|text| Value::Text(text.into()))
            }
            _ => None,
        };
        self.insist(merged.is_some())?;
        Ok(vec![Edit::Set { key: at.key(), old: current.clone(), new: merged.unwrap_or_else(|| new.clone()) }])
    }

    fn insert(self, content: &Content, parent: At<'_>, after: Option<Key>, rows: &[Row]) -> Result<Vec<Edit>, Cause> {
        let first = rows.first().ok_or(Cause::Malformed)?;
        if content.tree.get(first.key).is_some_and(|at| at.to_subtree() == rows) {
            return Ok(Vec::new());
        }
        let anchored = content.require_child(parent, after).is_ok();
        let after = if anchored { after } else { parent.last_child().map(At::key) };
        let insert = Edit::Insert { parent: parent.key(), after, rows: rows.to_vec() };
        // A file may repeat a name, and undo must be able to bring such a repeat back.
        let clash = namesake(parent, rows).filter(|other| !(first.key.is_imported() && other.key().is_imported()));
        let Some(other) = clash else { return Ok(vec![insert]) };
        if other.walk().map(|(depth, at)| (depth, at.full_name(), at.value())).eq(rows.iter().map(Row::content)) {
            return Ok(Vec::new());
        }
        self.insist(false)?;
        let in_its_place =
            Edit::Insert { parent: parent.key(), after: other.previous().map(At::key), rows: rows.to_vec() };
        Ok(vec![removal(other)?, in_its_place])
    }
}

fn merge_note(base: &Note, mine: &Note, theirs: &Note) -> Option<Note> {
    let moved = [mine, theirs].into_iter().filter(|note| note.corner != base.corner).map(|note| note.corner);
    let corner = match moved.collect::<Vec<_>>()[..] {
        [] => base.corner,
        [corner] => corner,
        _ => return None,
    };
    Some(Note { flow: theirs.flow, corner, text: merge_text(&base.text, &mine.text, &theirs.text)? })
}

pub(super) fn removal(at: At<'_>) -> Result<Edit, Cause> {
    let parent = at.parent().ok_or(Cause::Malformed)?.key();
    Ok(Edit::Remove { parent, after: at.previous().map(At::key), rows: at.to_subtree() })
}

/// The entry of `parent` that already has the name of the first of `rows`.
fn namesake<'t>(parent: At<'t>, rows: &[Row]) -> Option<At<'t>> {
    parent.get(rows.first()?.name.as_ref().map(Name::as_str)?)
}

fn words_at(at: At<'_>) -> Option<String> {
    words(at.descendants().map(At::value))
}

/// The scalars among `values`, one a line.
fn words<'a>(values: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    let lines: Vec<&str> = values.into_iter().filter_map(Value::as_shown).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

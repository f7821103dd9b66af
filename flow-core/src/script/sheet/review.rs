//! What a sheet would change.

use super::read::{Cells, Record, records};
use super::{Doubt, Row, cells, rows};
use crate::document::Document;
use crate::script::Parts;
use crate::search::each_passage;
use crate::tree::Key;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffOp, DiffableStr, capture_diff_slices};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// Those in doubt first.
    pub changes: Vec<Change>,
    /// The rows whose address the flow does not have.
    pub unknown: Vec<(usize, String)>,
    pub unchanged: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub row: usize,
    /// The step and the field.
    pub place: String,
    pub old: String,
    pub new: String,
    pub doubt: Option<Doubt>,
    entry: Key,
    part: usize,
}

impl Review {
    /// Fails with a message that names the row.
    pub fn of(document: &Document, file: &str) -> Result<Self, String> {
        let rows = rows(document);
        let known: FxHashMap<&str, &Row> = rows.iter().map(|row| (&*row.address, row)).collect();
        // After a quotation mark that is never closed, the rows below end up in its cell.
        let is_a_row = |line: &str| {
            line.split_once([',', ';', '\t']).is_some_and(|(first, _)| first.contains('/') && known.contains_key(first))
        };
        let (mut review, mut taken) = (Self::default(), FxHashMap::<Key, Vec<usize>>::default());
        for Record { row, address, cells } in records(file)? {
            let Some(Row { entry, part, step, field, text: old, .. }) = known.get(&*address).copied() else {
                review.unknown.push((row, address));
                continue;
            };
            let Some(Cells { text: new, check }) = cells.filter(|cells| !cells.text.lines().skip(1).any(is_a_row))
            else {
                return Err(format!(
                    "Row {row} does not line up with the headings. Look for a stray or missing quotation mark or separator."
                ));
            };
            // A row that nobody touched must not take back what has been changed in the flow.
            if new == *old || check == Some(cells::check(&new)) {
                review.unchanged += 1;
                continue;
            }
            let siblings = taken.entry(*entry).or_default();
            match siblings.iter().map(|&index| &review.changes[index]).find(|change| change.part == *part) {
                Some(earlier) if earlier.new == new => continue,
                Some(earlier) => {
                    return Err(format!(
                        "Rows {} and {row} give different texts for {address}. Delete one of them.",
                        earlier.row
                    ));
                }
                None => siblings.push(review.changes.len()),
            }
            let is_stale = check.is_some_and(|check| check != cells::check(old));
            let doubt = is_stale.then_some(Doubt::ChangedInFlow).or_else(|| cells::damage(old, &new));
            let place = format!("{step} · {field}");
            review.changes.push(Change { row, place, old: old.clone(), new, doubt, entry: *entry, part: *part });
        }
        review.changes.sort_by_key(|change| change.doubt.is_none());
        Ok(review)
    }
}

/// A stretch of a change, as a preview shows it.
#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    /// With the middle of a long one left out.
    Same(String),
    Removed(String),
    Added(String),
}

impl Change {
    pub fn runs(&self) -> Vec<Run> {
        /// Words and the spaces between them.
        const CONTEXT: usize = 12;
        let [old, new] = [&*self.old, &*self.new].map(DiffableStr::tokenize_words);
        let mut runs = Vec::new();
        for step in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (was, now) = (&old[step.old_range()], &new[step.new_range()]);
            match step {
                DiffOp::Equal { len, .. } if len > 2 * CONTEXT => {
                    let start = if runs.is_empty() { &[] } else { &was[..CONTEXT] };
                    let end = if step.old_range().end == old.len() && step.new_range().end == new.len() {
                        &[]
                    } else {
                        &was[len - CONTEXT..]
                    };
                    runs.push(Run::Same(format!("{} … {}", start.concat(), end.concat())));
                }
                DiffOp::Equal { .. } => runs.push(Run::Same(was.concat())),
                _ => runs.extend([Run::Removed(was.concat()), Run::Added(now.concat())]),
            }
        }
        runs
    }
}

/// For `Intent::Reword`. None if the flow no longer says what the changes were reviewed against.
pub fn rewordings<'c>(document: &Document, changes: impl Iterator<Item = &'c Change>) -> Option<Vec<(Key, String)>> {
    let mut waiting: FxHashMap<Key, Vec<&Change>> = FxHashMap::default();
    changes.for_each(|change| waiting.entry(change.entry).or_default().push(change));
    let mut texts = Vec::new();
    each_passage(document, &mut |passage| {
        let Some(changes) = waiting.get(&passage.entry.key()) else { return };
        let mut parts = Parts::of(document.dialect(), passage.field, passage.text);
        if changes.iter().all(|change| parts.all().get(change.part).is_some_and(|part| part.text.trim() == change.old))
        {
            changes.iter().for_each(|change| parts.set(change.part, &change.new));
            texts.push((passage.entry.key(), parts.joined()));
        }
    });
    (texts.len() == waiting.len()).then_some(texts)
}

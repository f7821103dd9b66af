//! The edits that turn one tree into another, entry by entry as their keys pair them.

use super::Edit;
use crate::tree::{At, Key, Tree, Value};
use rustc_hash::{FxHashMap, FxHashSet};

pub fn diff(old: Tree, new: &Tree) -> Vec<Edit> {
    let mut diff = Diff { tree: old, edits: Vec::new() };
    // All removals come first, because a key may return under another parent.
    diff.remove_within(new.root());
    diff.change_within(new.root());
    diff.edits
}

struct Diff {
    /// The old tree with the edits so far, since each edit names the neighbours that it finds.
    tree: Tree,
    edits: Vec<Edit>,
}

impl Diff {
    fn remove_within(&mut self, new: At<'_>) -> Option<()> {
        let (old, parent) = (self.tree.get(new.key())?, new.key());
        let same_kind = old.value() == new.value();
        for key in old.children().map(At::key).collect::<Vec<Key>>() {
            if let Some(kept) = new.tree().get(key).filter(|at| same_kind && at.parent().map(At::key) == Some(parent)) {
                self.remove_within(kept);
            } else {
                let at = self.tree.get(key)?;
                self.edits.push(Edit::Remove { parent, after: at.previous().map(At::key), rows: at.to_subtree() });
                self.tree.remove(key);
            }
        }
        Some(())
    }

    fn change_within(&mut self, new: At<'_>) -> Option<()> {
        let (parent, moved) = (new.key(), moved_children(self.tree.get(new.key())?, new));
        for child in new.children() {
            let (key, after) = (child.key(), child.previous().map(At::key));
            let Some(old) = self.tree.get(key) else {
                let rows = child.to_subtree();
                self.tree.insert(parent, after, &rows);
                self.edits.push(Edit::Insert { parent, after, rows });
                continue;
            };
            let before = old.previous().map(At::key);
            push_own_changes(&mut self.edits, old, child);
            if moved.contains(&key) && before != after {
                self.edits.push(Edit::Reorder { key, old: before, new: after });
                self.tree.reorder(key, after);
            }
            self.change_within(child);
        }
        Some(())
    }
}

fn push_own_changes(edits: &mut Vec<Edit>, old: At<'_>, new: At<'_>) {
    let (key, mut value) = (new.key(), old.value());
    if let Some((was, is)) = old.full_name().zip(new.full_name()).filter(|(was, is)| was != is) {
        // What an entry can hold depends on its name, and any name can hold nothing.
        if value != new.value() && *value != Value::Null {
            edits.push(Edit::Set { key, old: value.clone(), new: Value::Null });
            value = &Value::Null;
        }
        edits.push(Edit::Rename { key, old: was.clone(), new: is.clone() });
    }
    if value != new.value() {
        edits.push(Edit::Set { key, old: value.clone(), new: new.value().clone() });
    }
}

/// The fewest children to move: all but the longest sequence that is still in its old order.
fn moved_children(old: At<'_>, new: At<'_>) -> FxHashSet<Key> {
    let kept = || new.children().map(At::key).filter(|&key| old.tree().get(key).is_some());
    if old.children().map(At::key).eq(kept()) {
        return FxHashSet::default();
    }
    let places: FxHashMap<Key, usize> = old.children().map(At::key).zip(0..).collect();
    // The best last key for a sequence of each length, and the key before each in its sequence.
    let (mut ends, mut before) = (Vec::<Key>::new(), FxHashMap::default());
    for key in kept() {
        let length = ends.partition_point(|end| places.get(end) < places.get(&key));
        before.extend(ends[..length].last().map(|&previous| (key, previous)));
        match ends.get_mut(length) {
            Some(end) => *end = key,
            None => ends.push(key),
        }
    }
    let in_order: FxHashSet<Key> = std::iter::successors(ends.last(), |key| before.get(key)).copied().collect();
    kept().filter(|key| !in_order.contains(key)).collect()
}

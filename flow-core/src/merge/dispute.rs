//! What the two sides disagree on, and the file as either would have it.

use super::side::Sides;
use super::{Disagreement, Whose};
use crate::tree::{At, Key, KeyMaker, Tree, Value};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::iter::successors;

/// What choosing a side does.
pub(super) enum Choice {
    /// The entry, and these others, are as that side has them, or absent.
    Entries(Vec<Key>),
    /// The text has all the words that did merge, and that side's where they did not.
    Words { ours: String, theirs: String },
    /// Choosing theirs puts this entry of theirs in its place.
    Twin(Key),
    /// Choosing theirs puts the children in their order.
    Order,
}

pub(super) struct Dispute {
    pub why: Disagreement,
    choice: Choice,
}

/// By the entry that each is about.
#[derive(Default)]
pub(super) struct Disputes(BTreeMap<Key, Dispute>);

impl Disputes {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &Dispute)> {
        self.0.iter().map(|(key, dispute)| (*key, dispute))
    }

    /// A second dispute about one entry makes one about all of it.
    pub fn add(&mut self, subject: Key, why: Disagreement, choice: Choice) {
        match self.0.entry(subject) {
            Entry::Vacant(vacant) => drop(vacant.insert(Dispute { why, choice })),
            Entry::Occupied(known) => match (&mut known.into_mut().choice, choice) {
                (Choice::Entries(known), Choice::Entries(more)) => known.extend(more),
                (Choice::Entries(_), _) => {}
                (known, Choice::Entries(more)) => *known = Choice::Entries(more),
                _ => {}
            },
        }
    }

    pub fn add_entry(&mut self, subject: Key, why: Disagreement) {
        self.add(subject, why, Choice::Entries(Vec::new()));
    }

    pub fn reordered(&self) -> FxHashSet<Key> {
        self.iter().filter(|(_, dispute)| matches!(dispute.choice, Choice::Order)).map(|(key, _)| key).collect()
    }

    /// Choosing to keep a node also keeps the edges that were deleted with it.
    pub fn include_edges(&mut self, sides: &Sides, agreed: &Tree) {
        for flow in sides.base.document.view().flows() {
            for edge in flow.edges().iter().filter(|edge| agreed.get(edge.key).is_none()) {
                let ends = || [flow.source_of(edge), flow.target_of(edge)].into_iter().flatten().map(|node| node.key);
                if !ends().all(|end| agreed.get(end).is_some() || self.0.contains_key(&end)) {
                    continue;
                }
                let went_together = |&end: &Key| {
                    let mut both = [&sides.ours, &sides.theirs].into_iter();
                    self.0.contains_key(&end) && both.all(|side| side.has(end) == side.has(edge.key))
                };
                let dispute = ends().find(went_together).and_then(|end| self.0.get_mut(&end));
                if let Some(Dispute { choice: Choice::Entries(also), .. }) = dispute {
                    also.push(edge.key);
                }
            }
        }
    }

    pub fn settled(&self, tree: Tree, sides: &Sides, whose: Whose) -> Tree {
        let mut settling = Settling { tree, from: sides.of(whose).tree(), keys: KeyMaker::seeded(3) };
        for (key, dispute) in self.iter() {
            match (&dispute.choice, whose) {
                (Choice::Entries(also), _) => {
                    for &key in [key].iter().chain(also) {
                        settling.take(key);
                    }
                }
                (Choice::Words { ours: text, .. }, Whose::Ours)
                | (Choice::Words { theirs: text, .. }, Whose::Theirs) => {
                    settling.tree.set_value(key, Value::Text(text.into()));
                }
                (Choice::Twin(twin), Whose::Theirs) => {
                    settling.from.get(*twin).and_then(|twin| settling.replace(key, twin));
                }
                (Choice::Order, Whose::Theirs) => {
                    settling.order(key);
                }
                (Choice::Twin(_) | Choice::Order, Whose::Ours) => {}
            }
        }
        settling.tree
    }
}

/// Whether `tree` has `key` directly within `parent`.
pub(super) fn is_child(tree: &Tree, parent: Key, key: Key) -> bool {
    tree.get(key).and_then(At::parent).map(At::key) == Some(parent)
}

/// The siblings before an entry, the nearest first.
pub(super) fn earlier(at: At<'_>) -> impl Iterator<Item = Key> {
    successors(at.previous(), |at| at.previous()).map(At::key)
}

struct Settling<'t> {
    tree: Tree,
    from: &'t Tree,
    keys: KeyMaker,
}

impl Settling<'_> {
    /// Makes the entry as the chosen side has it, with whatever it needs around it.
    fn take(&mut self, key: Key) -> Option<()> {
        let Some(wanted) = self.from.get(key) else { return self.tree.remove(key) };
        let Some(holder) = wanted.parent() else {
            self.tree = self.from.clone();
            return Some(());
        };
        let parent = holder.key();
        if self.tree.get(parent).is_none_or(|at| at.value() != holder.value()) {
            return self.take(parent);
        }
        if is_child(&self.tree, parent, key) {
            return self.replace(key, wanted);
        }
        self.tree.remove(key);
        let after = earlier(wanted).find(|&key| is_child(&self.tree, parent, key));
        self.insert(parent, after, wanted)
    }

    fn replace(&mut self, key: Key, wanted: At<'_>) -> Option<()> {
        let at = self.tree.get(key)?;
        let (parent, after) = (at.parent()?.key(), at.previous().map(At::key));
        self.tree.remove(key);
        self.insert(parent, after, wanted)
    }

    fn insert(&mut self, parent: Key, after: Option<Key>, wanted: At<'_>) -> Option<()> {
        let mut rows = wanted.to_subtree();
        // The other side may have moved part of it elsewhere.
        rows.iter_mut().filter(|row| !self.tree.is_free(row.key)).for_each(|row| row.key = self.keys.key());
        self.tree.insert(parent, after, &rows)
    }

    fn order(&mut self, parent: Key) -> Option<()> {
        let mut after = None;
        for key in self.from.get(parent)?.children().map(At::key) {
            if is_child(&self.tree, parent, key) {
                self.tree.reorder(key, after.replace(key));
            }
        }
        Some(())
    }
}

//! Their edits, one by one, on top of our file.

use super::dispute::{Choice, Disputes, earlier, is_child};
use super::side::{Label, Side, Sides};
use super::{Disagreement, Whose};
use crate::document::Content;
use crate::edit::{Edit, Rebase, diff, merge_words};
use crate::tree::{At, Key, Tree, Value};
use crate::view::Touched;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::OnceCell;
use std::collections::VecDeque;

/// Our tree with every change of theirs that is not in dispute.
pub(super) fn combine(sides: &Sides, disputes: &mut Disputes) -> Tree {
    let Sides { base, ours, theirs } = sides;
    let mut combining = Combining {
        base,
        ours,
        theirs,
        content: ours.document.content.clone(),
        disputes,
        newcomers: FxHashMap::default(),
        twins: FxHashMap::default(),
        may_reorder: FxHashMap::default(),
        deleted: FxHashSet::default(),
        declaring: OnceCell::new(),
    };
    for edit in diff(base.tree().clone(), theirs.tree()) {
        combining.take(edit);
    }
    combining.content.tree
}

struct Combining<'s> {
    base: &'s Side,
    ours: &'s Side,
    theirs: &'s Side,
    content: Content,
    disputes: &'s mut Disputes,
    /// By their parent: the entries that we added or gave another label.
    newcomers: FxHashMap<Key, FxHashMap<Label<'s>, VecDeque<At<'s>>>>,
    /// Our key for what both sides added, by theirs.
    twins: FxHashMap<Key, Key>,
    may_reorder: FxHashMap<Key, bool>,
    /// What we deleted and they edited, once it has been looked at.
    deleted: FxHashSet<Key>,
    declaring: OnceCell<FxHashSet<Key>>,
}

impl<'s> Combining<'s> {
    fn take(&mut self, edit: Edit) -> Option<()> {
        let key = edit.subject();
        if matches!(edit, Edit::Remove { .. }) {
            return self.remove(key);
        }
        let at = self.theirs.get(key)?;
        let stands_on = if matches!(edit, Edit::Insert { .. }) { at.parent()? } else { at };
        if let Some(gone) = stands_on.ancestors().take_while(|at| !self.ours.has(at.key())).last() {
            let is_a_move = self.theirs.is_position(gone);
            if self.deleted.insert(gone.key()) && !is_a_move && self.theirs.has_written_in(gone, self.base) {
                self.disputes.add_entry(gone.key(), Disagreement::Deleted { by: Whose::Ours });
            }
            return None;
        }
        if self.moves_a_card_that_we_moved(at) {
            return None;
        }
        match edit {
            Edit::Insert { parent, .. } => self.insert(parent, at),
            Edit::Reorder { .. } => self.reorder(at),
            Edit::Set { .. } => self.set(at, edit),
            _ if self.takes_our_label(at) => None,
            _ => self.rebase(edit),
        }
    }

    fn rebase(&mut self, edit: Edit) -> Option<()> {
        let refused = self.content.rebase_all(&[edit], Rebase::Merge, &mut Touched::default()).err()?;
        self.disputes.add_entry(refused.key, Disagreement::Changed);
        None
    }

    fn moves_a_card_that_we_moved(&self, at: At<'_>) -> bool {
        let Some(position) = at.ancestors().find(|&at| self.theirs.is_position(at)) else { return false };
        let on = |side: &Side| Some(side.get(position.parent()?.key())?.get(position.name())?.to_json());
        on(self.ours) != on(self.base)
    }

    fn remove(&mut self, key: Key) -> Option<()> {
        let at = self.ours.get(key)?;
        if !self.ours.has_written_in(at, self.base) {
            return self.content.tree.remove(key);
        }
        if !at.ancestors().any(|at| self.ours.is_position(at)) {
            self.disputes.add_entry(key, Disagreement::Deleted { by: Whose::Theirs });
        }
        None
    }

    fn set(&mut self, at: At<'s>, edit: Edit) -> Option<()> {
        if at.parent().is_some_and(|holder| holder.full_name().is_none() && self.takes_our_label(holder)) {
            return None;
        }
        let key = at.key();
        match (self.base.get(key)?.value(), self.ours.get(key)?.value(), at.value()) {
            (base, ours, _) if base == ours => self.rebase(edit),
            // A value that is renamed too changes in two steps.
            (.., theirs) if !matches!(&edit, Edit::Set { new, .. } if new == theirs) => None,
            (Value::Text(base), Value::Text(ours), Value::Text(theirs))
                if merge_words(base, ours, theirs, Rebase::Merge).is_err() =>
            {
                let preferring = |own, other| merge_words(base, own, other, Rebase::KeepMine).ok();
                let choice = Choice::Words { ours: preferring(ours, theirs)?, theirs: preferring(theirs, ours)? };
                self.disputes.add(key, Disagreement::Changed, choice);
                None
            }
            (base, _, theirs) => self.rebase(Edit::Set { key, old: base.clone(), new: theirs.clone() }),
        }
    }

    fn newcomers_in(&mut self, parent: Key) -> &mut FxHashMap<Label<'s>, VecDeque<At<'s>>> {
        let (base, ours) = (self.base, self.ours);
        self.newcomers.entry(parent).or_insert_with(|| {
            let mut found: FxHashMap<_, VecDeque<_>> = FxHashMap::default();
            for at in ours.get(parent).into_iter().flat_map(At::children) {
                let label = ours.label(at);
                if base.get(at.key()).is_none_or(|was| base.label(was) != label) {
                    found.entry(label).or_default().push_back(at);
                }
            }
            found
        })
    }

    /// Whether they gave the entry a name or id that we gave to another, which is a dispute.
    fn takes_our_label(&mut self, at: At<'s>) -> bool {
        let (base, theirs) = (self.base, self.theirs);
        let was = base.get(at.key()).and_then(|was| base.title(was));
        let label = theirs.title(at).filter(|label| Some(label) != was.as_ref());
        let Some((label, parent)) = label.zip(at.parent()) else { return false };
        let rivals = self.newcomers_in(parent.key()).get(&label);
        let rivals = rivals.filter(|rivals| rivals.iter().all(|rival| rival.key() != at.key()));
        let Some(rival) = rivals.and_then(VecDeque::front).map(|rival| rival.key()) else { return false };
        self.disputes.add(rival, Disagreement::NameTaken, Choice::Entries(vec![at.key()]));
        true
    }

    fn insert(&mut self, parent: Key, at: At<'s>) -> Option<()> {
        let label = self.theirs.label(at);
        if let Some(own) = self.newcomers_in(parent).get_mut(&label).and_then(VecDeque::pop_front) {
            return self.join(own, at);
        }
        let insert = Edit::Insert { parent, after: self.place_for(parent, at), rows: at.to_subtree() };
        // No namesake is left for `rebase` to find, and it would search the whole map for one.
        if self.content.apply_all(&[insert], &mut Touched::default()).is_err() {
            self.disputes.add_entry(parent, Disagreement::Changed);
        }
        None
    }

    /// After what it follows in their file, and after whatever we added there.
    fn place_for(&self, parent: Key, at: At<'_>) -> Option<Key> {
        let tree = &self.content.tree;
        let own = |key: Key| self.twins.get(&key).copied().unwrap_or(key);
        let before = earlier(at).find(|&key| is_child(tree, parent, own(key)));
        let next = match before {
            Some(key) if self.twins.contains_key(&key) => return Some(own(key)),
            Some(key) => tree.get(key)?.next_sibling(),
            None => tree.get(parent)?.first_child(),
        };
        let following = std::iter::successors(next, |at| at.next_sibling()).map(At::key);
        following.take_while(|&key| self.ours.has(key) && !self.base.has(key)).last().or(before)
    }

    /// Both sides have a new entry under one label.
    fn join(&mut self, own: At<'s>, other: At<'s>) -> Option<()> {
        if self.base.has(own.key()) && self.ours.title(own).is_some() {
            self.disputes.add(own.key(), Disagreement::NameTaken, Choice::Entries(vec![other.key()]));
            return None;
        }
        self.twins.insert(other.key(), own.key());
        if self.ours.essence(own) == self.theirs.essence(other) {
            return None;
        }
        if own.value() == other.value() && self.only_collects(own) {
            for child in other.children() {
                self.insert(own.key(), child);
            }
        } else {
            self.disputes.add(own.key(), Disagreement::Added, Choice::Twin(other.key()));
        }
        None
    }

    /// Whether it is a flow, or a list or map such as `variables`, rather than one thing with a name of its own.
    fn only_collects(&self, at: At<'_>) -> bool {
        let declares = || self.declaring.get_or_init(|| self.ours.names.declaring()).contains(&at.key());
        let is_field = || at.full_name().is_some() && !self.ours.is_node(at) && !declares();
        at.value().is_container() && (self.ours.document.view().flow(at.key()).is_some() || is_field())
    }

    fn reorder(&mut self, at: At<'s>) -> Option<()> {
        let holder = at.parent()?;
        let parent = holder.key();
        if !self.may_reorder.contains_key(&parent) {
            let may = self.compare_orders(holder);
            self.may_reorder.insert(parent, may);
        }
        let tree = &self.content.tree;
        (self.may_reorder.get(&parent) == Some(&true) && is_child(tree, parent, at.key())).then_some(())?;
        let new = earlier(at).find(|&key| is_child(tree, parent, key));
        self.rebase(Edit::Reorder { key: at.key(), old: None, new })
    }

    /// Whether we left the order alone. If not, ours stands where order means nothing, and is in dispute elsewhere.
    fn compare_orders(&mut self, holder: At<'_>) -> bool {
        let (parent, sides) = (holder.key(), [self.base, self.ours, self.theirs]);
        let is_shared = |&key: &Key| sides.iter().all(|side| is_child(side.tree(), parent, key));
        let order = |side: &Side| -> Vec<Key> {
            side.get(parent).into_iter().flat_map(At::children).map(At::key).filter(is_shared).collect()
        };
        let [base, ours, theirs] = sides.map(order);
        let matters = holder.is_list() && !holder.children().any(|child| self.theirs.is_node(child));
        if matters && ours != base && theirs != base && ours != theirs {
            self.disputes.add(parent, Disagreement::Reordered, Choice::Order);
        }
        ours == base
    }
}

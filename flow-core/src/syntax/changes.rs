//! Which entries of an edited tree cannot be copied from the original text.

use crate::tree::{At, Key, Tree};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Changes {
    /// Entries whose value differs, in itself or anywhere below.
    changed: FxHashSet<Key>,
    /// Entries to write afresh, because splicing them went wrong.
    rewritten: FxHashSet<Key>,
}

impl Changes {
    pub fn between(old: &Tree, new: &Tree) -> Self {
        let mut changes = Self::default();
        let key = |at: Option<At<'_>>| at.map(At::key);
        for at in new.root().descendants() {
            let was = old.get(at.key());
            if was.is_none_or(|was| was.value() != at.value() || key(was.first_child()) != key(at.first_child())) {
                changes.mark(Some(at));
            }
            if was.is_some_and(|was| {
                was.full_name() != at.full_name() || key(was.next_sibling()) != key(at.next_sibling())
            }) {
                changes.mark(at.parent());
            }
        }
        changes
    }

    fn mark(&mut self, at: Option<At<'_>>) {
        for at in at.into_iter().flat_map(At::ancestors) {
            if !self.changed.insert(at.key()) {
                break;
            }
        }
    }

    pub fn is_changed(&self, at: At<'_>) -> bool {
        self.changed.contains(&at.key())
    }

    pub fn is_rewritten(&self, at: At<'_>) -> bool {
        self.rewritten.contains(&at.key())
    }

    /// Gives up on splicing `at` or, if that has been tried, the next entry out.
    pub fn rewrite_around(&mut self, at: At<'_>) {
        let tried = at.ancestors().filter(|&at| self.is_rewritten(at)).last();
        let wider = tried.and_then(At::parent).unwrap_or(at);
        self.rewritten.insert(wider.key());
        self.mark(Some(wider));
    }
}

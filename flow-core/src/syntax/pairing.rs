//! Matching the entries of an edited container with those that its text has.

use super::brackets::Side;
use super::changes::Changes;
use super::model::Model;
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;

pub(super) struct Pair<'t, 'n> {
    /// None if the entry has been added.
    pub old: Option<At<'t>>,
    pub new: At<'n>,
    pub side: Side,
    /// For whatever has to be written afresh in it.
    pub model: Model<'t>,
}

/// One for each child of `new`, whose own model is `outer`.
pub(super) fn pairs<'t, 'n>(
    old: At<'t>,
    new: At<'n>,
    changes: &'t Changes,
    outer: Model<'t>,
) -> impl Iterator<Item = Pair<'t, 'n>> {
    let originals: FxHashMap<Key, (usize, At<'t>)> =
        old.children().enumerate().map(|(index, at)| (at.key(), (index, at))).collect();
    let mut sibling = old.first_child();
    new.children().map(move |new| {
        let Some(&(index, was)) = originals.get(&new.key()) else {
            return Pair { old: None, new, side: Side::New, model: outer.beside(new, sibling) };
        };
        sibling = Some(was);
        let model = match changes.is_changed(new) {
            true => outer.beside(new, was.previous().or(was.next_sibling())),
            false => Model::default(),
        };
        Pair { old: Some(was), new, side: Side::Old(index), model }
    })
}

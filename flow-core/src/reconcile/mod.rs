//! Telling which entries of a new text are those of a document, so that they keep their keys.

mod likeness;

use crate::document::Document;
use crate::tree::{At, Key, KeyMaker};
use crate::view::{Flow, Node};
use likeness::Features;
pub(crate) use likeness::fingerprint;
use rustc_hash::{FxHashMap, FxHashSet};
use std::hash::Hash;

/// The share of their values that two entries must have in common to be one, and if they also have the same neighbours.
const ALIKE: f64 = 0.5;
const ALIKE_IN_PLACE: f64 = 0.25;
/// Or else, with the same neighbours, this share of their words.
const WORDED_ALIKE: f64 = 0.7;

/// A key for each entry of `new`, in document order: the one that it has in `old`, or else an unused one.
///
/// Entries are paired by id or name, then by equal content, then by likeness, then by their neighbours.
/// What stays ambiguous counts as deleted and added.
pub fn reconcile(old: &Document, new: &Document, keys: &mut KeyMaker) -> Vec<Key> {
    let (mut pairs, entries) = (Pairs::default(), new.root().tree().capacity());
    pairs.old_keys.reserve(entries);
    pairs.taken.reserve(entries);
    pairs.add(old.root(), new.root());
    for (old_flow, new_flow) in same_flows(old, new) {
        let nodes = same_nodes(old_flow, new_flow).into_iter().map(|(old, new)| (old.key, new.key));
        for (old_key, new_key) in nodes.chain([(old_flow.key, new_flow.key)]) {
            old.get(old_key).zip(new.get(new_key)).into_iter().for_each(|(old, new)| pairs.add(old, new));
        }
    }
    while let Some((old, new)) = pairs.unvisited.pop() {
        pairs.add_children(old, new);
    }
    let mut fresh = || loop {
        let key = keys.key();
        if old.get(key).is_none() && pairs.taken.insert(key) {
            return key;
        }
    };
    new.root().descendants().map(|at| pairs.old_keys.get(&at.key()).copied().unwrap_or_else(&mut fresh)).collect()
}

/// Each flow of `old` with the flow of `new` that has its id.
pub(crate) fn same_flows<'d>(old: &'d Document, new: &'d Document) -> Vec<(&'d Flow, &'d Flow)> {
    match (old.view().flows(), new.view().flows()) {
        ([old], [new]) => vec![(old, new)],
        (old, new) => unique_pairs(old, new, Flow::id_or_name),
    }
}

fn same_nodes<'d>(old: &'d Flow, new: &'d Flow) -> Vec<(&'d Node, &'d Node)> {
    let mut pairs = unique_pairs(old.nodes(), new.nodes(), |node| &node.id);
    pairs.retain(|(node, _)| !node.id.is_empty());
    pairs
}

/// The items of both sides by their label, in the order in which the labels first appear.
pub(crate) fn groups<T, L: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    label: impl Fn(&T) -> L,
) -> Vec<[Vec<T>; 2]> {
    let (mut groups, mut places) = (Vec::<[Vec<T>; 2]>::new(), FxHashMap::default());
    for (side, item) in old.into_iter().map(|item| (0, item)).chain(new.into_iter().map(|item| (1, item))) {
        let place = *places.entry(label(&item)).or_insert_with(|| {
            groups.push(Default::default());
            groups.len() - 1
        });
        groups[place][side].push(item);
    }
    groups
}

/// The items whose label each side has exactly once.
fn unique_pairs<T: Copy, L: Hash + Eq>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    label: impl Fn(T) -> L,
) -> Vec<(T, T)> {
    let only = |[old, new]: [Vec<T>; 2]| (old.len() == 1 && new.len() == 1).then(|| (old[0], new[0]));
    groups(old, new, |&item| label(item)).into_iter().filter_map(only).collect()
}

#[derive(Default)]
struct Pairs<'d> {
    /// By the key in the new document.
    old_keys: FxHashMap<Key, Key>,
    taken: FxHashSet<Key>,
    /// Pairs whose children have yet to be paired.
    unvisited: Vec<(At<'d>, At<'d>)>,
}

/// The children that are still unpaired.
type Left<'d> = Vec<At<'d>>;

impl<'d> Pairs<'d> {
    fn add(&mut self, old: At<'d>, new: At<'d>) {
        if !self.old_keys.contains_key(&new.key()) && self.taken.insert(old.key()) {
            self.old_keys.insert(new.key(), old.key());
            if old.first_child().is_some() && old.is_map() == new.is_map() {
                self.unvisited.push((old, new));
            }
        }
    }

    fn add_children(&mut self, old: At<'d>, new: At<'d>) {
        if old.is_map() && old.children().map(At::full_name).eq(new.children().map(At::full_name)) {
            return old.children().zip(new.children()).for_each(|(old, new)| self.add(old, new));
        }
        for pair_up in [Self::by_name, Self::by_content, Self::by_new_name, Self::by_likeness, Self::by_neighbours] {
            let old: Left<'d> = old.children().filter(|at| !self.taken.contains(&at.key())).collect();
            let new: Left<'d> = new.children().filter(|at| !self.old_keys.contains_key(&at.key())).collect();
            if old.is_empty() || new.is_empty() {
                return;
            }
            pair_up(self, old, new).into_iter().for_each(|(old, new)| self.add(old, new));
        }
    }

    fn by_name(&self, old: Left<'d>, new: Left<'d>) -> Vec<(At<'d>, At<'d>)> {
        unique_pairs(old.into_iter().filter(|at| at.full_name().is_some()), new, At::full_name)
    }

    /// Entries that are equal in everything cannot be mixed up, so they pair in order.
    fn by_content(&self, old: Left<'d>, new: Left<'d>) -> Vec<(At<'d>, At<'d>)> {
        let equal = groups(old, new, |&at| (at.full_name(), fingerprint(at)));
        equal.into_iter().flat_map(|[old, new]| old.into_iter().zip(new)).collect()
    }

    fn by_new_name(&self, old: Left<'d>, new: Left<'d>) -> Vec<(At<'d>, At<'d>)> {
        unique_pairs(old, new, fingerprint)
    }

    fn by_likeness(&self, old: Left<'d>, new: Left<'d>) -> Vec<(At<'d>, At<'d>)> {
        let features = |side: &[At<'d>]| side.iter().map(|&at| Features::of(at)).collect::<Vec<_>>();
        let (old_features, new_features) = (features(&old), features(&new));
        let closest = likeness::closest_pairs(&old_features, &new_features).into_iter();
        let alike = closest.filter(|&(was, is)| old_features[was].likeness(&new_features[is]) >= ALIKE);
        alike.map(|(was, is)| (old[was], new[is])).collect()
    }

    /// An entry that stands alone between the same two others.
    fn by_neighbours(&self, old: Left<'d>, new: Left<'d>) -> Vec<(At<'d>, At<'d>)> {
        let old = old
            .into_iter()
            .map(|at| (at, [at.previous(), at.next_sibling()].map(|side| side.map(|at| Some(at.key())))));
        let old_key = |at: At<'d>| self.old_keys.get(&at.key()).copied();
        let new = new.into_iter().map(|at| (at, [at.previous(), at.next_sibling()].map(|side| side.map(old_key))));
        let in_place = unique_pairs(old.collect::<Vec<_>>(), new.collect::<Vec<_>>(), |(_, neighbours)| neighbours);
        let is_one = |&(old, new): &(At<'d>, At<'d>)| match (old.value().is_container(), new.value().is_container()) {
            (false, false) => old.full_name() == new.full_name(),
            _ => {
                Features::of(old).likeness(&Features::of(new)) >= ALIKE_IN_PLACE
                    || Features::of_words(old).likeness(&Features::of_words(new)) >= WORDED_ALIKE
            }
        };
        in_place.into_iter().map(|((old, _), (new, _))| (old, new)).filter(is_one).collect()
    }
}

//! Which changes of order mean something.

use super::side::{Sides, Unit};
use super::walk::Pair;
use crate::reconcile::groups;
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;

/// Siblings whose order among themselves matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rivals<'d> {
    /// The items of a list, or the flows of a file, of which the first is the main one.
    Items,
    /// Of a repeated name or id, only one counts.
    Named(&'d str),
    /// The exits of that node, of which the first that fits is taken.
    Exits(Option<usize>),
    /// Nodes of which the first is the start.
    Starts,
}

/// The sets of rivals among `pairs` that stand in another order, each in its new one.
pub(super) fn disturbed<'d>(sides: &Sides<'d>, parents: Pair<'d>, pairs: &[Pair<'d>]) -> Vec<Vec<Pair<'d>>> {
    let places = parents.map(|parent| parent.children().map(At::key).zip(0..).collect::<FxHashMap<Key, usize>>());
    let place = |pair: &Pair<'d>| [0, 1].map(|side| places[side].get(&pair[side].key()).copied().unwrap_or_default());
    let mut pairs = pairs.to_vec();
    pairs.sort_by_key(|pair| place(pair)[1]);
    if pairs.is_sorted_by_key(|pair| place(pair)[0]) {
        return Vec::new();
    }
    let mut ranked = Vec::new();
    for pair in pairs {
        let [old, new] = pair;
        let mut rank = |rivals, places: [usize; 2]| ranked.push((rivals, places, pair));
        if parents[1].is_map() {
            rank(Rivals::Named(new.name()), place(&pair));
        }
        match (sides.old.unit(old.key()), sides.new.unit(new.key())) {
            (_, Some(Unit::Flow(_))) => rank(Rivals::Items, place(&pair)),
            (Some(Unit::Edge(was)), Some(Unit::Edge(is))) if parents[1].is_map() => {
                rank(Rivals::Exits(is.from), [was.row, is.row]);
            }
            (Some(Unit::Edge(_)), Some(Unit::Edge(is))) => rank(Rivals::Exits(is.from), place(&pair)),
            (Some(Unit::Node(_)), Some(Unit::Node(node))) => {
                if parents[1].is_list() {
                    rank(Rivals::Named(&node.id), place(&pair));
                }
                let is_start = [(&sides.old, old), (&sides.new, new)].into_iter().any(|(side, at)| {
                    let start = side.place(at).and_then(|place| place.flow.start_node());
                    start.is_some_and(|start| start.key == at.key())
                });
                if is_start {
                    rank(Rivals::Starts, place(&pair));
                }
            }
            _ if parents[1].is_list() => rank(Rivals::Items, place(&pair)),
            _ => {}
        }
    }
    let disturbed = groups(ranked, Vec::new(), |(rivals, ..)| *rivals).into_iter().filter_map(|[mut rivals, _]| {
        rivals.sort_by_key(|(_, places, _)| places[1]);
        let is_disturbed = !rivals.is_sorted_by_key(|(_, places, _)| places[0]);
        is_disturbed.then(|| rivals.into_iter().map(|(.., pair)| pair).collect())
    });
    disturbed.collect()
}

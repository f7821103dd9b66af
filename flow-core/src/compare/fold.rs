//! Gathering differences into deeds: the things that a person would say had been done. None is dropped.

use super::authorship::Touches;
use super::renames::Renames;
use super::side::Labels;
use super::side::{Age, Sides, Unit};
use super::walk::{Difference, Differs};
use crate::dialect::positions::is_position;
use crate::document::labels::Label;
use crate::tree::{At, Key};
use crate::view::{Reference, Start};
use rustc_hash::{FxHashMap, FxHashSet};
use std::iter::successors;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    /// A flow, node or edge that is on one side only.
    Unit(Age, Key),
    /// An index into the renamings.
    Rename(usize),
    /// Where that edge leads, or which node it leaves.
    Target(Key),
    Source(Key),
    /// Which node that flow starts at.
    Start(Key),
    Field(Key),
    /// The nth difference, on its own.
    Alone(usize),
}

pub(super) struct Deed<'d> {
    pub topic: Topic,
    /// Never empty.
    pub differences: Vec<Difference<'d>>,
}

impl<'d> Differs<'d> {
    /// The entry that it is chiefly about.
    pub fn entry(&self) -> Option<(Age, At<'d>)> {
        match self {
            Self::Only(age, at) => Some((*age, *at)),
            Self::Value(pair) | Self::Name(pair) | Self::Wrapping(pair) => Some((Age::New, pair[1])),
            Self::Order(among) => Some((Age::New, among.first()?[1].parent()?)),
        }
    }
}

impl Difference<'_> {
    pub fn is_touched(&self, sides: &Sides<'_>, by: &Touches) -> bool {
        let itself = |at: &At<'_>| by.entries.contains(&at.key());
        let within = |age: Age, at: At<'_>| {
            let mut touched = at.descendants().filter(|at| itself(at) || by.holders.contains(&at.key()));
            let mut reordered = at.descendants().skip(1).filter(|at| by.reordered.contains(&at.key()));
            touched.any(|at| !is_position(sides.of(age).document, at)) || reordered.next().is_some()
        };
        let is_own = match &self.what {
            Differs::Only(age, at) => within(*age, *at) || *age == Age::New && by.reordered.contains(&at.key()),
            Differs::Value([old, new]) => within(Age::Old, *old) || within(Age::New, *new),
            Differs::Name(pair) | Differs::Wrapping(pair) => pair.iter().any(itself),
            Differs::Order(among) => among.iter().flatten().any(|at| itself(at) || by.reordered.contains(&at.key())),
        };
        is_own || self.also.iter().any(|key| *key != Key::ROOT && by.entries.contains(key))
    }
}

pub(super) fn deeds<'d>(
    sides: &Sides<'d>,
    labels: &mut Labels<'d, '_>,
    renames: &Renames<'d>,
    differences: Vec<Difference<'d>>,
) -> Vec<Deed<'d>> {
    let mut fold = Fold {
        sides,
        labels,
        lone: FxHashSet::default(),
        exits: FxHashMap::default(),
        places: FxHashMap::default(),
        deeds: Vec::new(),
    };
    differences.iter().for_each(|difference| fold.survey(difference));
    for (index, difference) in differences.into_iter().enumerate() {
        let explaining = renames.explaining(&difference);
        explaining.iter().for_each(|rename| fold.put(Topic::Rename(*rename), difference.clone()));
        if explaining.is_empty() {
            fold.sort(index, difference);
        }
    }
    fold.deeds
}

struct Fold<'d, 's, 'f> {
    sides: &'f Sides<'d>,
    labels: &'f mut Labels<'d, 's>,
    /// The flows, nodes and edges that are on one side only.
    lone: FxHashSet<(Age, Key)>,
    /// Those of the edges that are named after what sets them off, by their node and that name.
    exits: FxHashMap<(Age, Key, &'d str), Key>,
    places: FxHashMap<Topic, usize>,
    deeds: Vec<Deed<'d>>,
}

impl<'d> Fold<'d, '_, '_> {
    fn survey(&mut self, difference: &Difference<'d>) {
        let Differs::Only(age, at) = difference.what else { return };
        let side = self.sides.of(age);
        let Some(place) = side.own_place(at.key()).filter(|_| side.unit(at.key()).is_some()) else { return };
        self.lone.insert((age, at.key()));
        if let Some(node) = place.edge.and(place.node).filter(|_| !at.name().is_empty()) {
            self.exits.insert((age, node.key, at.name()), at.key());
        }
    }

    fn put(&mut self, topic: Topic, difference: Difference<'d>) {
        let place = *self.places.entry(topic).or_insert(self.deeds.len());
        match self.deeds.get_mut(place) {
            Some(deed) => deed.differences.push(difference),
            None => self.deeds.push(Deed { topic, differences: vec![difference] }),
        }
    }

    fn sort(&mut self, index: usize, difference: Difference<'d>) {
        let topic = match difference.what {
            Differs::Only(age, at) => match self.unit_of(age, at).or_else(|| self.end_of(age, at)) {
                Some(topic) => topic,
                None if self.is_wrapper(age, at) => {
                    let also = [&difference.also[..], &[at.key()]].concat();
                    let part = |child| Difference { what: Differs::Only(age, child), also: also.clone() };
                    return at.children().for_each(|child| self.sort(index, part(child)));
                }
                None => self.field_of(age, at),
            },
            Differs::Value([old, new]) => {
                let end = self.end_of(Age::New, new).or_else(|| self.end_of(Age::Old, old));
                let is_plain = !old.value().is_container() && !new.value().is_container();
                end.filter(|_| is_plain).unwrap_or_else(|| self.field_of(Age::New, new))
            }
            Differs::Name(_) | Differs::Order(_) | Differs::Wrapping(_) => Topic::Alone(index),
        };
        self.put(topic, difference);
    }

    /// A node takes its own edges with it, and a removed one also those that led to it.
    fn unit_of(&self, age: Age, at: At<'d>) -> Option<Topic> {
        let (side, place) = (self.sides.of(age), self.sides.of(age).place(at)?);
        let key = if side.unit(at.key()).is_some() {
            at.key()
        } else {
            // The tool that an exit is named after comes and goes with it.
            let node = place.node?.key;
            let only_children = successors(Some(at), |at| at.first_child().filter(|it| it.next_sibling().is_none()));
            let mut names = only_children.flat_map(|at| [at.name(), at.as_str().unwrap_or_default()]);
            *names.find_map(|name| self.exits.get(&(age, node, name)))?
        };
        let Some(Unit::Edge(edge)) = side.unit(key) else { return Some(Topic::Unit(age, key)) };
        let ends = [place.node, place.flow.target_of(edge).filter(|_| age == Age::Old)];
        let node = ends.into_iter().flatten().find(|node| self.lone.contains(&(age, node.key)));
        Some(Topic::Unit(age, node.map_or(key, |node| node.key)))
    }

    fn end_of(&self, age: Age, at: At<'d>) -> Option<Topic> {
        let side = self.sides.of(age);
        let place = side.place(at).filter(|_| !at.value().is_container())?;
        let is = |end: &Reference| end.address().find(side.document.root()).map(At::key) == Some(at.key());
        match (place.edge, &place.flow.start) {
            (Some(edge), _) if is(&edge.target) => Some(Topic::Target(self.key_now(age, edge.key))),
            (Some(edge), _) if edge.source.as_ref().is_some_and(is) => Some(Topic::Source(self.key_now(age, edge.key))),
            (_, Start::Named(start)) if is(start) => Some(Topic::Start(self.key_now(age, place.flow.key))),
            _ => None,
        }
    }

    /// Whether it only holds fields or members, each of which is a matter of its own.
    fn is_wrapper(&mut self, age: Age, at: At<'d>) -> bool {
        !matches!(self.labels.on(age).of(at), Some(Label::Member(_)))
            && at.descendants().skip(1).any(|at| self.labels.on(age).of(at).is_some())
    }

    fn field_of(&mut self, age: Age, at: At<'d>) -> Topic {
        let anchor = self.labels.on(age).anchor(at);
        Topic::Field(self.key_now(age, anchor.key()))
    }

    fn key_now(&self, age: Age, key: Key) -> Key {
        if age == Age::Old { self.sides.now(key) } else { key }
    }
}

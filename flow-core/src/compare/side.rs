//! The two documents, and what stands where in each.

use crate::check::Place;
use crate::document::{Document, labels};
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Identity, Node};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Age {
    Old,
    New,
}

/// An entry that is drawn on the canvas, or is one.
#[derive(Clone, Copy)]
pub(super) enum Unit<'d> {
    Flow(&'d Flow),
    Node(&'d Node),
    Edge(&'d Edge),
}

pub(super) struct Side<'d> {
    pub document: &'d Document,
    places: FxHashMap<Key, Place<'d>>,
}

impl<'d> Side<'d> {
    /// The place of an entry that is itself a flow, a node or an edge.
    pub fn own_place(&self, key: Key) -> Option<Place<'d>> {
        self.places.get(&key).copied()
    }

    /// None outside all flows.
    pub fn place(&self, at: At<'_>) -> Option<Place<'d>> {
        at.ancestors().find_map(|at| self.own_place(at.key()))
    }

    /// A card that only gathers edges, such as Anywhere, is none.
    pub fn unit(&self, key: Key) -> Option<Unit<'d>> {
        match self.own_place(key)? {
            Place { edge: Some(edge), .. } => Some(Unit::Edge(edge)),
            Place { node: Some(node), .. } => (!self.is_gathering(node)).then_some(Unit::Node(node)),
            Place { flow, .. } => Some(Unit::Flow(flow)),
        }
    }

    fn is_gathering(&self, node: &Node) -> bool {
        node.identity == Identity::None && self.document.get(node.key).is_some_and(At::is_list)
    }

    pub fn holds_units(&self, at: At<'_>) -> bool {
        at.descendants().skip(1).any(|at| self.unit(at.key()).is_some())
    }
}

pub(super) struct Sides<'d> {
    pub old: Side<'d>,
    pub new: Side<'d>,
    /// The new key of each old entry that was paired in spite of its key.
    pub rekeyed: FxHashMap<Key, Key>,
}

impl<'d> Sides<'d> {
    pub fn new(old: &'d Document, new: &'d Document) -> Self {
        let side = |document: &'d Document| Side { document, places: document.places() };
        Self { old: side(old), new: side(new), rekeyed: FxHashMap::default() }
    }

    pub fn of(&self, age: Age) -> &Side<'d> {
        match age {
            Age::Old => &self.old,
            Age::New => &self.new,
        }
    }

    /// The key that an old entry has now, if it is still there.
    pub fn now(&self, old: Key) -> Key {
        self.rekeyed.get(&old).copied().unwrap_or(old)
    }

    /// Where an entry stands, in the new document as far as its flow, node or edge is still there.
    pub fn place_now(&self, age: Age, at: At<'_>) -> Option<Place<'d>> {
        let place = self.of(age).place(at)?;
        let now = self.new.own_place(self.now(place.key())).filter(|_| age == Age::Old);
        Some(now.filter(|now| now.flow.key == self.now(place.flow.key)).unwrap_or(place))
    }
}

/// What the catalog calls the entries of each side.
pub(super) struct Labels<'d, 's>([labels::Labels<'d, 's>; 2]);

impl<'d, 's> Labels<'d, 's> {
    pub fn new(sides: &'s Sides<'d>) -> Self {
        Self([&sides.old, &sides.new].map(|side| labels::Labels::new(side.document, &side.places)))
    }

    pub fn on(&mut self, age: Age) -> &mut labels::Labels<'d, 's> {
        &mut self.0[age as usize]
    }
}

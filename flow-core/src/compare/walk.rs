//! Pairing the entries of two trees, and finding those that differ.

use super::order;
use super::side::{Age, Side, Sides, Unit};
use crate::dialect::positions::is_position;
use crate::reconcile::{fingerprint, groups};
use crate::tree::{At, Key, Value};
use crate::view::{Flow, Node};
use rustc_hash::FxHashSet;

/// One entry as it was, and as it is.
pub(super) type Pair<'d> = [At<'d>; 2];

#[derive(Clone)]
pub(super) enum Differs<'d> {
    /// The entry, with all below it, is on one side only.
    Only(Age, At<'d>),
    Value(Pair<'d>),
    Name(Pair<'d>),
    /// These siblings, given in their new order, stood in another.
    Order(Vec<Pair<'d>>),
    /// The same content in another wrapping, as when a file's only flow is put into a list.
    Wrapping(Pair<'d>),
}

#[derive(Clone)]
pub(super) struct Difference<'d> {
    pub what: Differs<'d>,
    /// Other entries that it rests on, such as the list that was made to hold it.
    pub also: Vec<Key>,
}

pub(super) fn differences<'d>(sides: &mut Sides<'d>) -> Vec<Difference<'d>> {
    let mut walk = Walk { sides, found: Vec::new() };
    walk.files();
    walk.captured_edges();
    walk.found
}

struct Walk<'d, 's> {
    sides: &'s mut Sides<'d>,
    found: Vec<Difference<'d>>,
}

impl<'d> Walk<'d, '_> {
    fn push(&mut self, what: Differs<'d>) {
        self.found.push(Difference { what, also: Vec::new() });
    }

    fn files(&mut self) {
        let roots = [self.sides.old.document.root(), self.sides.new.document.root()];
        let (bundled, single) = match [&self.sides.old, &self.sides.new].map(|side| side.unit(Key::ROOT)) {
            [Some(Unit::Flow(flow)), None] => (Age::New, flow),
            [None, Some(Unit::Flow(flow))] => (Age::Old, flow),
            _ => return self.values(roots),
        };
        let Some(flow) = same_flow(self.sides.of(bundled), single) else { return self.values(roots) };
        let pair = if bundled == Age::New { [roots[0], flow] } else { [flow, roots[1]] };
        self.sides.rekeyed.insert(pair[0].key(), pair[1].key());
        let also: Vec<Key> = flow.ancestors().map(At::key).collect();
        let others =
            flow.ancestors().filter_map(|at| Some(at.parent()?.children().filter(move |it| it.key() != at.key())));
        others.flatten().for_each(|other| self.only(bundled, other, &also));
        self.found.push(Difference { what: Differs::Wrapping(pair), also });
        self.values(pair);
    }

    fn entries(&mut self, pair: Pair<'d>) {
        let [old, new] = pair;
        if old.key() != new.key() {
            self.sides.rekeyed.insert(old.key(), new.key());
        }
        if old.full_name() != new.full_name() {
            self.push(Differs::Name(pair));
        }
        self.values(pair);
    }

    fn values(&mut self, pair: Pair<'d>) {
        let [old, new] = pair;
        let is_same = is_same(old.value(), new.value());
        if is_same && !old.value().is_container() {
            return;
        }
        if is_same || old.is_map() && new.is_map() {
            if !is_same {
                self.push(Differs::Wrapping(pair));
            }
            return self.children(pair);
        }
        if is_position(self.sides.old.document, old) && is_position(self.sides.new.document, new) {
            return;
        }
        if let Some(targets) = self.targets(pair).filter(|_| old.is_map() != new.is_map()) {
            return self.spelt_out(pair, targets);
        }
        match (self.sides.old.holds_units(old), self.sides.new.holds_units(new)) {
            (false, false) => self.push(Differs::Value(pair)),
            (false, true) if old.is_null() => self.only(Age::New, new, &[old.key()]),
            (true, false) if new.is_null() => self.only(Age::Old, old, &[new.key()]),
            _ => {
                self.only(Age::Old, old, &[]);
                self.only(Age::New, new, &[]);
            }
        }
    }

    /// The entries that say where an edge leads.
    fn targets(&self, [old, new]: Pair<'d>) -> Option<Pair<'d>> {
        let target = |side: &Side<'d>, at: At<'d>| match side.unit(at.key())? {
            Unit::Edge(edge) => edge.target.address().find(side.document.root()),
            Unit::Flow(_) | Unit::Node(_) => None,
        };
        Some([target(&self.sides.old, old)?, target(&self.sides.new, new)?])
    }

    /// An edge that is only its target on one side, and a map on the other.
    fn spelt_out(&mut self, pair: Pair<'d>, targets: Pair<'d>) {
        let (found, also) = (self.found.len(), pair.map(At::key));
        self.values(targets);
        for (side, age) in [Age::Old, Age::New].into_iter().enumerate() {
            let others = pair[side].children().filter(|at| at.key() != targets[side].key());
            others.for_each(|at| self.only(age, at, &also));
        }
        if self.found.len() == found {
            self.push(Differs::Wrapping(pair));
        }
    }

    /// Each flow, node and edge in it is a difference of its own.
    fn only(&mut self, age: Age, at: At<'d>, also: &[Key]) {
        let side = self.sides.of(age);
        if side.unit(at.key()).is_none() && side.holds_units(at) {
            let also = [also, &[at.key()]].concat();
            at.children().for_each(|child| self.only(age, child, &also));
        } else if !is_position(side.document, at) {
            self.found.push(Difference { what: Differs::Only(age, at), also: also.to_vec() });
        }
    }

    fn children(&mut self, [old, new]: Pair<'d>) {
        let label = |at: At<'d>| (at.key(), at.full_name());
        if old.children().map(label).eq(new.children().map(label)) {
            return old.children().zip(new.children()).for_each(|(old, new)| self.values([old, new]));
        }
        let Pairing { pairs, left } = Pairing::of(self.sides, [old, new]);
        pairs.iter().for_each(|pair| self.entries(*pair));
        for (age, left) in [Age::Old, Age::New].into_iter().zip(left) {
            left.into_iter().for_each(|at| self.only(age, at, &[]));
        }
        order::disturbed(self.sides, [old, new], &pairs).into_iter().for_each(|among| self.push(Differs::Order(among)));
    }

    /// An edge that still names the same id leads elsewhere once that id has passed to another node.
    fn captured_edges(&mut self) {
        let (old, new) = (self.sides.old.document, self.sides.new.document);
        for (flow, edge) in old.view().flows().iter().flat_map(|flow| flow.edges().iter().map(move |edge| (flow, edge)))
        {
            let captured = || {
                let place = self.sides.new.own_place(self.sides.now(edge.key))?;
                let now = place.edge.filter(|now| now.target.id == edge.target.id)?;
                let (was, is) =
                    (place.flow.node(self.sides.now(flow.target_of(edge)?.key))?, place.flow.target_of(now)?);
                (was.key != is.key).then_some(())?;
                let ends = [edge.target.address().find(old.root())?, now.target.address().find(new.root())?];
                let ids = |node: &Node| [Some(node.key), new.get(node.key).and_then(|at| at.get("id")).map(At::key)];
                let also = [was, is].into_iter().flat_map(ids).flatten().collect();
                Some(Difference { what: Differs::Value(ends), also })
            };
            let captured = captured();
            self.found.extend(captured);
        }
    }
}

/// The entry of the flow in a bundle that has the nodes or else the name of `flow`.
fn same_flow<'d>(bundle: &Side<'d>, flow: &Flow) -> Option<At<'d>> {
    let view = bundle.document.view();
    let shared = |other: &&Flow| {
        let nodes = other.nodes().iter().filter(|node| flow.node_named(&node.id).is_some());
        (nodes.count(), other.name == flow.name)
    };
    bundle.document.get(view.flows().iter().rev().max_by_key(shared)?.key)
}

/// `1.50` and `1.5` are one number, unless there are more digits than a float tells apart.
fn is_same(old: &Value, new: &Value) -> bool {
    let exact = |digits: &str| digits.parse::<f64>().ok().filter(|number| digits.len() <= 15 && number.is_normal());
    let is_zero = |digits: &str| digits.chars().all(|c| matches!(c, '0' | '.'));
    match (old, new) {
        _ if old == new => true,
        (Value::Number(old), Value::Number(new)) => {
            exact(old).is_some() && exact(old) == exact(new) || is_zero(old) && is_zero(new)
        }
        _ => false,
    }
}

/// The children of two entries. One that was removed and written again has another key, but is still the same.
struct Pairing<'d> {
    pairs: Vec<Pair<'d>>,
    left: [Vec<At<'d>>; 2],
}

impl<'d> Pairing<'d> {
    fn of(sides: &Sides<'d>, parents: Pair<'d>) -> Self {
        let mut pairing = Self { pairs: Vec::new(), left: parents.map(|parent| parent.children().collect()) };
        pairing.by(|_, at| Some((at.key().0, at.name())));
        if parents[0].is_map() {
            // A node that has taken another's name is still itself, so its key counts for more than its name.
            pairing.by(|age, at| sides.of(age).unit(at.key()).map(|_| (at.key().0, "")));
            pairing.by(|_, at| Some((0, at.name())));
            pairing.by(|_, at| Some((at.key().0, "")));
        } else {
            pairing.by(|age, at| match sides.of(age).unit(at.key()) {
                Some(Unit::Node(node)) if !node.id.is_empty() => Some((0, node.id.as_str())),
                _ => Some((fingerprint(at), "")),
            });
            if pairing.left[0].len() == pairing.left[1].len() {
                pairing.by(|_, at| at.as_shown().map(|_| (0, "")));
            }
        }
        pairing
    }

    /// Pairs, in their order, the entries left that have the same label.
    fn by(&mut self, label: impl Fn(Age, At<'d>) -> Option<(u64, &'d str)>) {
        if self.left.iter().any(Vec::is_empty) {
            return;
        }
        let label = &label;
        let [old, new] = [(Age::Old, &self.left[0]), (Age::New, &self.left[1])]
            .map(|(age, left)| left.iter().filter_map(move |&at| Some((label(age, at)?, at))));
        let alike = groups(old, new, |(label, _)| *label).into_iter().flat_map(|[old, new]| old.into_iter().zip(new));
        let pairs: Vec<Pair<'d>> = alike.map(|(old, new)| [old.1, new.1]).collect();
        for (side, left) in self.left.iter_mut().enumerate() {
            let paired: FxHashSet<Key> = pairs.iter().map(|pair| pair[side].key()).collect();
            left.retain(|at| !paired.contains(&at.key()));
        }
        self.pairs.extend(pairs);
    }
}

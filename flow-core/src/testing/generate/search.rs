//! Looking for a conversation that takes each wanted edge, within a budget of work.

use super::attempt::{Attempt, Cause, PER_UNIT, Picks, World};
use super::samples;
use crate::run::{Event, Mocks, Setup, Status, Variables};
use crate::testing::Runner;
use crate::testing::coverage::takeable;
use crate::testing::play::CONVERSATION_ID;
use crate::tree::Key;
use crate::view::{Edge, Flow, Identity, Role};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// For the search from the start, for that from the sources of edges, and for the tours.
pub(super) const BUDGET: usize = 100_000;
/// In one test, which a person must be able to read.
pub(super) const MOST_STEPS: usize = 30;
/// How often a node is searched from, having been reached in different ways.
const MOST_VISITS: usize = 4;
/// How often a step that stays put is repeated, for the edge that follows so many tries.
const MOST_TRIES: usize = 12;
const OTHER_IDS: usize = 12;

pub(super) struct Visit {
    pub attempt: Attempt,
    pub origin: Origin,
    pub node: Option<Key>,
    pub depth: usize,
}

#[derive(Clone)]
pub(super) enum Origin {
    Start(Setup),
    After(usize),
}

/// A step that has led from one node along some edges.
pub(super) struct Way {
    pub event: Event,
    pub picks: Picks,
    pub edges: Vec<Key>,
    pub to: Option<Key>,
}

pub(super) struct Search<'s> {
    runner: &'s Runner<'s>,
    pub world: World<'s>,
    wanted: FxHashSet<Key>,
    pub visits: Vec<Visit>,
    /// Each edge that was wanted, with the first visit that took it.
    found: Vec<(Key, usize)>,
    /// By the node that they leave.
    pub ways: FxHashMap<Key, Vec<Way>>,
    /// The edges by which each node has been reached, and the number of variables then set.
    arrivals: FxHashMap<Key, Vec<(Option<Key>, usize)>>,
    /// Visits to search from: first visits first, and of those the nearest.
    queue: BinaryHeap<Reverse<[usize; 3]>>,
}

impl<'s> Search<'s> {
    pub fn new(runner: &'s Runner<'s>, mocks: &'s Mocks, wanted: FxHashSet<Key>) -> Self {
        let (ways, arrivals, queue) = Default::default();
        let world = World::new(&runner.program, runner.document.view(), mocks);
        Self { runner, world, wanted, visits: Vec::new(), found: Vec::new(), ways, arrivals, queue }
    }

    /// False if the budget ran out before every edge had been tried.
    pub fn explore(&mut self) -> bool {
        let flows = self.runner.document.view().flows();
        self.world.budget = BUDGET;
        for flow in flows {
            // An edge of a sub-flow is best reached through the flow that calls it.
            if flow.key == flows[0].key || takeable(flow).any(|edge| self.wanted.contains(&edge.key)) {
                self.search_from(setup(flow, None, Variables::new(), CONVERSATION_ID.into()));
            }
        }
        self.world.budget = BUDGET;
        for (flow, edge) in flows.iter().flat_map(|flow| takeable(flow).map(move |edge| (flow, edge))) {
            if self.wanted.contains(&edge.key) && self.world.budget > 0 {
                self.search_near(flow, edge);
            }
        }
        std::mem::replace(&mut self.world.budget, BUDGET) > 0
    }

    /// Those from the start come first, and of them the longest, which take many other edges on the way.
    pub fn finds(&self) -> Vec<(Key, usize)> {
        let mut finds = self.found.clone();
        finds.sort_by_cached_key(|&(_, visit)| (self.trail(visit).0.node.is_some(), Reverse(self.visits[visit].depth)));
        finds
    }

    /// How the conversation began, and its visits up to that one.
    pub fn trail(&self, mut visit: usize) -> (&Setup, Vec<&Visit>) {
        let mut trail = Vec::new();
        loop {
            trail.insert(0, &self.visits[visit]);
            match &self.visits[visit].origin {
                Origin::Start(setup) => return (setup, trail),
                Origin::After(parent) => visit = *parent,
            }
        }
    }

    fn search_near(&mut self, flow: &Flow, edge: &Edge) {
        let source = flow.source_of(edge).filter(|node| node.role != Role::Anywhere && node.identity != Identity::None);
        let source = source.map(|node| node.key);
        let presets = self.runner.program.presets(edge.key).into_iter().chain([Variables::new()]);
        let others = (2..OTHER_IDS).map(|number| (Variables::new(), format!("{CONVERSATION_ID}-{number}")));
        for (variables, id) in presets.map(|preset| (preset, CONVERSATION_ID.to_owned())).chain(others) {
            if self.wanted.contains(&edge.key) {
                source.into_iter().for_each(|source| _ = self.world.varied.remove(&source));
                self.search_from(setup(flow, source, variables, id));
            }
        }
    }

    fn search_from(&mut self, setup: Setup) {
        self.queue.clear();
        for attempt in self.world.attempts(Cause::Start(&setup)) {
            self.arrive(attempt, Origin::Start(setup.clone()));
        }
        while let Some(Reverse([ordinal, _, visit])) = self.queue.pop() {
            if self.wanted.is_empty() || self.world.budget == 0 {
                return;
            }
            self.expand(visit, ordinal == 0);
        }
    }

    fn expand(&mut self, visit: usize, is_first: bool) {
        let conversation = self.visits[visit].attempt.conversation.clone();
        let standing = conversation.standing();
        let events = samples::events(&standing, conversation.trials());
        self.world.spend(events.len());
        if standing.status == Status::Ended {
            return;
        }
        let mut staying = Vec::new();
        for event in &events {
            // The turn goes through all that is on offer.
            self.world.spend(events.len() / PER_UNIT);
            for attempt in self.world.attempts(Cause::Event(&conversation, event)) {
                staying.extend(attempt.reached().is_none().then(|| (event, attempt.picks.clone())));
                self.arrive(attempt, Origin::After(visit));
            }
        }
        for (event, picks) in staying.into_iter().filter(|_| is_first) {
            if self.has_wanted_exit(self.visits[visit].node) {
                self.persist(visit, event, &picks);
            }
        }
    }

    fn has_wanted_exit(&self, node: Option<Key>) -> bool {
        let node = node.and_then(|node| self.runner.document.view().node(node));
        node.is_some_and(|(flow, node)| flow.edges_from(node).any(|edge| self.wanted.contains(&edge.key)))
    }

    /// Takes one step again and again, and keeps the result if it leads along a wanted edge.
    fn persist(&mut self, mut visit: usize, event: &Event, picks: &[usize]) {
        let mut tries: Vec<Attempt> = Vec::new();
        while tries.len() < MOST_TRIES && tries.last().is_none_or(|last| last.edges().next().is_none()) {
            let last = tries.last().unwrap_or(&self.visits[visit].attempt);
            let Some(attempt) = self.world.attempt(Cause::Event(&last.conversation, event), picks) else { return };
            tries.push(attempt);
        }
        let Some(last) = tries.pop().filter(|last| last.edges().any(|edge| self.wanted.contains(&edge))) else {
            return;
        };
        for attempt in tries {
            let Visit { node, depth, .. } = self.visits[visit];
            self.visits.push(Visit { attempt, origin: Origin::After(visit), node, depth: depth + 1 });
            visit = self.visits.len() - 1;
        }
        self.arrive(last, Origin::After(visit));
    }

    fn arrive(&mut self, attempt: Attempt, origin: Origin) {
        let (from, depth) = match origin {
            Origin::Start(_) => (None, 0),
            Origin::After(parent) => (self.visits[parent].node, self.visits[parent].depth + 1),
        };
        let (index, node, known) = (self.visits.len(), attempt.reached().or(from), self.found.len());
        let edges: Vec<Key> = attempt.edges().collect();
        self.found.extend(edges.iter().filter(|edge| self.wanted.remove(edge)).map(|edge| (*edge, index)));

        let arrivals = self.arrivals.entry(node.unwrap_or(Key::ROOT)).or_default();
        let is_open = arrivals.len() < MOST_VISITS;
        let arrival = is_open.then(|| (edges.last().copied(), attempt.conversation.standing().variables.len()));
        let (ordinal, arrival) = (arrivals.len(), arrival.filter(|arrival| !arrivals.contains(arrival)));
        arrivals.extend(arrival);
        let goes_on = depth < MOST_STEPS && (arrival.is_some() || depth == 0);
        self.queue.extend(goes_on.then_some(Reverse([ordinal, depth, index])));

        if let Some((from, event)) = from.zip(attempt.step.event.as_ref()).filter(|_| !edges.is_empty()) {
            let ways = self.ways.entry(from).or_default();
            if ways.iter().all(|way| way.edges != edges) {
                ways.push(Way { event: event.clone(), picks: attempt.picks.clone(), edges, to: attempt.reached() });
            }
        }
        if goes_on || self.found.len() > known {
            self.visits.push(Visit { attempt, origin, node, depth });
        }
    }
}

fn setup(flow: &Flow, node: Option<Key>, variables: Variables, conversation_id: String) -> Setup {
    Setup { flow: Some(flow.key), node, variables, conversation_id }
}

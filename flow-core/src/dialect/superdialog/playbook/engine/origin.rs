//! The flow behind a compiled playbook, and the way through it that a move between checkpoints stands for.

use super::book::Stop;
use super::machine::Machine;
use crate::dialect::superdialog::engine::graph::{Exit, Graph, Node};
use crate::dialect::superdialog::playbook::model::Sources;
use crate::tree::Key;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub struct Origin {
    pub graph: Graph,
    pub sources: Sources,
    nodes: FxHashMap<Key, usize>,
    /// The index of each exit's node, which a global exit lacks, and its own there.
    exits: FxHashMap<Key, (Option<usize>, usize)>,
}

impl Origin {
    pub fn new(graph: Graph, sources: Sources) -> Self {
        let owners = graph.nodes.iter().enumerate().map(|(index, node)| (Some(index), &node.exits));
        let exits = owners
            .chain([(None, &graph.globals)])
            .flat_map(|(owner, exits)| exits.iter().enumerate().map(move |(row, exit)| (exit.key, (owner, row))))
            .collect();
        Self { nodes: graph.nodes.iter().map(|node| node.place.node).zip(0..).collect(), exits, graph, sources }
    }

    pub fn node(&self, key: Key) -> Option<&Node> {
        self.graph.nodes.get(*self.nodes.get(&key)?)
    }

    pub fn node_of(&self, reference: &str) -> Option<&Node> {
        self.node(self.sources.checkpoints.get(reference)?.node)
    }

    pub fn exit(&self, edge: Key) -> Option<&Exit> {
        let &(owner, row) = self.exits.get(&edge)?;
        owner.map_or(&self.graph.globals, |node| &self.graph.nodes[node].exits).get(row)
    }

    /// None for a global exit.
    pub fn source(&self, edge: Key) -> Option<&Node> {
        self.graph.nodes.get(self.exits.get(&edge)?.0?)
    }

    pub fn target(&self, edge: Key) -> Option<&Node> {
        self.graph.target(self.exit(edge)?)
    }
}

impl Machine<'_, '_> {
    /// The fewest edges from one node to one that is wanted, through nodes that are no checkpoints.
    fn shortest(&self, from: Key, is_wanted: impl Fn(&Node) -> bool) -> Option<Vec<Key>> {
        let origin = self.book.origin.as_ref()?;
        let (mut came_by, mut queue) = (FxHashMap::from_iter([(from, None)]), VecDeque::from([origin.node(from)?]));
        while let Some(node) = queue.pop_front() {
            let key = node.place.node;
            if is_wanted(node) {
                let back = |edge: &Key| came_by[&origin.source(*edge)?.place.node];
                let mut edges: Vec<Key> = std::iter::successors(came_by[&key], back).collect();
                edges.reverse();
                return Some(edges);
            }
            for exit in node.exits.iter().filter(|_| key == from || self.book.resting_at(key).is_none()) {
                if let Some(to) = origin.graph.target(exit).filter(|to| !came_by.contains_key(&to.place.node)) {
                    came_by.insert(to.place.node, Some(exit.key));
                    queue.push_back(to);
                }
            }
        }
        None
    }

    /// The edges from where the conversation is to `to`, given those that the compiler folded into the move.
    fn trail(&self, folded: &[Key], to: &Stop) -> Option<Vec<Key>> {
        let (origin, here) = (self.book.origin.as_ref()?, self.state.node);
        let end = origin.target(*folded.last()?)?.place.node;
        let leaves_here = |edge: &Key| origin.source(*edge).is_none_or(|node| node.place.node == here);
        let until = |goal: Key| move |node: &Node| node.place.node == goal;
        let rest = match to.is_chain {
            true => Vec::new(),
            false => self.shortest(end, until(to.place.node))?,
        };
        let trail = match folded.iter().position(leaves_here) {
            Some(first) => [&folded[first..], &rest].concat(),
            None => match self.shortest(here, until(origin.source(folded[0])?.place.node)) {
                Some(bridge) => [&bridge, folded, &rest].concat(),
                None => self.shortest(here, until(to.place.node)).filter(|edges| !edges.is_empty())?,
            },
        };
        // A pipeline that stopped early never came to the later nodes of its chain.
        let mut passed = trail.iter().skip(1).filter_map(|edge| origin.source(*edge));
        let skips_tools = self.stop.is_chain && passed.any(|node| !node.on_enter.is_empty());
        (!skips_tools).then_some(trail)
    }

    pub fn pass_along(&mut self, edges: &[Key], why: &str) {
        let Some(origin) = &self.book.origin else { return };
        for (index, edge) in edges.iter().enumerate() {
            let Some(to) = origin.target(*edge) else { continue };
            let why = if index == 0 { why } else { "The playbook makes this part of the same move." };
            self.state.node = to.place.node;
            self.turn.moved(to.place.clone(), Some(*edge), why);
        }
    }

    /// Tells of the move to a checkpoint, node by node if the flow has a way there.
    pub fn travel(&mut self, to: &Stop, folded: &[Key], why: &str) {
        match self.trail(folded, to) {
            Some(edges) => self.pass_along(&edges, why),
            None => {
                self.state.node = to.place.node;
                self.turn.moved(to.place.clone(), None, why);
            }
        }
    }

    /// Within a chain, goes on to the node that runs this tool.
    pub fn travel_to_tool(&mut self, tool: &str) {
        let Some(origin) = self.book.origin.as_ref().filter(|_| self.stop.is_chain) else { return };
        let runs_it = |node: &Node| {
            let is_folded = node.place.node == self.state.node || self.book.resting_at(node.place.node).is_none();
            is_folded && node.on_enter.iter().any(|action| origin.graph.actions[*action].id == tool)
        };
        let edges = self.shortest(self.state.node, runs_it).unwrap_or_default();
        self.pass_along(&edges, "The pipeline goes on to its next tool.");
    }
}

//! The tree seen as flows, nodes and ordered edges, kept up to date edit by edit.

pub mod card;
mod facts;
mod flow;
mod order;
mod paths;
mod rows;
mod wording;

pub use facts::{EdgeFacts, EdgeStyle, FlowFacts, Identity, NodeFacts, Port, Positions, Reference, Role, Start};
pub use flow::{Edge, Exit, Flow, Node};
pub use order::RunningOrder;
pub use rows::{End, Row};
pub use wording::{Piece, Wording};

use crate::catalog::Control;
use crate::dialect::Subject;
use crate::document::Content;
use crate::references::Mention;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Default)]
pub struct View {
    flows: Vec<Flow>,
    /// The flow of each node.
    homes: FxHashMap<Key, usize>,
    linkings: u64,
    /// Those of each scope, once something has asked.
    pub(crate) references: OnceLock<Arc<[Vec<Mention>]>>,
}

/// What a batch of edits may have changed.
#[derive(Default)]
pub(crate) struct Touched {
    /// The edited entries and all their ancestors.
    within: FxHashSet<Key>,
    edited: Vec<Key>,
    extent: Extent,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Extent {
    #[default]
    Entries,
    Structure,
    Everything,
}

impl Touched {
    pub fn entry(&mut self, at: At<'_>) {
        self.edited.push(at.key());
        self.within.extend(at.ancestors().map(At::key));
    }

    pub fn placed(&mut self, key: Key) {
        self.edited.push(key);
    }

    pub fn structure(&mut self) {
        self.extent = self.extent.max(Extent::Structure);
    }

    pub fn everything(&mut self) {
        self.extent = Extent::Everything;
    }
}

impl View {
    pub(crate) fn of(content: &Content) -> Self {
        let mut view = Self::default();
        view.relink(content, &Touched::default());
        view
    }

    pub fn flows(&self) -> &[Flow] {
        &self.flows
    }

    /// In all its flows.
    pub fn node_count(&self) -> usize {
        self.homes.len()
    }

    /// Stays the same for as long as only the wording and positions of nodes change.
    pub fn linkings(&self) -> u64 {
        self.linkings
    }

    /// The flow with that id, or else with that name.
    pub fn flow_called(&self, wanted: &str) -> Option<&Flow> {
        self.flows.iter().find(|flow| flow.id == wanted).or_else(|| self.flows.iter().find(|flow| flow.name == wanted))
    }

    pub fn flow(&self, key: Key) -> Option<&Flow> {
        self.flows.iter().find(|flow| flow.key == key)
    }

    /// The flow and the node whose entry is `at` or holds it.
    pub fn node_around(&self, at: At<'_>) -> Option<(&Flow, &Node)> {
        at.ancestors().find_map(|at| self.node(at.key()))
    }

    pub fn node(&self, key: Key) -> Option<(&Flow, &Node)> {
        let flow = self.flows.get(*self.homes.get(&key)?)?;
        Some((flow, flow.node(key)?))
    }

    pub(crate) fn refresh(&mut self, content: &Content, touched: &Touched) {
        self.references.take();
        if touched.extent == Extent::Everything {
            *self = Self { linkings: self.linkings + 1, ..Self::of(content) };
        } else if touched.extent == Extent::Structure || self.patch(content, touched).is_none() {
            self.relink(content, touched);
        }
    }

    /// Reads again only the edited nodes. Gives up if anything but their wording or position changed.
    fn patch(&mut self, content: &Content, touched: &Touched) -> Option<()> {
        let node_of =
            |key: &Key| content.tree.get(*key)?.ancestors().map(At::key).find(|key| self.homes.contains_key(key));
        let matters = |key: &&Key| node_of(key).is_some() || !self.is_wording_of_a_flow(content, **key);
        for key in touched.edited.iter().filter(matters).map(node_of).collect::<Option<FxHashSet<Key>>>()? {
            let flow = self.flows.get_mut(*self.homes.get(&key)?)?;
            let facts = flow.shape.node(content.tree.get(key)?);
            let index = flow.index_of(key)?;
            let node = &mut flow.nodes[index];
            let same_links = (&facts.id, facts.kind, facts.role, &facts.ports, &facts.edges)
                == (&node.id, node.kind, node.role, &node.ports, &node.edges);
            same_links.then_some(())?;
            node.corner = facts.position.or(content.layout.get(&key).copied());
            node.facts = Arc::new(facts);
            node.measure();
        }
        Some(())
    }

    /// Whether the entry is a flow's own prose, such as its system prompt, on which no graph depends.
    fn is_wording_of_a_flow(&self, content: &Content, key: Key) -> bool {
        let (root, Some(entry)) = (content.tree.root(), content.tree.get(key)) else { return false };
        let flow = entry.as_str().and_then(|_| entry.ancestors().find_map(|at| self.flow(at.key())));
        flow.into_iter().flat_map(|flow| flow.shape.sections(root, flow, Subject::Flow)).any(|section| {
            let mut prose = section.fields.iter().filter(|field| field.control == Control::Prose);
            prose.any(|field| section.owner.find(root).and_then(|owner| field.find(owner)).map(At::key) == Some(key))
        })
    }

    /// Links every flow afresh, with the facts of untouched nodes reused.
    fn relink(&mut self, content: &Content, touched: &Touched) {
        let link = |facts: FlowFacts| {
            let node = |&key: &Key| {
                let known = self.node(key).filter(|(flow, _)| flow.shape.label() == facts.shape.label());
                let facts = match known.filter(|_| !touched.within.contains(&key)) {
                    Some((_, node)) => node.facts.clone(),
                    None => Arc::new(facts.shape.node(content.tree.get(key)?)),
                };
                let corner = facts.position.or_else(|| content.layout.get(&key).copied());
                Some(Node { key, facts, exits: Vec::new(), size: Default::default(), corner })
            };
            let nodes = facts.nodes.iter().filter_map(node).collect();
            let is_arranged = content.layout.contains_key(&facts.key);
            Flow::link(facts, nodes, is_arranged)
        };
        self.flows = content.dialect.flows(content.tree.root()).into_iter().map(link).collect();
        let homes =
            self.flows.iter().enumerate().flat_map(|(i, flow)| flow.nodes.iter().map(move |node| (node.key, i)));
        self.homes = homes.collect();
        self.linkings += 1;
    }
}

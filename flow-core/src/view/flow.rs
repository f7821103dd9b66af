//! A flow as a graph: facts linked to one another by id.

use super::{EdgeFacts, EdgeStyle, FlowFacts, NodeFacts, Port, Positions, Reference, Role, Start};
use crate::dialect::Shape;
use crate::geometry::{Point, Size};
use crate::naming::unused_name;
use crate::tree::Key;
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone)]
pub struct Flow {
    pub key: Key,
    pub id: CompactString,
    pub name: String,
    pub shape: &'static dyn Shape,
    pub positions: Positions,
    pub start: Start,
    pub mentions: Vec<Reference>,
    /// Whether someone has positioned its nodes here, so that they are shown as they stand.
    pub is_arranged: bool,
    pub(super) nodes: Vec<Node>,
    edges: Vec<Edge>,
    by_key: FxHashMap<Key, usize>,
    by_id: FxHashMap<CompactString, usize>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub key: Key,
    pub facts: Arc<NodeFacts>,
    /// The rows of its card.
    pub exits: Vec<Exit>,
    pub size: Size,
    /// The card's top-left corner, from the file or from beside it.
    pub corner: Option<Point>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    /// An index into the node's `ports`.
    pub port: Option<usize>,
    /// An index into the flow's edges.
    pub edge: Option<usize>,
    pub label: CompactString,
    pub style: EdgeStyle,
}

#[derive(Clone, Debug)]
pub struct Edge {
    pub facts: EdgeFacts,
    /// Indices into the flow's nodes; none where the file names no node that exists.
    pub from: Option<usize>,
    pub to: Option<usize>,
    /// Its place among the exits of `from`.
    pub row: usize,
}

impl Deref for Node {
    type Target = NodeFacts;
    fn deref(&self) -> &NodeFacts {
        &self.facts
    }
}

impl Deref for Edge {
    type Target = EdgeFacts;
    fn deref(&self) -> &EdgeFacts {
        &self.facts
    }
}

impl Node {
    pub fn port(&self, exit: &Exit) -> Option<&Port> {
        self.ports.get(exit.port?)
    }

    /// One row for each port, or for each of its edges, then one for each edge that is on no port.
    fn lay_out_exits(&mut self, outgoing: &[usize], edges: &mut [Edge]) {
        let ports = &self.facts.ports;
        let by_handle: FxHashMap<&str, usize> =
            ports.iter().enumerate().rev().map(|(i, port)| (&*port.handle, i)).collect();
        let mut used = vec![false; ports.len()];
        for &index in outgoing {
            let edge = &edges[index];
            let port = edge.handle.as_deref().and_then(|handle| by_handle.get(handle).copied());
            let declared = port.map(|port| &ports[port]);
            let label = declared.filter(|_| edge.label.is_empty()).map_or(&edge.label, |port| &port.label).clone();
            let style = declared.filter(|_| edge.style == EdgeStyle::Normal).map_or(edge.style, |port| port.style);
            self.exits.push(Exit { port, edge: Some(index), label, style });
            port.into_iter().for_each(|port| used[port] = true);
        }
        let open = ports.iter().enumerate().filter(|(index, _)| !used[*index]);
        self.exits.extend(open.map(|(i, port)| Exit {
            port: Some(i),
            edge: None,
            label: port.label.clone(),
            style: port.style,
        }));
        self.exits.sort_by_key(|exit| exit.port.unwrap_or(usize::MAX));
        for (row, exit) in self.exits.iter().enumerate() {
            exit.edge.into_iter().for_each(|index| edges[index].row = row);
        }
        self.measure();
    }
}

impl Flow {
    pub(super) fn link(facts: FlowFacts, mut nodes: Vec<Node>, is_arranged: bool) -> Self {
        let by_key = nodes.iter().enumerate().map(|(index, node)| (node.key, index)).collect();
        // Of repeated ids the first wins.
        let named = nodes.iter().enumerate().rev().filter(|(_, node)| node.role != Role::Anywhere);
        let by_id: FxHashMap<CompactString, usize> = named.map(|(index, node)| (node.id.clone(), index)).collect();
        let find = |reference: &Reference| by_id.get(reference.id.as_ref()?).copied();

        let inner =
            nodes.iter().enumerate().flat_map(|(i, node)| node.edges.iter().map(move |edge| (Some(i), edge.clone())));
        let outer = facts.edges.into_iter().map(|edge| (edge.source.as_ref().and_then(find), edge));
        let mut edges: Vec<Edge> =
            inner.chain(outer).map(|(from, facts)| Edge { from, to: find(&facts.target), row: 0, facts }).collect();

        for edge in edges.iter_mut().filter(|edge| edge.to.is_none() && edge.target.is_reserved) {
            edge.facts.target.id = None;
        }

        let mut outgoing = vec![Vec::new(); nodes.len()];
        for (index, edge) in edges.iter().enumerate() {
            edge.from.into_iter().for_each(|from| outgoing[from].push(index));
        }
        nodes.iter_mut().zip(outgoing).for_each(|(node, outgoing)| node.lay_out_exits(&outgoing, &mut edges));

        let FlowFacts { key, id, name, shape, positions, start, mentions, .. } = facts;
        Self { key, id, name, shape, positions, start, mentions, is_arranged, nodes, edges, by_key, by_id }
    }

    /// The flow as it would be with only these nodes.
    pub fn part(&self, nodes: &[Key]) -> Self {
        let Self { key, id, name, shape, positions, start, .. } = self.clone();
        let edges = self.edges.iter().filter(|edge| edge.source.is_some()).map(|edge| edge.facts.clone()).collect();
        let facts =
            FlowFacts { key, id, name, shape, positions, start, nodes: Vec::new(), edges, mentions: Vec::new() };
        let mut indices: Vec<usize> = nodes.iter().filter_map(|key| self.index_of(*key)).collect();
        indices.sort_unstable();
        Self::link(
            facts,
            indices.into_iter().map(|i| Node { exits: Vec::new(), ..self.nodes[i].clone() }).collect(),
            self.is_arranged,
        )
    }

    /// What people are shown it as.
    pub fn label(&self) -> &str {
        [&self.name, self.id.as_str()].into_iter().find(|text| !text.is_empty()).unwrap_or("Unnamed flow")
    }

    /// What findings, tests, layouts and addresses call it.
    pub fn id_or_name(&self) -> &str {
        if self.id.is_empty() { &self.name } else { &self.id }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub fn index_of(&self, node: Key) -> Option<usize> {
        self.by_key.get(&node).copied()
    }

    pub fn node(&self, key: Key) -> Option<&Node> {
        self.nodes.get(self.index_of(key)?)
    }

    /// The first node with that id.
    pub fn node_named(&self, id: &str) -> Option<&Node> {
        self.nodes.get(*self.by_id.get(id)?)
    }

    pub fn edge(&self, key: Key) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.key == key)
    }

    pub fn source_of(&self, edge: &Edge) -> Option<&Node> {
        self.nodes.get(edge.from?)
    }

    pub fn target_of(&self, edge: &Edge) -> Option<&Node> {
        self.nodes.get(edge.to?)
    }

    /// The edges that leave `node`, in the order of its rows.
    pub fn edges_from<'f>(&'f self, node: &'f Node) -> impl Iterator<Item = &'f Edge> {
        node.exits.iter().filter_map(|exit| self.edges.get(exit.edge?))
    }

    pub fn start_node(&self) -> Option<&Node> {
        match &self.start {
            Start::Named(reference) => self.node_named(reference.id.as_ref()?),
            Start::Implied(key) => self.node((*key)?),
        }
    }

    /// `stem`, or `stem` with the first number that makes it the id of no node.
    pub fn unused_id(&self, stem: &str) -> String {
        unused_name(stem, |id| self.by_id.contains_key(id))
    }
}

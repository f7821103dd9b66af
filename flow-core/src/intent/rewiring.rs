//! Intents of several steps, each of which needs the graph as the one before left it.

use super::{Intent, Performed, Refusal, may_connect};
use crate::catalog::NodeKind;
use crate::document::Document;
use crate::edit::{Edit, inverse};
use crate::geometry::Point;
use crate::tree::{Key, KeyMaker};
use crate::view::{EdgeStyle, Flow, Node, Start};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Clone, Debug, PartialEq)]
pub enum Rewiring {
    /// Adds a node at the end of an exit. Where that exit led somewhere, the new node leads there.
    AddAfter { from: Key, row: usize, kind: &'static NodeKind, at: Point, pin: Vec<(Key, Point)> },
    /// Moves cards, and puts `node` in the way of an exit in the same manner.
    MoveInto { from: Key, row: usize, node: Key, corners: Vec<(Key, Point)> },
    /// Deletes nodes, and leads what came into them to where they went on.
    Bypass(Vec<Key>),
}

impl Node {
    /// The row by which a conversation would ordinarily leave it, which may be that of a new exit.
    pub fn onward_row(&self) -> Option<usize> {
        let ordinary = self.exits.iter().position(|exit| exit.style == EdgeStyle::Normal);
        ordinary.or(self.takes_new_exits.then_some(self.exits.len())).or((!self.exits.is_empty()).then_some(0))
    }
}

/// Whether dropping `node` on an edge would put it in that edge's way. It must not be wired yet.
pub fn may_splice(flow: &Flow, node: &Node) -> bool {
    let is_entered = || flow.edges().iter().any(|edge| flow.target_of(edge).is_some_and(|to| to.key == node.key));
    flow.edges_from(node).next().is_none()
        && node.onward_row().is_some()
        && may_connect(flow, node).is_ok()
        && !is_entered()
}

struct Steps<'d> {
    document: &'d mut Document,
    flow: Key,
    keys: &'d mut KeyMaker,
    edits: Vec<Edit>,
}

impl Rewiring {
    pub(super) fn perform(
        &self,
        document: &mut Document,
        flow: Key,
        keys: &mut KeyMaker,
    ) -> Result<Performed, Refusal> {
        let mut steps = Steps { document, flow, keys, edits: Vec::new() };
        match steps.take(self) {
            Ok(added) => Ok(Performed { edits: steps.edits, added }),
            Err(refusal) => {
                steps.document.apply(&inverse(&steps.edits)).map_err(|conflict| conflict.cause)?;
                Err(refusal)
            }
        }
    }
}

impl Steps<'_> {
    fn flow(&self) -> Result<&Flow, Refusal> {
        self.document.view().flow(self.flow).ok_or_else(Refusal::gone)
    }

    fn step(&mut self, intent: Intent) -> Result<Option<Key>, Refusal> {
        let Performed { edits, added } = self.document.perform(self.flow, &intent, self.keys)?;
        self.edits.extend(edits);
        Ok(added)
    }

    fn take(&mut self, rewiring: &Rewiring) -> Result<Option<Key>, Refusal> {
        match rewiring.clone() {
            Rewiring::AddAfter { from, row, kind, at, pin } => {
                let node = self.step(Intent::AddNode { kind, at, pin })?.ok_or_else(Refusal::gone)?;
                self.splice(from, row, node).map(|()| Some(node))
            }
            Rewiring::MoveInto { from, row, node, corners } => {
                self.step(Intent::Move(corners))?;
                self.splice(from, row, node).map(|()| None)
            }
            Rewiring::Bypass(nodes) => {
                for intent in detours(self.flow()?, &nodes) {
                    self.step(intent)?;
                }
                self.step(Intent::Delete(nodes))
            }
        }
    }

    fn splice(&mut self, from: Key, row: usize, node: Key) -> Result<(), Refusal> {
        let flow = self.flow()?;
        let edge = flow.node(from).and_then(|from| flow.edges().get(from.exits.get(row)?.edge?));
        let former = edge.and_then(|edge| flow.target_of(edge)).map(|target| target.key);
        self.step(Intent::Connect { from, row, to: node })?;
        match former.zip(self.flow()?.node(node).and_then(Node::onward_row)) {
            Some((to, row)) => self.step(Intent::Connect { from: node, row, to }).map(drop),
            None => Ok(()),
        }
    }
}

/// What leads the edges into `nodes`, and the start, past them.
fn detours(flow: &Flow, nodes: &[Key]) -> Vec<Intent> {
    let doomed: FxHashSet<Key> = nodes.iter().copied().collect();
    let next = |key: Key| {
        let edges = flow.edges_from(flow.node(key)?).filter(|edge| edge.style != EdgeStyle::Inactive);
        edges.filter_map(|edge| flow.target_of(edge)).map(|target| target.key).find(|target| *target != key)
    };
    // Remembered for every node on the way, so that a long chain is walked once. A loop ends nowhere.
    let mut ends: FxHashMap<Key, Option<Key>> = FxHashMap::default();
    let mut beyond = |first: Key| {
        let (mut path, mut at) = (Vec::new(), Some(first));
        while let Some(key) = at.filter(|key| doomed.contains(key)) {
            if let Some(&known) = ends.get(&key) {
                at = known;
                break;
            }
            ends.insert(key, None);
            path.push(key);
            at = next(key);
        }
        ends.extend(path.into_iter().map(|key| (key, at)));
        at.filter(|end| *end != first)
    };
    let mut intents = Vec::new();
    for edge in flow.edges() {
        let ends = flow.source_of(edge).zip(flow.target_of(edge)).filter(|(from, _)| !doomed.contains(&from.key));
        if let Some((from, to)) = ends.and_then(|(from, target)| Some((from.key, beyond(target.key)?))) {
            intents.push(Intent::Connect { from, row: edge.row, to });
        }
    }
    let start = flow.start_node().filter(|_| matches!(flow.start, Start::Named(_)));
    intents.extend(start.and_then(|start| beyond(start.key)).map(Intent::MakeStart));
    intents
}

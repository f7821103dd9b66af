//! What a flow's edges alone say about its picture: its parts, each card's column and what each edge is for.

use super::graph::{Graph, Link};
use crate::view::{Flow, Role};
use std::collections::VecDeque;

/// A node that this many others lead into is a hub.
const HUB_SOURCES: usize = 6;
/// The most columns that a line advances.
pub(super) const LONGEST_LINE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// The way into a column that has only one card. Without it the picture would fall in two.
    Spine,
    /// Leads onward, and the layout keeps its way clear.
    Onward,
    /// Leads onward past more columns than are worth keeping clear.
    Shortcut,
    /// Leads back, or into another part.
    Loose,
    /// Leads into a hub that another edge anchors, or out of the Anywhere card.
    Common,
    ToItself,
}

impl Tie {
    pub fn shapes_layout(self) -> bool {
        matches!(self, Self::Spine | Self::Onward)
    }
}

pub(super) struct Structure {
    pub graph: Graph,
    /// What the start leads to, then what only the Anywhere card does, then what nothing does. Each by columns.
    pub parts: Vec<Vec<usize>>,
    /// By node, counted within its part.
    pub columns: Vec<usize>,
    /// By edge.
    pub ties: Vec<Tie>,
}

/// How a node was first reached.
#[derive(Clone, Copy)]
struct Origin {
    part: usize,
    parent: usize,
}

impl Structure {
    pub fn of(flow: &Flow) -> Self {
        let graph = Graph::of(flow);
        let count = graph.node_count();
        let hubs: Vec<bool> = (0..count).map(|node| graph.source_count(node) >= HUB_SOURCES).collect();
        let (roots, origins) = discover(flow, &graph, &hubs);
        let loops = graph.loops();

        // Nearly everything loops through a hub, so there only the first way in and out tells what comes after what.
        let orders = |link: &Link| {
            let circles_hub = (hubs[link.from] || hubs[link.to]) && loops[link.from] == loops[link.to];
            origins[link.from].part == origins[link.to].part && (!circles_hub || origins[link.to].parent == link.from)
        };
        let mut columns = vec![0_usize; count];
        let mut anchors: Vec<Option<Link>> = vec![None; count];
        let mut settled = vec![false; count];
        let mut parts = vec![Vec::new(); roots.len()];
        for node in graph.downstream_order(roots.into_iter(), orders) {
            settled[node] = true;
            parts[origins[node].part].push(node);
            for link in graph.leaving(node).iter().filter(|link| !settled[link.to] && orders(link)) {
                if columns[link.to] <= columns[node] {
                    columns[link.to] = columns[node] + 1;
                    anchors[link.to] = Some(*link);
                }
            }
        }
        parts.iter_mut().for_each(|part| part.sort_by_key(|&node| columns[node]));

        let mut ties = vec![Tie::Loose; flow.edges().len()];
        for link in graph.links() {
            let advance = columns[link.to].saturating_sub(columns[link.from]);
            ties[link.edge] = if link.from == link.to {
                Tie::ToItself
            } else if anchors[link.to].is_some_and(|anchor| anchor.from == link.from) {
                Tie::Onward
            } else if hubs[link.to] || flow.nodes()[link.from].role == Role::Anywhere {
                Tie::Common
            } else if advance == 0 || origins[link.from].part != origins[link.to].part {
                Tie::Loose
            } else if advance > LONGEST_LINE {
                Tie::Shortcut
            } else {
                Tie::Onward
            };
        }
        let all_columns = parts.iter().flat_map(|part| part.chunk_by(|&a, &b| columns[a] == columns[b]));
        for anchor in all_columns.filter(|cards| cards.len() == 1).filter_map(|cards| anchors[cards[0]]) {
            ties[anchor.edge] = Tie::Spine;
        }
        Self { graph, parts, columns, ties }
    }
}

/// Splits the flow into parts and gives each one's first node. The search is by breadth, but goes on from a hub only
/// when nothing else is left: a help menu that leads everywhere is not how the conversation usually gets there.
fn discover(flow: &Flow, graph: &Graph, hubs: &[bool]) -> (Vec<usize>, Vec<Origin>) {
    let all = 0..graph.node_count();
    let start = flow.start_node().and_then(|node| flow.index_of(node.key));
    let anywhere = all.clone().filter(|&node| flow.nodes()[node].role == Role::Anywhere);
    let unreached = all.clone().filter(|&node| graph.source_count(node) == 0);

    let mut roots = Vec::new();
    let mut origins = vec![None; graph.node_count()];
    let (mut steps, mut waiting_hubs) = (VecDeque::new(), VecDeque::new());
    for root in start.into_iter().chain(anywhere).chain(unreached).chain(all) {
        if origins[root].is_some() {
            continue;
        }
        let part = roots.len();
        roots.push(root);
        origins[root] = Some(Origin { part, parent: root });
        steps.push_back(root);
        while let Some(parent) = steps.pop_front().or_else(|| waiting_hubs.pop_front()) {
            for link in graph.leaving(parent) {
                if origins[link.to].is_none() {
                    origins[link.to] = Some(Origin { part, parent });
                    if hubs[link.to] { &mut waiting_hubs } else { &mut steps }.push_back(link.to);
                }
            }
        }
    }
    (roots, origins.into_iter().flatten().collect())
}

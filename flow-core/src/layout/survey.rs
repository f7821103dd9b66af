//! A first walk over a flow: its hubs, its loops and the usual way to each node.

use super::graph::{Graph, Link};
use crate::view::{Flow, Role};
use std::collections::VecDeque;

/// A node that this many others lead into is a hub.
const HUB_SOURCES: usize = 6;

pub(super) struct Survey {
    pub hubs: Vec<bool>,
    /// The first node of each part.
    pub roots: Vec<usize>,
    pub origins: Vec<Origin>,
    /// Nodes with the same number are in a loop with one another.
    loops: Vec<usize>,
    loop_sizes: Vec<usize>,
}

/// How a node is usually reached.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub part: usize,
    pub parent: usize,
    /// The steps from its part's first node.
    pub depth: usize,
}

impl Survey {
    pub fn of(flow: &Flow, graph: &Graph) -> Self {
        let hubs: Vec<bool> = (0..graph.node_count()).map(|node| graph.source_count(node) >= HUB_SOURCES).collect();
        let (roots, origins) = discover(flow, graph, &hubs);
        let loops = graph.loops();
        let mut loop_sizes = vec![0; loops.len()];
        loops.iter().for_each(|&number| loop_sizes[number] += 1);
        Self { hubs, roots, origins, loops, loop_sizes }
    }

    pub fn stays_in_part(&self, link: &Link) -> bool {
        self.origins[link.from].part == self.origins[link.to].part
    }

    pub fn is_in_loop(&self, node: usize) -> bool {
        self.loop_sizes[self.loops[node]] > 1
    }

    pub fn is_on_loop(&self, link: &Link) -> bool {
        self.loops[link.from] == self.loops[link.to]
    }
}

/// Searches by breadth, but enters a hub only when nothing else is left: a help menu that leads everywhere is not how
/// the conversation usually gets there. It is entered from the node that comes first in the file, as authors write
/// the main path before the side tracks.
fn discover(flow: &Flow, graph: &Graph, hubs: &[bool]) -> (Vec<usize>, Vec<Origin>) {
    let all = 0..graph.node_count();
    let start = flow.start_node().and_then(|node| flow.index_of(node.key));
    let anywhere = all.clone().filter(|&node| flow.nodes()[node].role == Role::Anywhere);
    let unreached = all.clone().filter(|&node| graph.source_count(node) == 0);

    let mut roots = Vec::new();
    let mut origins: Vec<Option<Origin>> = vec![None; graph.node_count()];
    let mut seen = vec![false; graph.node_count()];
    let (mut steps, mut waiting_hubs) = (VecDeque::new(), VecDeque::new());
    for root in start.into_iter().chain(anywhere).chain(unreached).chain(all) {
        if std::mem::replace(&mut seen[root], true) {
            continue;
        }
        steps.push_back((root, Origin { part: roots.len(), parent: root, depth: 0 }));
        roots.push(root);
        while let Some((node, origin)) = steps.pop_front().or_else(|| {
            let hub = waiting_hubs.pop_front()?;
            graph.entering(hub).iter().find_map(|link| Some((hub, after(link.from, origins[link.from]?))))
        }) {
            origins[node] = Some(origin);
            for link in graph.leaving(node).iter().filter(|link| !std::mem::replace(&mut seen[link.to], true)) {
                if hubs[link.to] {
                    waiting_hubs.push_back(link.to);
                } else {
                    steps.push_back((link.to, after(node, origin)));
                }
            }
        }
    }
    (roots, origins.into_iter().flatten().collect())
}

fn after(parent: usize, origin: Origin) -> Origin {
    Origin { part: origin.part, parent, depth: origin.depth + 1 }
}

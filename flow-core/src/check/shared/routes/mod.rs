//! Where a conversation can go: nodes that it never reaches, and places that it never leaves.

pub mod dead_end;
mod doubts;
pub mod no_way_out;
mod unreachable;

use crate::check::Diagnostics;
use crate::check::conduct::{Conduct, Passage};
use crate::digraph::Digraph;
use crate::document::Document;
use crate::view::{Edge, Flow, Node, Role};
use doubts::Doubts;

pub(super) fn check(document: &Document, conducts: &[Conduct<'_>], found: &mut Diagnostics) {
    let blames = doubts::blames(document, found);
    for ((flow, conduct), blames) in document.view().flows().iter().zip(conducts).zip(blames) {
        let Some(start) = flow.start_node().and_then(|node| flow.index_of(node.key)) else { continue };
        let routes = Routes::new(flow, conduct, start, Doubts::of(flow, conduct, &blames));
        unreachable::check(&routes, found);
        dead_end::check(&routes, found);
        no_way_out::check(&routes, found);
    }
}

/// The graphs are over the flow's nodes.
struct Routes<'a> {
    flow: &'a Flow,
    conduct: &'a Conduct<'a>,
    doubts: Doubts,
    /// The exits that can be taken from their own nodes.
    own: Digraph,
    /// Those, the ways to the global exits, and the exits that a reported fault has broken.
    meant: Digraph,
    is_reached: Vec<bool>,
    /// Whether it is reached with no global exit.
    is_on_main_line: Vec<bool>,
    is_ending: Vec<bool>,
}

fn open_edges<'a>(flow: &'a Flow, conduct: &'a Conduct<'_>) -> impl DoubleEndedIterator<Item = &'a Edge> + Clone {
    flow.edges().iter().zip(&conduct.edges).filter(|(_, how)| how.passage == Passage::Open).map(|(edge, _)| edge)
}

impl<'a> Routes<'a> {
    fn new(flow: &'a Flow, conduct: &'a Conduct<'a>, start: usize, doubts: Doubts) -> Self {
        let count = flow.nodes().len();
        let own = Digraph::new(count, open_edges(flow, conduct).filter_map(|edge| edge.from.zip(edge.to)));
        let anywhere = flow.nodes().iter().position(|node| node.role == Role::Anywhere);
        let interruptible = (0..count).filter(|node| conduct.nodes[*node].interruption.is_some());
        let global = interruptible.filter_map(|node| Some((node, anywhere?)));
        let meant = Digraph::new(count, own.arcs().chain(global).chain(doubts.exits.iter().copied()));
        let is_reached = meant.reach(doubts.entrances.iter().copied().chain([start]));
        let mut is_ending: Vec<bool> = flow.nodes().iter().map(|node| node.role == Role::End).collect();
        let last_edges = open_edges(flow, conduct).filter(|edge| edge.to.is_none() && edge.target.is_reserved);
        last_edges.filter_map(|edge| edge.from).for_each(|node| is_ending[node] = true);
        Self { flow, conduct, doubts, is_on_main_line: own.reach([start]), own, meant, is_reached, is_ending }
    }

    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node)> + use<'a> {
        self.flow.nodes().iter().enumerate().filter(|(_, node)| node.role != Role::Anywhere)
    }

    /// Whether it is plainly meant to go on until the other side leaves.
    fn is_open_ended(&self) -> bool {
        !self.conduct.must_end && !self.is_ending.contains(&true)
    }

    /// Whether a conversation there is over, is handed back, or may be going anywhere.
    fn lets_go(&self, node: usize) -> bool {
        let goes_back = self.conduct.nodes[node].goes_back && !self.is_on_main_line[node];
        self.is_ending[node] || goes_back || self.doubts.is_doubtful[node]
    }
}

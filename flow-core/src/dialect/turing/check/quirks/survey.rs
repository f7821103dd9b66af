//! What several rules need to know about one flow.

use super::slots::Slots;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{ChatFlow, File, filled};
use crate::dialect::turing::graph::{Link, Step};
use crate::dialect::turing::routing::{self, Fork, forks};
use crate::layout::graph::{self, Graph};
use crate::view::EdgeStyle;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Survey<'s, 't> {
    pub flow: ChatFlow<'t>,
    pub slots: &'s Slots<'t>,
    pub forks: Vec<Fork<'t>>,
    pub links: Vec<Link<'t>>,
    /// The edges that the engine can take, by their places in `forks` and `links`.
    pub graph: Graph,
    pub start: Option<usize>,
    /// Whether answers are checked by patterns, with no model.
    pub is_heuristic: bool,
    /// Whether it starts by its trigger alone, and never as a sub-flow of its file.
    pub is_only_triggered: bool,
    /// An edge leaves no known node, so any node may be the one that lacks it.
    pub has_stray_edge: bool,
    repeated: FxHashSet<&'t str>,
}

impl<'s, 't> Survey<'s, 't> {
    pub fn of(flow: ChatFlow<'t>, slots: &'s Slots<'t>, called: &FxHashSet<&str>) -> Self {
        let (forks, links) = (forks(flow), flow.links().collect::<Vec<_>>());
        let (mut places, mut repeated) = (FxHashMap::default(), FxHashSet::default());
        for (index, fork) in forks.iter().enumerate() {
            if *places.entry(fork.step.id()).or_insert(index) != index {
                repeated.insert(fork.step.id());
            }
        }
        let edges = routing::edges_of(flow, &forks);
        let taken = |(edge, link): (usize, &Link<'_>)| {
            (edges[edge].style != EdgeStyle::Inactive).then_some(())?;
            Some(graph::Link { edge, from: *places.get(link.source()?)?, to: *places.get(link.target()?)?, row: 0 })
        };
        let graph = Graph::new(forks.len(), &links.iter().enumerate().filter_map(taken).collect::<Vec<_>>());
        Self {
            start: forks.iter().position(|fork| fork.step.is(NodeType::Start)),
            has_stray_edge: links.iter().any(|link| link.source().is_none_or(|id| !places.contains_key(id))),
            is_heuristic: flow.is_heuristic(),
            is_only_triggered: filled(flow.settings(), "triggerDescription").is_some()
                && flow.id().is_none_or(|id| !called.contains(id)),
            flow,
            slots,
            forks,
            links,
            graph,
            repeated,
        }
    }

    pub fn step(&self, index: usize) -> Step<'t> {
        self.forks[index].step
    }

    pub fn steps(&self) -> impl Iterator<Item = Step<'t>> {
        self.forks.iter().map(|fork| fork.step)
    }

    /// The edges of nodes that share an id cannot be told apart.
    pub fn is_wired(&self, step: Step<'_>) -> bool {
        !self.repeated.contains(step.id())
    }
}

/// The ids of the flows that the file runs as sub-flows.
pub fn called<'t>(file: &File<'t>) -> FxHashSet<&'t str> {
    file.flows.iter().flat_map(|flow| flow.steps()).flat_map(Step::sub_flows).collect()
}

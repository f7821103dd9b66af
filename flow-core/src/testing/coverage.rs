//! Which nodes and edges the passing tests go through.

use super::TestResult;
use crate::document::Document;
use crate::tree::Key;
use crate::view::{Edge, EdgeStyle, Flow, Identity, Role};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// Over all the flows of a file. Edges that no conversation could take, such as those to nowhere, are left out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub nodes: Tally,
    pub edges: Tally,
}

/// In the order of the file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub covered: Vec<Key>,
    pub uncovered: Vec<Key>,
}

impl Tally {
    pub fn total(&self) -> usize {
        self.covered.len() + self.uncovered.len()
    }

    fn count(&mut self, key: Key, taken: &FxHashSet<Key>) {
        if taken.contains(&key) { &mut self.covered } else { &mut self.uncovered }.push(key);
    }
}

impl Coverage {
    pub fn of<'r>(document: &Document, results: impl IntoIterator<Item = &'r TestResult>) -> Self {
        let passed = results.into_iter().filter(|result| result.passed());
        let mut taken: FxHashSet<Key> = passed.flat_map(|it| it.nodes.iter().chain(&it.edges)).copied().collect();
        let mut coverage = Self::default();
        for flow in document.view().flows() {
            for edge in takeable(flow) {
                coverage.edges.count(edge.key, &taken);
                // A card that stands for no node of the file is never entered, only passed.
                let ends = [flow.source_of(edge), flow.target_of(edge)].into_iter().flatten();
                if taken.contains(&edge.key) {
                    taken.extend(ends.filter(|node| node.identity == Identity::None).map(|node| node.key));
                }
            }
            let nodes = flow.nodes().iter().filter(|node| node.role != Role::Anywhere);
            nodes.for_each(|node| coverage.nodes.count(node.key, &taken));
        }
        coverage
    }
}

pub(super) fn takeable(flow: &Flow) -> impl Iterator<Item = &Edge> {
    flow.edges().iter().filter(|edge| {
        let style = flow.source_of(edge).and_then(|node| node.exits.get(edge.row)).map(|exit| exit.style);
        style.is_some_and(|style| style != EdgeStyle::Inactive) && (edge.to.is_some() || edge.target.is_reserved)
    })
}

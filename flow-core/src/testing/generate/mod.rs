//! Making tests for the edges that none covers.
//!
//! `search` finds a conversation that takes each edge. `tour` then carries a few of those on through the other edges.

mod attempt;
mod samples;
mod search;
mod tour;

use super::coverage::takeable;
use super::kept::unused;
use super::{Coverage, Runner, Suite, Test, TestResult};
use crate::limits::MAX_TESTS;
use crate::tree::Key;
use crate::view::{Edge, Flow};
use rustc_hash::{FxHashMap, FxHashSet};
use search::Search;
use serde::{Deserialize, Serialize};

/// More than a person would look through at once.
const MOST_TESTS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Generated {
    /// Each passes, and has a name of its own.
    pub tests: Vec<Test>,
    /// The edges that are still uncovered.
    pub unreached: Vec<Key>,
    /// It stopped at a limit, so asking again with these tests added may cover more.
    pub is_cut_short: bool,
}

impl Runner<'_> {
    pub fn generate(&self, suite: &Suite) -> Generated {
        let results: Vec<TestResult> = suite.tests.iter().map(|test| self.run(test, &suite.mocks)).collect();
        let mut unreached = Coverage::of(self.document, &results).edges.uncovered;
        let mut wanted: FxHashSet<Key> = unreached.iter().copied().collect();
        let flows = self.document.view().flows().iter();
        let edges: FxHashMap<Key, (&Flow, &Edge)> =
            flows.flat_map(|flow| takeable(flow).map(move |edge| (edge.key, (flow, edge)))).collect();

        let mut search = Search::new(self, &suite.mocks, wanted.clone());
        let mut is_cut_short = !search.explore();
        let mut names: FxHashSet<String> = suite.tests.iter().map(|test| test.name.clone()).collect();
        let (mut tests, room) = (Vec::new(), MOST_TESTS.min(MAX_TESTS.saturating_sub(suite.tests.len())));
        for (edge, visit) in search.finds() {
            let Some(&(flow, edge)) = edges.get(&edge).filter(|_| wanted.contains(&edge)) else { continue };
            if tests.len() == room {
                is_cut_short = true;
                break;
            }
            let (setup, steps) = search.tour(visit, &wanted);
            let mut test = self.record("", &setup, &steps);
            let result = self.run(&test, &suite.mocks);
            if result.passed() {
                let last = result.nodes.last().and_then(|node| self.document.view().node(*node));
                let name = self.secrets().mask(&name(flow, edge, last.map(|(_, node)| node.title.as_str())));
                test.name = unused(&name, |name| names.contains(name));
                names.insert(test.name.clone());
                result.edges.iter().for_each(|edge| _ = wanted.remove(edge));
                tests.push(test);
            }
        }
        unreached.retain(|edge| wanted.contains(edge));
        Generated { tests, is_cut_short: is_cut_short && !unreached.is_empty(), unreached }
    }
}

/// After the edge that the test was made for, and where it goes on to.
fn name(flow: &Flow, edge: &Edge, last: Option<&str>) -> String {
    let [from, to] = [flow.source_of(edge), flow.target_of(edge)].map(|node| node.map(|node| node.title.as_str()));
    let label = flow.source_of(edge).and_then(|node| node.exits.get(edge.row)).map_or("", |exit| &exit.label);
    let mut name = format!("From {} to {}", brief(from.unwrap_or_default()), brief(to.unwrap_or("the end")));
    if !label.is_empty() {
        name += &format!(" by “{}”", brief(label));
    }
    match last.filter(|last| to.is_some_and(|to| to != *last)) {
        Some(last) => format!("{name}, then on to {}", brief(last)),
        None => name,
    }
}

/// The first few words.
fn brief(text: &str) -> String {
    const LONGEST: usize = 32;
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.chars().nth(LONGEST).is_none() {
        return text;
    }
    let cut = format!("{text:.LONGEST$}");
    format!("{}…", cut.rsplit_once(' ').map_or(&*cut, |(words, _)| words))
}

//! Making tests for the edges that none covers.
//!
//! `search` finds a conversation that takes each edge. `tour` then carries a few of those on through the other edges.

mod attempt;
mod samples;
mod search;
mod tour;

use super::coverage::takeable;
use super::kept::unused;
use super::play::CLOCK;
use super::{Coverage, Runner, Suite, Test, TestResult};
use crate::limits::MAX_TESTS;
use crate::run::Mocks;
use crate::tree::Key;
use crate::view::{Edge, Exit, Flow};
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
            let mut test = self.plainer(self.record("", &setup, &steps));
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

    /// Without the bodies of responses that its path does not depend on, and expecting only simple values.
    fn plainer(&self, mut test: Test) -> Test {
        let (mut variables, none) = (std::mem::take(&mut test.expect.variables), Mocks::new());
        for name in test.mocks.keys().cloned().collect::<Vec<_>>() {
            let mut plainer = test.clone();
            let body = plainer.mocks.get_mut(&name).map(|mock| mock.body.take());
            if body.is_some_and(|body| body.is_object() || body.is_array()) && self.run(&plainer, &none).passed() {
                test = plainer;
            }
        }
        let last = self.play(&test, &none, CLOCK).ok().and_then(|mut playing| playing.turns.pop());
        let actual = last.map(|last| last.standing.variables).unwrap_or_default();
        variables.retain(|name, value| !value.is_object() && !value.is_array() && actual.get(name) == Some(value));
        test.expect.variables = variables;
        test
    }
}

/// After the edge that the test was made for, and where it goes on to.
fn name(flow: &Flow, edge: &Edge, last: Option<&str>) -> String {
    let [from, to] = [flow.source_of(edge), flow.target_of(edge)].map(|node| node.map(|node| node.title.as_str()));
    let exits = flow.source_of(edge).map_or(&[][..], |node| &node.exits);
    let label = exits.get(edge.row).map_or("", |exit| &exit.label);
    let is_twin = |exit: &&Exit| exit.edge.is_some_and(|other| flow.edges()[other].to == edge.to);
    let is_telling = exits.len() > 1 && brief(label) == label || exits.iter().filter(is_twin).count() > 1;
    let mut name = format!("From {} to {}", brief(from.unwrap_or_default()), brief(to.unwrap_or("the end")));
    if is_telling && !label.is_empty() {
        name += &format!(" by “{}”", brief(label));
    }
    match last.filter(|last| to.is_some_and(|to| to != *last)) {
        Some(last) => format!("{name}, then to {}", brief(last)),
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

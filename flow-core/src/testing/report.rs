//! How all the tests of a document fare, and how that compares with another state of it.

use super::{Coverage, Failure, Runner, Tally, TestResult};
use crate::document::Document;
use crate::run::{Program, Unrunnable};
use crate::tree::Key;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// In the order of their names.
    pub tests: Vec<Reported>,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reported {
    pub key: Key,
    pub name: String,
    /// Without its steps.
    pub result: TestResult,
}

impl Report {
    /// `program` is the document's, and is not asked for if there are no tests.
    pub fn of(document: &Document, program: impl FnOnce() -> Result<Program, Unrunnable>) -> Self {
        let kept = document.tests();
        let mut tests = Vec::with_capacity(kept.len());
        if !kept.is_empty() {
            let runner = program().map(|program| Runner::with(document, program));
            let runner = runner.map_err(|why| TestResult::unrunnable(document, &why));
            for (key, test) in kept {
                let result = runner.as_ref().map_or_else(TestResult::clone, |it| it.run(test, document.mocks()));
                tests.push(Reported {
                    key,
                    name: test.name.clone(),
                    result: TestResult { steps: Vec::new(), ..result },
                });
            }
        }
        Self { coverage: Coverage::of(document, tests.iter().map(|test| &test.result)), tests }
    }

    pub fn test(&self, key: Key) -> Option<&Reported> {
        self.tests.iter().find(|test| test.key == key)
    }

    pub fn failed(&self) -> usize {
        self.tests.iter().filter(|test| !test.result.passed()).count()
    }

    /// Roughly the memory that it takes.
    pub fn bytes(&self) -> usize {
        let keys = |test: &Reported| test.result.nodes.len() + test.result.edges.len();
        let keys =
            self.tests.iter().map(keys).sum::<usize>() + self.coverage.nodes.total() + self.coverage.edges.total();
        self.tests.len() * 512 + keys * size_of::<Key>()
    }

    /// A test of `published` is the same one if it has the same key, or else the same name.
    pub fn against(&self, published: &Self) -> TestSummary {
        let by_key: FxHashMap<_, _> = published.tests.iter().map(|test| (test.key, test)).collect();
        let by_name: FxHashMap<_, _> = published.tests.iter().map(|test| (&test.name, test)).collect();
        let before = |test: &Reported| match by_key.get(&test.key).or_else(|| by_name.get(&test.name)) {
            Some(same) if same.result.passed() => Before::Passed,
            Some(_) => Before::Failed,
            None => Before::Absent,
        };
        let failed = |test: &Reported| {
            let Failure { why, node, .. } = test.result.failure.clone()?;
            Some(FailedTest { name: test.name.clone(), why, node, before: before(test) })
        };
        let mut failures: Vec<FailedTest> = self.tests.iter().filter_map(failed).collect();
        failures.sort_by_key(|failure| failure.before);
        TestSummary {
            tests: self.tests.len(),
            failures,
            mended: self.tests.iter().filter(|test| test.result.passed() && before(test) == Before::Failed).count(),
            nodes: Share::of(&self.coverage.nodes),
            edges: Share::of(&self.coverage.edges),
            edges_before: Share::of(&published.coverage.edges),
        }
    }
}

/// How the tests of one state of a flow fare, beside those of the published version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TestSummary {
    pub tests: usize,
    /// Those that passed before come first.
    pub failures: Vec<FailedTest>,
    /// How many pass that failed before.
    pub mended: usize,
    pub nodes: Share,
    pub edges: Share,
    pub edges_before: Share,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct FailedTest {
    pub name: String,
    /// What was expected and what happened, with names in backticks.
    pub why: String,
    /// The node at fault.
    pub node: Option<Key>,
    pub before: Before,
}

/// How a test fares in the published version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Before {
    Passed,
    Absent,
    Failed,
}

/// How many of the nodes, or of the edges, the passing tests go through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Share {
    pub covered: usize,
    pub total: usize,
}

impl Share {
    pub fn of(tally: &Tally) -> Self {
        Self { covered: tally.covered.len(), total: tally.total() }
    }

    /// Rounded down, so that 100 means all.
    pub fn percent(self) -> usize {
        (self.covered * 100).checked_div(self.total).unwrap_or(100)
    }
}

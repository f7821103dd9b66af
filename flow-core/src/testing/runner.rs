//! Replaying tests.

use super::Test;
use super::judge::first_failure;
use super::play::{CLOCK, Playing};
use crate::document::Document;
use crate::run::{Effect, Mocks, Program, Step, Unrunnable};
use crate::secrets::Secrets;
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

/// A document, made ready for any number of tests.
pub struct Runner<'d> {
    pub(super) document: &'d Document,
    pub(super) program: Program,
    secrets: OnceLock<Secrets>,
}

/// A failed test is told only as far as the step at which it parted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub failure: Option<Failure>,
    /// Those entered, in order.
    pub nodes: Vec<Key>,
    /// Those taken, in order.
    pub edges: Vec<Key>,
    /// The first is the opening.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{why}")]
pub struct Failure {
    /// An index into the test's steps. None for its start, and for what it expects at the end.
    pub step: Option<usize>,
    /// Whether it is about what the test expects at the end.
    pub is_at_end: bool,
    /// What was expected and what happened, in whole sentences with names in backticks.
    pub why: String,
    /// The node at fault.
    pub node: Option<Key>,
}

impl Failure {
    pub(super) fn at(step: Option<usize>, node: Option<Key>, why: String) -> Self {
        Self { step, is_at_end: false, why, node }
    }

    pub fn unrunnable(document: &Document, Unrunnable { why, key }: &Unrunnable) -> Self {
        let node = key.and_then(|key| document.view().node_around(document.get(key)?)).map(|(_, node)| node.key);
        Self::at(None, node, Secrets::of(document.root()).mask(&format!("The flow cannot run. {why}")))
    }
}

impl TestResult {
    pub fn passed(&self) -> bool {
        self.failure.is_none()
    }

    /// What becomes of every test of a file that cannot run.
    pub fn unrunnable(document: &Document, why: &Unrunnable) -> Self {
        Self { failure: Some(Failure::unrunnable(document, why)), ..Self::default() }
    }
}

impl<'d> Runner<'d> {
    pub fn new(document: &'d Document) -> Result<Self, Unrunnable> {
        Program::of(document).map(|program| Self::with(document, program))
    }

    /// For a caller that has the document's program already.
    pub fn with(document: &'d Document, program: Program) -> Self {
        Self { document, program, secrets: OnceLock::new() }
    }

    /// `mocks` are the suite's.
    pub fn run(&self, test: &Test, mocks: &Mocks) -> TestResult {
        let mut result = TestResult::default();
        match self.play(test, mocks, CLOCK) {
            Ok(playing) => {
                let (reached, failure) = first_failure(test, &playing);
                let Playing { turns, .. } = playing;
                result.steps = turns.into_iter().take(reached).map(|turn| turn.step).collect();
                result.failure = failure;
            }
            Err(failure) => result.failure = Some(failure),
        }
        for effect in result.steps.iter().flat_map(|step| &step.effects) {
            result.edges.extend(edge_of(effect));
            if let Effect::Moved { to, .. } = effect {
                result.nodes.push(to.node);
            }
        }
        result.failure.iter_mut().for_each(|failure| failure.why = self.secrets().mask(&failure.why));
        result
    }

    pub(super) fn secrets(&self) -> &Secrets {
        self.secrets.get_or_init(|| Secrets::of(self.document.root()))
    }
}

pub(super) fn edge_of(effect: &Effect) -> Option<Key> {
    match effect {
        Effect::Moved { edge, .. } | Effect::Ended { edge, .. } => *edge,
        _ => None,
    }
}

/// The edges taken and the nodes entered, in order.
pub(super) fn keys_of(step: &Step) -> impl Iterator<Item = Key> {
    step.effects.iter().flat_map(|effect| {
        edge_of(effect).into_iter().chain(if let Effect::Moved { to, .. } = effect { Some(to.node) } else { None })
    })
}

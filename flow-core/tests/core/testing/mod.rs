//! Conversations as tests.

mod engines;
mod file;
mod generation;
mod kept;
mod random;
mod replay;

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::intent::Intent;
use flow_core::testing::{Runner, Suite, TestChange};

const PARCEL: &str = include_str!("../../../../assets/templates/parcel-redelivery.json");
const BIKE: &str = include_str!("../../../../assets/templates/bike-repair.yaml");
const RETURNS: &str = include_str!("../../../../assets/templates/returns.chat-flow.json");

/// The example of the manual, which is for `BIKE`.
fn example() -> &'static str {
    include_str!("../../../../docs/tests.md").split("```yaml\n").nth(1).unwrap().split("```").next().unwrap()
}

/// The templates and the corpus, as name and text.
fn flows() -> Vec<(String, String)> {
    let own = [("parcel", PARCEL), ("bike", BIKE), ("returns", RETURNS)];
    own.into_iter().map(|(name, text)| (name.into(), text.into())).chain(whole_corpus()).collect()
}

fn with_tests(flow: &str, suite: Suite) -> Editing {
    let mut editing = Editing::open(flow);
    editing.perform(Intent::Tests(TestChange::Import(suite)));
    editing
}

/// Why each of the document's failing tests fails.
fn failures(document: &Document) -> Vec<String> {
    let runner = Runner::new(document).unwrap();
    document.tests().into_iter().filter_map(|(_, test)| Some(runner.run(test, document.mocks()).failure?.why)).collect()
}

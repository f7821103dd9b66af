//! What is kept beside a flow: its tests and mocks, its layout, its link to a server and its wording sheet.

#![no_main]

#[expect(dead_code, reason = "only its reading and writing are tried")]
#[path = "../../../flow-cli/src/commands/exchange/link.rs"]
mod link;

use flow_core::Document;
use flow_core::intent::Intent;
use flow_core::script::sheet::{self, Review};
use flow_core::testing::{Runner, Suite};
use flow_core::tree::KeyMaker;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use link::Link;
use std::sync::LazyLock;
use turnwise_fuzz::{flows, mutation, refusal_has_a_place, templates};

static FLOWS: LazyLock<[Document; 3]> = LazyLock::new(templates);
static RUNNERS: LazyLock<Vec<Runner<'static>>> =
    LazyLock::new(|| FLOWS.iter().map(|flow| Runner::new(flow).unwrap()).collect());

fuzz_target!(|text: &str| {
    as_tests(text);
    as_layout(text, &FLOWS[2]);
    as_sheet(text, &FLOWS[1]);
    if let Ok(link) = Link::read(text) {
        assert_eq!(Link::read(&link.to_string()), Ok(link));
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| { mutation::mutate(bytes, size, most, seed) });

fn as_tests(text: &str) {
    let suite = match Suite::read(text) {
        Ok(suite) => suite,
        Err(refusal) => return refusal_has_a_place(text, &refusal),
    };
    let written = suite.to_yaml();
    assert_eq!(Suite::read(&written).unwrap_or_else(|error| panic!("{error}\n{written}")).to_yaml(), written);
    for runner in RUNNERS.iter() {
        suite.tests.iter().take(2).for_each(|test| drop(runner.run(test, &suite.mocks)));
    }
    let mut tests = suite.tests;
    tests.iter_mut().take(1).for_each(|test| test.expect.ended = Some(true));
    assert_eq!(Suite::read(&Suite::revised(text, &tests).unwrap()).unwrap().tests, tests);
}

fn as_layout(text: &str, flow: &Document) {
    let keys = &mut KeyMaker::seeded(1);
    let edits = match flow.layout_edits(Some(text), keys) {
        Ok(edits) => edits,
        Err(refusal) => return refusal_has_a_place(text, &refusal),
    };
    let mut arranged = flow.clone();
    arranged.apply(&edits).unwrap();
    assert_eq!(arranged.layout_edits(arranged.layout_text().as_deref(), keys).unwrap(), []);
    flows::is_drawn(&arranged);
}

fn as_sheet(text: &str, flow: &Document) {
    let Ok(review) = Review::of(flow, text) else { return };
    review.changes.iter().for_each(|change| drop(change.runs()));
    let texts = sheet::rewordings(flow, review.changes.iter()).unwrap();
    flows::performs(flow, flow.view().flows()[0].key, &Intent::Reword(texts));
}

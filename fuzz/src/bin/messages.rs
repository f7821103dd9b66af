//! Text that arrives: a model's answer, a clip, a client's message, a comment, a search and a typed value.

#![no_main]

use flow_core::Document;
use flow_core::generate::{Amending, ChangeWanted, Describing, Rounds, Said, Task, dialect_writing};
use flow_core::preview::values;
use flow_core::run::ClientMessage;
use flow_core::search::{Found, Query, Reserved};
use flow_core::team::comment_text;
use flow_core::tree::KeyMaker;
use flow_core::{convert, secrets};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use std::sync::{Arc, LazyLock};
use turnwise_fuzz::{files, flows, mutation, templates};

static FLOWS: LazyLock<[Arc<Document>; 3]> = LazyLock::new(|| templates().map(Arc::new));

fuzz_target!(|input: &str| {
    // The first two letters say what the rest is taken for, and against which flow or format.
    let (Some(text), &[kind, which, ..]) = (input.get(2..), input.as_bytes()) else { return };
    let flow = &FLOWS[usize::from(which) % FLOWS.len()];
    match kind {
        b'n' => as_new_flow(text, which.into()),
        b'c' => as_change(text, flow),
        b'p' => flows::pastes(flow, text),
        b't' => as_typed(text, flow),
        _ => {}
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
    match size.min(most) {
        3.. if !seed.is_multiple_of(16) => 2 + mutation::mutate(&mut bytes[2..], size - 2, most - 2, seed),
        _ => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
});

fn answered<T: Task>(task: T, answer: &str) -> Option<T::Made> {
    let mut rounds = Rounds::new(task);
    rounds.question();
    rounds.take(&Said { text: answer.into(), is_cut_off: false });
    rounds.finish(None).ok()
}

fn as_new_flow(answer: &str, which: usize) {
    let formats: Vec<_> = convert::formats().filter_map(|format| dialect_writing(format.id)).collect();
    if let Some(made) = answered(Describing::new("Sell tea.", formats[which % formats.len()], None), answer) {
        assert!(Document::open(&made.file.text).unwrap().root().same_content(made.document.root()));
    }
}

fn as_change(answer: &str, flow: &Arc<Document>) {
    let wanted = ChangeWanted { request: "Be brief.".into(), flow: None, selection: Vec::new() };
    if let Some(amendment) = answered(Amending::new(flow.clone(), &wanted, KeyMaker::seeded(1)), answer) {
        let mut changed = Document::clone(flow);
        changed.apply(&amendment.edits).unwrap();
        assert!(changed.root().same_content(amendment.document.root()));
        files::reads_back(&changed);
    }
}

fn as_typed(text: &str, flow: &Document) {
    ClientMessage::read(text).ok();
    secrets::mask(text);
    let value = values::read(text);
    assert_eq!(values::read(&values::written(&value)), value);
    comment_text::spans(text, &|_| true);
    comment_text::mention_being_typed(text);
    if let Some((sought, with)) = text.split_once('/') {
        let query = Query { text: sought.into(), match_case: false, whole_word: with.contains('!') };
        let found = Found::of(flow, &Reserved::of(flow), &query);
        if let Some(intent) = found.replace(0..found.hits.len(), with) {
            flows::performs(flow, flow.view().flows()[0].key, &intent);
        }
    }
}

//! What must hold of merges of any edits to any flow.

use super::{clean, merged, resolved};
use crate::files::random;
use crate::support::{Editing, whole_corpus};
use fastrand::Rng;
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::syntax::{Syntax, print};
use flow_core::tree::KeyMaker;
use serde_json::Value as Json;

fn data(text: &str) -> Json {
    Document::open(text).unwrap_or_else(|error| panic!("{error}\n{text}")).root().to_json()
}

/// Each template in every syntax with many seeds, and each flow of the corpus with one.
fn cases() -> Vec<(String, u64)> {
    let templates = DIALECTS.iter().map(|dialect| crate::support::template(dialect.id())).flat_map(|text| {
        let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        [
            text.into(),
            windows,
            print(&data(text), Syntax::Json),
            print(&data(text), Syntax::Yaml),
            print(&data(text), Syntax::TypeScript),
        ]
    });
    let seeded = templates.flat_map(|text| std::iter::repeat_n(text, 6));
    seeded.chain(whole_corpus().into_iter().map(|(_, text)| text)).zip(0..).collect()
}

fn changed_at_random(base: &str, seed: u64) -> String {
    let (mut rng, mut document, mut keys) =
        (Rng::with_seed(seed), Document::open(base).unwrap(), KeyMaker::seeded(seed));
    for _ in 0..5 {
        let Some(flow) = rng.choice(document.view().flows()) else { break };
        if let (flow, Some(intent)) = (flow.key, random::intent(&mut rng, &document, flow)) {
            document.perform(flow, &intent, &mut keys).ok();
        }
    }
    let text = document.export().unwrap();
    let is_still_a_flow = Document::open(&text).is_ok_and(|it| it.dialect().id() == document.dialect().id());
    if is_still_a_flow { text } else { base.into() }
}

#[test]
fn a_side_that_changed_nothing_or_the_same_adds_nothing() {
    for (base, seed) in cases() {
        eprintln!("seed {seed}");
        let changed = changed_at_random(&base, seed);
        assert_eq!(clean(&base, &changed, &base), changed);
        assert_eq!(clean(&base, &changed, &changed), changed);
        assert_eq!(clean("", &changed, &changed), changed);
        assert_eq!(data(&clean(&base, &base, &changed)), data(&changed));
    }
}

#[test]
fn any_choice_at_each_marker_gives_a_flow() {
    let mut conflicts = 0;
    for (base, seed) in cases() {
        eprintln!("seed {seed}");
        let result = merged(&base, &changed_at_random(&base, seed), &changed_at_random(&base, seed + 1000));
        assert_eq!(result.conflicts.is_empty(), !result.text.contains("<<<<<<< ours"), "{:?}", result.conflicts);
        conflicts += result.conflicts.len();
        let mut rng = Rng::with_seed(seed);
        (0..4).for_each(|_| drop(data(&resolved(&result.text, || rng.bool()))));
    }
    assert!(conflicts > 10, "only {conflicts} conflicts were tried");
}

/// Rewords, moves and renames every other node, and adds one. The two halves have nothing in common.
fn change_half(editing: &mut Editing, half: usize, seed: u64, nodes: &[flow_core::Key]) {
    let (mut rng, flow) = (Rng::with_seed(seed), editing.flow().key);
    let perform =
        |editing: &mut Editing, intent: Intent| editing.document.perform(flow, &intent, &mut editing.keys).ok();
    for (index, &node) in nodes.iter().enumerate().skip(half).step_by(2).take(4) {
        let texts = editing.document.get(node).unwrap().descendants().filter_map(|at| Some((at.key(), at.as_str()?)));
        let prose = texts.filter(|(_, text)| text.contains(' ')).last();
        let intent = match (rng.u8(..3), prose) {
            (0, Some((key, text))) => Intent::Set { at: key.into(), value: format!("{text} Also {index}.").into() },
            (1, _) => Intent::RenameNode { node, id: format!("renamed_{index}") },
            _ => Intent::Move(vec![(node, Point::new(f64::from(rng.i16(..)), 40.0))]),
        };
        perform(editing, intent);
    }
    let kind = editing.flow().shape.palette()[0];
    let known: Vec<_> = editing.flow().nodes().iter().map(|node| node.key).collect();
    editing.keys = KeyMaker::seeded(seed * 2 + half as u64);
    perform(editing, Intent::AddNode { kind, at: Point::new(0.0, 0.0), pin: Vec::new() });
    if let Some(node) = editing.flow().nodes().iter().map(|node| node.key).find(|key| !known.contains(key)) {
        perform(editing, Intent::RenameNode { node, id: format!("added_{half}") });
    }
}

/// The file without the added nodes, and those. Added one after the other, they would avoid each other's names.
fn taken_apart(text: &str) -> (Json, Vec<Json>) {
    let mut editing = Editing::open(text);
    let nodes = editing.flow().nodes().iter().filter(|node| node.id.starts_with("added_"));
    let keys: Vec<_> = nodes.map(|node| node.key).collect();
    assert!(!keys.is_empty());
    let added = keys.iter().map(|&key| editing.document.get(key).unwrap().to_json()).collect();
    keys.into_iter().for_each(|key| drop(editing.perform(Intent::Remove(key))));
    (editing.document.root().to_json(), added)
}

#[test]
fn independent_edits_always_merge_into_the_file_that_has_both() {
    for (base, seed) in cases() {
        eprintln!("seed {seed}");
        let nodes: Vec<_> = Editing::open(&base).flow().nodes().iter().map(|node| node.key).collect();
        let changed = |halves: &[usize]| {
            let mut editing = Editing::open(&base);
            halves.iter().for_each(|&half| change_half(&mut editing, half, seed, &nodes));
            editing.export()
        };
        let (ours, theirs) = (changed(&[0]), changed(&[1]));
        let (rest, additions) = taken_apart(&clean(&base, &ours, &theirs));
        assert_eq!(rest, taken_apart(&changed(&[0, 1])).0);
        assert_eq!(additions, [taken_apart(&ours).1, taken_apart(&theirs).1].concat());
    }
}

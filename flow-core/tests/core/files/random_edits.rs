//! What must hold after any edits to any file.

use super::random;
use crate::support::{Editing, whole_corpus};
use fastrand::Rng;
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::edit::{Edit, inverse};
use flow_core::syntax::{self, Syntax};

const STEPS: usize = 6;

const AWKWARD: [&str; 5] = [
    include_str!("awkward.yaml"),
    include_str!("awkward.json"),
    super::typescript::AWKWARD,
    "{initial_state: a, states: {a: {ui: [x, 'y']}}} # in brackets\n",
    "  initial_state: a\n  a:\n  - |+\n    x\n\n  - k: |\n      no line break",
];

fn templates() -> Vec<String> {
    let texts = DIALECTS.iter().map(|dialect| crate::support::template(dialect.id()));
    texts.chain([super::typescript::AWKWARD]).map(Into::into).collect()
}

fn corpus() -> Vec<String> {
    whole_corpus().into_iter().map(|(_, text)| text).collect()
}

/// The same file as different editors save it.
fn saved(text: &str, way: u64) -> String {
    match way % 4 {
        1 => text.replace("\r\n", "\n").replace('\n', "\r\n"),
        2 => format!("\u{feff}{text}"),
        3 => text.trim_end().to_owned(),
        _ => text.to_owned(),
    }
}

fn view_of(document: &Document) -> String {
    let flows = document.view().flows().iter();
    let facts = flows.map(|flow| {
        let nodes = flow.nodes().iter().map(|node| {
            let facts = (&node.id, &node.title, &node.says, &node.saves, node.role, &node.ports);
            (node.key, facts, &node.exits, node.size, node.corner)
        });
        (flow.key, &flow.name, &flow.start, flow.is_arranged, nodes.collect::<Vec<_>>(), flow.edges())
    });
    format!("{:?}", facts.collect::<Vec<_>>())
}

fn reads_back(document: &Document) -> String {
    let text = document.export().unwrap();
    let (_, tree) = syntax::read(&text, &["definitionJson", "slotInheritanceJson"]).unwrap();
    assert!(tree.root().same_content(document.root()), "{text}");
    text
}

fn check_session(text: &str, seed: u64, step: impl Fn(&mut Rng, &mut Editing) -> Option<Vec<Edit>>) {
    eprintln!("seed {seed}");
    let (mut rng, mut editing) = (Rng::with_seed(seed), Editing::open(text));
    let (mut batches, mut states) = (Vec::new(), vec![text.to_owned()]);
    while batches.len() < STEPS {
        if let Some(edits) = step(&mut rng, &mut editing) {
            batches.push(edits);
            states.push(reads_back(&editing.document));
        } else if rng.u8(..50) == 0 {
            break;
        }
    }
    let Editing { mut document, mut keys } = editing;
    let restored = Document::restore(&document.snapshot()).unwrap();
    assert_eq!(restored.root().to_subtree(), document.root().to_subtree());
    assert_eq!(view_of(&restored), view_of(&document));

    for (edits, state) in batches.iter().zip(&states).rev() {
        document.apply(&inverse(edits)).unwrap();
        assert_eq!(document.export().unwrap(), *state);
    }
    assert_eq!(view_of(&document), view_of(&Document::open(text).unwrap()));
    for (edits, state) in batches.iter().zip(&states[1..]) {
        document.apply(edits).unwrap();
        assert_eq!(document.export().unwrap(), *state);
    }

    let replace = document.replace_source(text, &mut keys).unwrap();
    document.apply(std::slice::from_ref(&replace)).unwrap();
    assert_eq!(document.export().unwrap(), text);
    document.apply(&[replace.inverse()]).unwrap();
    assert_eq!(Some(&document.export().unwrap()), states.last());
}

fn raw_edit(rng: &mut Rng, Editing { document, keys }: &mut Editing) -> Option<Vec<Edit>> {
    let edits = vec![random::edit(rng, keys, document)?];
    document.apply(&edits).ok().map(|()| edits)
}

fn intent(rng: &mut Rng, Editing { document, keys }: &mut Editing) -> Option<Vec<Edit>> {
    let flow = rng.choice(document.view().flows())?;
    let (flow, intent) = (flow.key, random::intent(rng, document, flow)?);
    document.perform(flow, &intent, keys).ok().map(|performed| performed.edits)
}

#[test]
fn any_edits_of_awkward_files_read_back_and_undo() {
    for text in AWKWARD {
        (0..60).for_each(|seed| check_session(&saved(text, seed), seed, raw_edit));
    }
}

#[test]
fn any_edits_and_intents_in_the_templates_read_back_and_undo() {
    for text in templates() {
        for seed in 0..12 {
            check_session(&saved(&text, seed), seed, raw_edit);
            check_session(&saved(&text, seed), seed, intent);
        }
    }
}

#[test]
fn any_edits_and_intents_in_the_corpus_read_back_and_undo() {
    for (text, seed) in corpus().iter().zip(0..) {
        check_session(&saved(text, seed), seed, raw_edit);
        check_session(&saved(text, seed + 1), seed, intent);
    }
}

#[test]
fn every_flow_exports_byte_for_byte_and_prints_in_either_syntax() {
    for text in templates().into_iter().chain(corpus()) {
        let document = Document::open(&text).unwrap();
        for text in (0..3).map(|way| saved(&text, way)) {
            let same = Document::open(&text).unwrap();
            assert_eq!(same.export().unwrap(), text);
            assert!(same.root().same_content(document.root()));
        }
        let data = document.root().to_json();
        assert_eq!(syntax::read(&syntax::print(&data, Syntax::Yaml), &[]).unwrap().1.root().to_json(), data);
    }
}

#[test]
fn changing_any_one_word_changes_one_line() {
    for text in templates().into_iter().chain(corpus()) {
        let (mut rng, mut document) = (Rng::with_seed(1), Document::open(&text).unwrap());
        let texts: Vec<_> =
            document.root().descendants().filter_map(|at| Some((at.key(), at.as_str()?.to_owned()))).collect();
        for (key, old) in texts.iter().filter(|(_, text)| text.contains(' ')).step_by(texts.len() / 20 + 1) {
            let letters: Vec<usize> = old.match_indices(char::is_alphabetic).map(|(at, _)| at).collect();
            let mut new = old.clone();
            new.insert(rng.choice(letters).unwrap_or(0), 'ж');
            let [old, new] = [old, &new].map(|text| flow_core::tree::Value::Text(text.into()));
            let edits = [Edit::Set { key: *key, old, new }];
            document.apply(&edits).unwrap();
            assert_eq!(document.export().unwrap().replace('ж', ""), text.replace('ж', ""));
            document.apply(&inverse(&edits)).unwrap();
        }
    }
}

#[test]
fn damaged_files_are_read_or_refused_at_a_real_line() {
    let mut rng = Rng::with_seed(1);
    for text in AWKWARD.iter().cycle().take(750) {
        let mut characters: Vec<char> = text.chars().collect();
        for _ in 0..rng.u8(1..4) {
            let (at, other) = (rng.usize(..characters.len()), rng.usize(..characters.len()));
            characters[at] =
                if rng.bool() { characters[other] } else { rng.choice(['é', '\n', ' ', '\r', '\t']).unwrap() };
        }
        let text: String = characters.into_iter().collect();
        match Document::open(&text) {
            Ok(_) => check_session(&text, rng.u64(..), raw_edit),
            Err(error) => assert!(error.position.line as usize <= text.split(['\n', '\r']).count(), "{error}"),
        }
    }
}

//! What can be done with any flow that opens, however faulty.

use crate::files::reads_back;
use crate::{is_place_in, random, talk};
use fastrand::Rng;
use flow_core::clipboard::{self, Paste};
use flow_core::convert::ConvertError;
use flow_core::draw::{Drawing, Notation};
use flow_core::edit::inverse;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::references::{self, Symbol, Vocabulary};
use flow_core::run::{Mode, Program};
use flow_core::script::sheet::{self, Review};
use flow_core::tree::KeyMaker;
use flow_core::{Document, Key, layout, playbook};

pub fn is_checked(document: &Document) {
    for finding in document.lint().unwrap() {
        assert!(is_place_in(&document.source().text, finding.position), "{finding:?}");
    }
    document.export_warnings();
}

pub fn is_fixed(document: &Document) {
    let mut fixed = document.clone();
    fixed.fix_all(&Default::default(), &mut KeyMaker::seeded(1)).unwrap();
    reads_back(&fixed);
}

pub fn is_drawn(document: &Document) {
    for notation in [Notation::Mermaid, Notation::Svg] {
        let drawn = document.draw(&Drawing { notation, ..Drawing::default() });
        assert!(drawn.extent.is_none_or(|(width, height)| width.is_finite() && height.is_finite()));
    }
}

pub fn converts(document: &Document, chance: &mut Rng) {
    let Some(format) = chance.choice(document.targets()) else { return };
    match document.convert("flow", format.id, chance.choice(format.syntaxes).copied()) {
        Ok(converted) => {
            for text in converted.files.iter().map(|file| &file.text) {
                let refusal = match playbook::is_playbook(text) {
                    true => playbook::read(text).err().map(|error| error.to_string()),
                    false => Document::open(text).err().map(|error| error.to_string()),
                };
                assert_eq!(refusal, None, "as {}: {text}", format.id);
            }
        }
        Err(ConvertError::Write(error)) => panic!("as {}: {error}", format.id),
        Err(ConvertError::Unsupported(_) | ConvertError::Faults(_)) => {}
    }
}

pub fn runs(document: &Document, chance: &mut Rng) {
    for mode in Mode::all().into_iter().filter_map(|mode| document.mode_called(mode.id)) {
        if let Ok(program) = Program::on(document, mode) {
            talk::converses(&program, chance);
        }
    }
}

pub fn has_a_sheet(document: &Document) {
    let review = Review::of(document, &sheet::write(document).unwrap()).unwrap();
    assert_eq!((review.changes, review.unknown), (Vec::new(), Vec::new()), "an untouched sheet changes nothing");
}

/// Each name is where its mention says, and a variable can be given another.
pub fn has_references(document: &Document, chance: &mut Rng) {
    for mention in document.scopes().flat_map(|scope| scope.mentions) {
        let entry = document.get(mention.entry).unwrap();
        let text = match mention.part {
            references::Part::Name => Some(entry.name()),
            references::Part::Value => entry.as_str(),
        };
        assert!(text.is_none_or(|text| text.get(mention.range.clone()).is_some()), "{mention:?}");
    }
    let Some(flow) = chance.choice(document.view().flows()) else { return };
    if let Some(variable) = chance.choice(references::variables(document, flow)) {
        let symbol = Symbol::Variable(variable.name.into());
        performs(document, flow.key, &Intent::RenameSymbol { symbol, to: "renamed".into() });
    }
}

/// As the inspector marks and completes the fields that hold `text`.
pub fn is_typed(document: &Document, text: &str, chance: &mut Rng) {
    let fields = document.root().descendants().filter(|at| at.as_str() == Some(text));
    for vocabulary in fields.filter_map(|at| Vocabulary::at(document, &at.key().into())) {
        assert!(vocabulary.marks(document, text).into_iter().all(|mark| text.get(mark.range).is_some()));
        let completion = vocabulary.complete(text, chance.usize(..=text.len()));
        assert!(completion.is_none_or(|completion| text.get(completion.range).is_some()));
    }
}

pub fn takes_an_intent(document: &Document, chance: &mut Rng) {
    let Some(flow) = chance.choice(document.view().flows()) else { return };
    if let Some(intent) = random::intent(chance, document, flow) {
        performs(document, flow.key, &intent);
    }
}

pub fn is_copied(document: &Document, chance: &mut Rng) {
    let Some(flow) = chance.choice(document.view().flows()) else { return };
    let nodes: Vec<Key> = flow.nodes().iter().map(|node| node.key).collect();
    if let Some(clip) = clipboard::copy(document, flow, &nodes, &layout::displayed(flow)) {
        pastes(document, &clip);
    }
}

pub fn pastes(document: &Document, clip: &str) {
    let flow = &document.view().flows()[0];
    if let Ok(paste) = Paste::prepare(clip, document, flow) {
        performs(document, flow.key, &Intent::Paste { paste, at: Point::default(), pin: Vec::new() });
    }
}

/// It is refused, or else it is exported and can be undone.
pub fn performs(document: &Document, flow: Key, intent: &Intent) {
    let mut edited = document.clone();
    if let Ok(performed) = edited.perform(flow, intent, &mut KeyMaker::seeded(1)) {
        reads_back(&edited);
        edited.apply(&inverse(&performed.edits)).unwrap();
    }
    assert_eq!(edited.export().unwrap(), *document.source().text);
}

/// All that reads a template or a condition, which `flow` holds.
pub fn holds_an_expression(flow: &serde_json::Value, expression: &str) {
    let (document, chance) = (&Document::open(&flow.to_string()).unwrap(), &mut crate::chance(expression));
    is_checked(document);
    runs(document, chance);
    // One of the slower ones, since each input comes back in many variants.
    match chance.u8(..8) {
        0 => has_references(document, chance),
        1 => is_typed(document, expression, chance),
        2 => has_a_sheet(document),
        3 => is_fixed(document),
        4 | 5 => converts(document, chance),
        _ => {}
    }
}

//! Reading a file, and writing it back.

use crate::{chance, random, refusal_has_a_place};
use flow_core::edit::inverse;
use flow_core::syntax::{self, Syntax};
use flow_core::tree::KeyMaker;
use flow_core::{Document, dialect, secrets};

const EMBEDDED: [&str; 2] = ["definitionJson", "slotInheritanceJson"];

/// False if the text reads as another syntax, which is another target's to explore.
pub fn reads_and_writes(bytes: &[u8], wanted: Syntax) -> bool {
    let Ok(text) = syntax::text_of(bytes) else { return false };
    let census = syntax::count(text);
    let (syntax, tree) = match syntax::read(text, &EMBEDDED) {
        Ok(read) => read,
        Err(refusal) => {
            refusal_has_a_place(text, &refusal);
            dialect::resembles_flow(text);
            secrets::mask_file(text);
            return true;
        }
    };
    if syntax != wanted {
        return false;
    }
    assert_eq!(census, Ok(()), "the census refuses a file that reads");
    for span in tree.root().descendants().map(|at| at.span()) {
        assert!(text.get(span.start as usize..span.end as usize).is_some(), "{span:?} is not in the text");
    }
    match Document::open(text) {
        Ok(document) => takes_edits(document, text),
        Err(refusal) => refusal_has_a_place(text, &refusal),
    }
    true
}

fn takes_edits(mut document: Document, text: &str) {
    assert_eq!(document.export().unwrap(), text);
    let (mut chance, mut keys, mut applied) = (chance(text), KeyMaker::seeded(1), Vec::new());
    for _ in 0..3 {
        let edits = Vec::from_iter(random::edit(&mut chance, &mut keys, &document));
        if document.apply(&edits).is_ok() {
            applied.extend(edits);
        }
    }
    if let Err(error) = document.export() {
        panic!("{error}: {applied:?}");
    }
    reads_back(&document);
    document.apply(&inverse(&applied)).unwrap();
    assert_eq!(document.export().unwrap(), text);
}

#[track_caller]
pub fn reads_back(document: &Document) {
    let exported = document.export().unwrap();
    let (_, tree) = syntax::read(&exported, &EMBEDDED).unwrap();
    assert!(tree.root().same_content(document.root()), "{exported}");
}

//! The wording as CSV, and back.

use crate::script::flow_of;
use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::intent::Intent;
use flow_core::script::sheet::{self, Doubt, Review, Run};
use serde_json::json;

fn saying(texts: &[&str]) -> Editing {
    flow_of(texts.iter().zip('a'..).map(|(text, id)| json!({"id": id, "static_text": text})).collect())
}

fn review(editing: &Editing, file: &str) -> Review {
    Review::of(&editing.document, file).unwrap()
}

fn take(editing: &mut Editing, file: &str) {
    let texts = sheet::rewordings(&editing.document, review(editing, file).changes.iter()).unwrap();
    editing.perform(Intent::Reword(texts));
}

#[test]
fn an_untouched_sheet_changes_nothing_even_without_its_checks() {
    let templates =
        DIALECTS.iter().map(|dialect| (dialect.id().to_owned(), crate::support::template(dialect.id()).to_owned()));
    for (name, text) in templates.chain(whole_corpus()) {
        let document = Document::open(&text).unwrap();
        let file = sheet::write(&document).unwrap();
        for file in [file.replacen("\"Check\"", "Notes", 1), file] {
            let Review { changes, unknown, unchanged } = Review::of(&document, &file).unwrap();
            assert_eq!((changes, unknown), (Vec::new(), Vec::new()), "{name}");
            assert!(unchanged > 0, "{name}");
        }
    }
}

#[test]
fn formulas_are_made_safe_and_come_back() {
    let texts = ["=1+1 one", "+44 one", "- one", "@one", "'=one", "'one"];
    let mut editing = saying(&texts);
    let file = sheet::write(&editing.document).unwrap();
    assert!(file.starts_with("\u{feff}\"Address\""));
    assert!(["\"=", "\"+", "\"-", "\"@"].iter().all(|start| !file.contains(start)), "{file}");
    take(&mut editing, &file.replace("one", "two"));
    assert_eq!(editing.export(), saying(&texts).export().replace("one", "two"));
}

#[test]
fn it_comes_back_however_it_was_saved() {
    for file in [
        "Address,Text\nnodes/b/static_text,\"Olá; \"\"tu\"\",\nsim\"",
        "\u{feff}sep=;\r\nOur script;;\r\n\r\nNotes;text ;ADDRESS\r\nx;\"Olá; \"\"tu\"\",\r\nsim\";nodes/b/static_text\r\n;;\r\n",
        "Text\tAddress\r\"Olá; \"\"tu\"\",\rsim\"\tnodes/b/static_text\rHi\tnodes/a/static_text",
        "sep=|\nAddress|Text\nnodes/b/static_text|\"Olá; \"\"tu\"\",\nsim\"",
    ] {
        let mut editing = saying(&["Hi", "Bye"]);
        take(&mut editing, file);
        assert_eq!(editing.export(), saying(&["Hi", "Olá; \"tu\",\nsim"]).export(), "{file}");
    }
}

#[test]
fn a_spoken_line_has_a_row_of_its_own() {
    let mut editing = flow_of(json!([{"id": "a", "instruction": "Smile.\nEN line: 'Hi'\nFR line: 'Salut'"}]));
    let file = sheet::write(&editing.document).unwrap();
    assert!(file.contains("\"nodes/a/instruction#3\",\"a\",\"Instruction (spoken, FR)\",\"Salut\""), "{file}");
    take(&mut editing, &file.replace("Salut", "'Jour").replace("Smile", "Nod"));
    assert!(editing.export().contains("Nod.\\nEN line: 'Hi'\\nFR line: '''Jour'"));
}

#[test]
fn what_a_spreadsheet_mangled_is_in_doubt() {
    for (old, new, doubt) in [
        ("007", "7", Some(Doubt::Reformatted)),
        ("true", "TRUE", Some(Doubt::Reformatted)),
        ("March 3", "03-Mar", Some(Doubt::Reformatted)),
        ("4111111111111111", "4.11E+15", Some(Doubt::Reformatted)),
        ("- Hello", "#NAME?", Some(Doubt::Reformatted)),
        ("Go → on", "Go ? on", Some(Doubt::LostLetters)),
        ("Hello", "??????", Some(Doubt::LostLetters)),
        ("café", "cafÃ©", Some(Doubt::LostLetters)),
        ("Hello", "", Some(Doubt::Emptied)),
        (&"a".repeat(40_000), &"a".repeat(32_767), Some(Doubt::CutShort)),
        ("Wait 5 days", "Wait 7 days?", None),
    ] {
        let review = review(&saying(&[old]), &format!("Address,Text\nnodes/a/static_text,{new}"));
        assert_eq!(review.changes[0].doubt, doubt, "{new}");
    }
}

#[test]
fn changes_in_the_flow_since_the_export_are_kept_or_pointed_out() {
    let file = sheet::write(&saying(&["One", "Two", "Three"]).document).unwrap().replace("Two", "Deux");
    let editing = saying(&["Eins", "Zwei"]);
    let Review { changes, unknown, .. } = review(&editing, &file);
    assert_eq!(
        changes.iter().map(|change| (change.row, change.doubt)).collect::<Vec<_>>(),
        [(3, Some(Doubt::ChangedInFlow))]
    );
    assert_eq!(unknown, [(4, "nodes/c/static_text".into())]);
    assert_eq!(sheet::rewordings(&saying(&["Eins", "Dos"]).document, changes.iter()), None);
}

#[test]
fn bad_input_is_told_with_its_row() {
    for (file, start) in [
        ("", "No row has the headings"),
        ("PK\u{3}\u{4}", "This is a workbook"),
        ("Address,Text\r\n\r\nnodes/a/static_text\r\n", "Row 3 does not line up"),
        ("Address,Text,Check\nnodes/a/static_text,Hi, you,k00000000", "Row 2 does not line up"),
        ("Address,Text\nnodes/a/static_text,\"Hi\nnodes/b/static_text,Bye", "Row 2 does not line up"),
        ("Address,Text\nnodes/a/static_text,\"x\ny\"\nnodes/a/static_text,z", "Rows 2 and 3 give different"),
    ] {
        let message = Review::of(&saying(&["Hi", "Bye"]).document, file).unwrap_err();
        assert!(message.starts_with(start), "{message}");
    }
}

#[test]
fn a_preview_marks_each_changed_word_and_shortens_what_lies_between() {
    let text = |first, last| format!("{first} {}{last}", "la ".repeat(50));
    let file = format!("Address,Text\nnodes/a/static_text,{}", text("Hello", "end"));
    let runs = review(&saying(&[&text("Hi", "stop")]), &file).changes[0].runs();
    let [Run::Removed(a), Run::Added(b), Run::Same(between), Run::Removed(c), Run::Added(d)] = &runs[..] else {
        panic!("{runs:?}")
    };
    assert_eq!([a, b, c, d], ["Hi", "Hello", "stop", "end"]);
    assert!(between.contains('…') && between.len() < 50, "{between}");
}

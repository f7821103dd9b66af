//! The file's text, listed and typed over.

use crate::support::{Editing, whole_corpus};
use flow_core::Document;
use flow_core::dialect::DIALECTS;
use flow_core::document::{Spot, Unapplied};
use flow_core::edit::{Address, Edit, Rebase, inverse};
use flow_core::intent::Intent;

const FLOW: &str = "# Ours\nsystem_prompt: Be kind\ninitial_node: a\nnodes:\n  - id: a\n    static_text: Hello there\n  - id: b\n    static_text: Goodbye now\n";

fn retype(editing: &mut Editing, base: &str, typed: &str, how: Rebase) -> Result<Vec<Edit>, Unapplied> {
    let edits = Vec::from_iter(editing.document.retype(base, typed, how, &mut editing.keys)?);
    editing.document.apply(&edits).unwrap();
    Ok(edits)
}

fn say(editing: &mut Editing, node: &str, text: &str) {
    editing.perform(Intent::Set { at: Address::new(editing.key(node), &["static_text"]), value: text.into() });
}

#[test]
fn typing_keeps_the_mark_the_line_breaks_and_the_keys() {
    let saved = format!("\u{feff}{}", FLOW.replace('\n', "\r\n"));
    let mut editing = Editing::open(&saved);
    let key = editing.key("b");
    assert_eq!(editing.document.listing().unwrap().text, FLOW);
    assert_eq!(retype(&mut editing, FLOW, FLOW, Rebase::Merge), Ok(Vec::new()));
    let edits = retype(&mut editing, FLOW, &FLOW.replace("  - id: b", "  - id: c\n  - id: b"), Rebase::Merge).unwrap();
    assert_eq!(editing.export(), saved.replace("  - id: b", "  - id: c\r\n  - id: b"));
    assert_eq!(editing.key("b"), key);
    editing.document.apply(&inverse(&edits)).unwrap();
    assert_eq!(editing.export(), saved);
}

#[test]
fn a_change_made_meanwhile_is_merged_or_asked_about() {
    let mut editing = Editing::open(FLOW);
    say(&mut editing, "a", "Hi there");
    say(&mut editing, "b", "Farewell now");
    let typed = FLOW.replace("Hello", "Howdy");
    let clash = Unapplied::Clash { mine: "static_text: Howdy there".into(), theirs: "static_text: Hi there".into() };
    assert_eq!(retype(&mut editing, FLOW, &typed, Rebase::Merge), Err(clash));
    retype(&mut editing, FLOW, &typed, Rebase::KeepMine).unwrap();
    assert_eq!(editing.export(), typed.replace("Goodbye", "Farewell"));
    retype(&mut editing, FLOW, &FLOW.replace("kind", "brief"), Rebase::Merge).unwrap();
    assert_eq!(editing.export(), typed.replace("Goodbye", "Farewell").replace("kind", "brief"));
}

#[test]
fn text_that_does_not_parse_is_told_at_its_own_line() {
    let mut editing = Editing::open(FLOW);
    say(&mut editing, "a", "One\nTwo\nThree");
    let outcome = retype(&mut editing, FLOW, &FLOW.replace("Goodbye now", "a: b"), Rebase::Merge);
    assert!(matches!(&outcome, Err(Unapplied::Unreadable(fault)) if fault.position.line == 8), "{outcome:?}");
}

#[test]
fn a_replacement_is_rebased_over_other_peoples_edits_and_can_still_be_undone() {
    let replace = retype(&mut Editing::open(FLOW), FLOW, &FLOW.replace("Hello", "Howdy"), Rebase::Merge).unwrap();
    let mut server = Editing::open(FLOW);
    say(&mut server, "b", "Farewell now");
    let applied = server.document.rebase(&replace, Rebase::Merge).unwrap();
    assert_eq!(server.export(), FLOW.replace("Hello", "Howdy").replace("Goodbye", "Farewell"));
    say(&mut server, "b", "Bye now");
    server.document.rebase(&inverse(&applied), Rebase::Merge).unwrap();
    assert_eq!(server.export(), FLOW.replace("Goodbye", "Bye"));

    say(&mut server, "a", "Hi there");
    let conflict = server.document.rebase(&replace, Rebase::Merge).unwrap_err();
    assert_eq!(conflict.mine.as_deref(), Some("static_text: Howdy there"));
    server.document.rebase(&replace, Rebase::KeepMine).unwrap();
    assert_eq!(server.export(), FLOW.replace("Hello", "Howdy").replace("Goodbye", "Bye"));
}

#[test]
fn a_caret_at_a_node_finds_that_node() {
    let templates =
        DIALECTS.iter().map(|dialect| (dialect.id().to_owned(), crate::support::template(dialect.id()).to_owned()));
    for (name, text) in templates.chain(whole_corpus()) {
        let document = Document::open(&text).unwrap();
        let spots = document.listing().unwrap().spots;
        for node in document.view().flows().iter().flat_map(|flow| flow.nodes()) {
            let spot = spots.iter().find(|spot| spot.key == node.key).unwrap();
            assert_eq!(Spot::around(&spots, spot.start).map(|spot| spot.key), Some(node.key), "{name}: {}", node.id);
        }
    }
}

use super::find;
use crate::support::Editing;
use flow_core::Document;
use flow_core::geometry::Point;
use flow_core::intent::Intent;

/// For each of `paths` in the new text: the one of `old_paths` whose key it has, or `new`.
#[track_caller]
fn origins<'p>(old: &str, new: &str, old_paths: &[&'p str], paths: &[&str]) -> Vec<&'p str> {
    let [old, new] = [old, new].map(|rest| format!("initial_state: a\n{rest}\n"));
    let Editing { mut document, mut keys } = Editing::open(&old);
    let before = document.clone();
    document.apply(&[document.replace_source(&new, &mut keys).unwrap()]).unwrap();
    assert_eq!(document.export().unwrap(), new);
    let origin = |path: &&str| {
        let key = find(document.root(), path).key();
        old_paths.iter().copied().find(|old| find(before.root(), old).key() == key).unwrap_or("new")
    };
    paths.iter().map(origin).collect()
}

#[test]
fn names_come_before_content() {
    let paths = ["states.a", "states.b"];
    assert_eq!(origins("states: {a: {k: 1}, b: {k: 2}}", "states: {b: {k: 1}, a: {k: 2}}", &paths, &paths), paths);
}

#[test]
fn a_renamed_entry_is_found_by_its_content_or_likeness() {
    let old = "states: {a: {k: 1}, b: {k: 2, l: 2, m: 2}, c: {k: 3}}";
    let new = "states: {e: {k: 2, l: 2, m: 9}, d: {k: 1}, f: {k: 4}}";
    let found = origins(old, new, &["states.a", "states.b", "states.c"], &["states.d", "states.e", "states.f"]);
    assert_eq!(found, ["states.a", "states.b", "new"]);
}

#[test]
fn what_is_ambiguous_is_new() {
    let (old, new) = ("states: {a: {k: 1}, b: {k: 1}}", "states: {c: {k: 1}, d: {k: 1}}");
    assert_eq!(origins(old, new, &["states.a", "states.b"], &["states.c", "states.d"]), ["new", "new"]);
}

#[test]
fn a_reworded_item_is_found_by_its_neighbours() {
    let found = origins("l: [a, b, c]", "l: [z, a, B, c]", &["l.0", "l.1", "l.2"], &["l.0", "l.1", "l.2", "l.3"]);
    assert_eq!(found, ["new", "l.0", "l.1", "l.2"]);
}

#[test]
fn nodes_keep_their_keys_and_places_by_id_and_undo_brings_the_edits_back() {
    let flow = |first: &str, second: &str| {
        let node = |id: &str, says: &str| {
            format!(r#"{{"id": "{id}", "instruction": "{says}", "name": "{says}", "edges": []}}"#)
        };
        format!(
            r#"{{"system_prompt": "", "initial_node": "a", "nodes": [{}, {}]}}"#,
            node(first, "Hello"),
            node(second, "Bye")
        )
    };
    let mut editing = Editing::open(&flow("a", "b"));
    let (a, corner) = (editing.key("a"), Point::new(40.0, 80.0));
    editing.perform(Intent::Move(vec![(a, corner)]));
    editing.perform(Intent::RenameNode { node: editing.key("b"), id: "c".into() });
    let edited = editing.export();

    let replace = editing.document.replace_source(&flow("c", "a"), &mut editing.keys).unwrap();
    editing.document.apply(std::slice::from_ref(&replace)).unwrap();
    assert_eq!((editing.key("a"), editing.node("a").corner), (a, Some(corner)));
    let restored = Document::restore(&editing.document.snapshot()).unwrap();
    assert_eq!(restored.view().node(a).unwrap().1.corner, Some(corner));

    let renamed = editing.perform(Intent::RenameNode { node: editing.key("c"), id: "d".into() });
    assert_eq!(editing.export(), flow("d", "a"));
    editing.document.apply(&flow_core::edit::inverse(&renamed.edits)).unwrap();
    editing.document.apply(&[replace.inverse()]).unwrap();
    assert_eq!(editing.export(), edited);
    assert_eq!(editing.document.replace_source("{\"a\":", &mut editing.keys).unwrap_err().code, "invalid-json");
}

use super::Change::{self, Add, Remove, Rename, Reorder, Set};
use super::changed;
use crate::support::Editing;
use flow_core::edit::{Cause, Edit};
use flow_core::intent::Intent;
use flow_core::tree::Value;
use serde_json::json;

/// `before` and `after` are the value of the field `a` in a flow.
#[track_caller]
fn check(before: &str, changes: &[Change<'_>], after: &str) {
    for (line_break, step) in [("\n", "  "), ("\r\n", "\t")] {
        let file = |a: &str| {
            format!("{{\n  \"initial_state\": \"s\",\n  \"a\": {a}\n}}").replace('\n', line_break).replace("  ", step)
        };
        assert_eq!(changed(&file(before), changes), file(after));
    }
}

#[test]
fn rewording_keeps_the_spelling_of_the_rest_and_writes_readable_text() {
    let new = json!("— Привет مرحبا नमस्ते 你好 😀 \"x\" / 😀");
    check(
        r#""\u2014 old \/ \ud83d\ude00""#,
        &[Set("a", new)],
        r#""\u2014 Привет مرحبا नमस्ते 你好 😀 \"x\" \/ \ud83d\ude00""#,
    );
}

#[test]
fn numbers_beside_a_change_keep_their_spelling() {
    check("[1.10, 1E3, 2]", &[Set("a.2", json!(3))], "[1.10, 1E3, 3]");
}

#[test]
fn new_entries_follow_their_siblings() {
    let item = |id| format!("    {{\n      \"id\": {id},\n      \"at\": {{ \"x\": 0 }}\n    }}");
    let (one, two) = (format!("[\n{}\n  ]", item(1)), format!("[\n{},\n{}\n  ]", item(1), item(2)));
    check(&one, &[Add("a", None, json!({"id": 2, "at": {"x": 0}}))], &two);
    check(
        "[\n    {\"b\": 1}\n  ]",
        &[Add("a", None, json!({"b": [2, 3]}))],
        "[\n    {\"b\": 1},\n    {\"b\": [2, 3]}\n  ]",
    );
    check("{ \"b\": 1 }", &[Add("a", Some("c"), json!(2))], "{ \"b\": 1, \"c\": 2 }");
    check("[]", &[Add("a", None, json!(1))], "[\n    1\n  ]");
    let minified = changed(r#"{"initial_state":"s"}"#, &[Add("", Some("a"), json!({"b": [1, 2]}))]);
    assert_eq!(minified, r#"{"initial_state":"s","a":{"b":[1,2]}}"#);
}

#[test]
fn entries_are_removed_renamed_and_moved() {
    let map = "{\n    \"b\" : 1,\n    \"c\": 2\n  }";
    check(map, &[Remove("a.c")], "{\n    \"b\" : 1\n  }");
    check(map, &[Remove("a.b"), Remove("a.c")], "{}");
    check(map, &[Rename("a.b", "d"), Reorder("a.c", None)], "{\n    \"c\": 2,\n    \"d\" : 1\n  }");
}

#[test]
fn only_the_changed_parts_of_an_embedded_map_are_encoded_again() {
    let before = r#""{\"x\":1, \"s\":\"\u003c\\u2014\/\", \"y\":[1]}""#;
    let changes = [Set("a.definitionJson.x", json!("\"é\"")), Add("a.definitionJson.y", None, json!(2))];
    let after = r#""{\"x\":\"\\\"é\\\"\", \"s\":\"\u003c\\u2014\/\", \"y\":[1,2]}""#;
    check(&format!("{{\"definitionJson\": {before}}}"), &changes, &format!("{{\"definitionJson\": {after}}}"));
}

#[test]
fn what_json_cannot_hold_is_refused() {
    let mut document = Editing::open("initial_state: s\ndefinitionJson: '{\"a\": null}'\n").document;
    let key = super::find(document.root(), "definitionJson.a").key();
    for new in [
        Value::Number(".inf".into()),
        Value::Number("01".into()),
        Value::Timestamp("2024-05-20".into()),
        Value::EmbeddedMap,
    ] {
        assert_eq!(document.apply(&[Edit::Set { key, old: Value::Null, new }]).unwrap_err().cause, Cause::Malformed);
    }
}

#[test]
fn a_drag_changes_only_positions() {
    let text = crate::support::template("turing");
    let mut editing = Editing::open(text);
    let node = editing.flow().nodes()[1].key;
    editing.perform(Intent::Move(vec![(node, flow_core::geometry::Point::new(7777.0, 8888.0))]));
    let digitless = |text: &str| text.replace(|c: char| c.is_ascii_digit() || c == '-', "");
    assert!(editing.export().contains("7777"));
    assert_eq!(digitless(&editing.export()), digitless(text));
}

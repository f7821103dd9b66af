use super::*;
use crate::outline::{pointed, warnings, with};
use crate::support::Editing;
use flow_core::convert::ConvertError;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::syntax::Syntax;
use serde_json::json;

#[test]
fn a_native_flow_keeps_all_that_it_has_in_either_syntax() {
    let text = with(YAML, "nodes:", "owner: {team: '007'}\nnodes:");
    let data = Editing::open(&text).data();
    for syntax in [Syntax::Json, Syntax::Yaml] {
        let result = Document::open(&text).unwrap().convert("a.yml", "superdialog", Some(syntax)).unwrap();
        let back = Editing::open(&result.files[0].text);
        assert_eq!((back.data(), back.document.syntax(), result.notes.len()), (data.clone(), syntax, 0));
    }
}

#[test]
fn the_hand_built_form_gets_what_it_lacks() {
    let twice = with(
        HAND_BUILT,
        r#"size"}]"#,
        r#"size"}, {"from_node": "ask", "to_node": "bye"}, {"from_node": "gone", "to_node": "bye"}]"#,
    );
    let (text, notes) = converted(&twice, "superdialog");
    let edges = json!([
        { "id": "ask_to_bye", "condition": "Gives a size", "target_node_id": "bye" },
        { "id": "ask_to_bye_2", "condition": "always", "target_node_id": "bye" },
    ]);
    let nodes = json!([
        { "id": "ask", "name": "ask", "instruction": "Ask for a size.", "edges": edges },
        { "id": "bye", "name": "bye", "instruction": "Say goodbye.", "is_final": true, "edges": [] },
    ]);
    assert_eq!(parsed(&text), json!({ "system_prompt": "", "initial_node": "ask", "nodes": nodes }));
    for named in ["system prompt", "first node: `ask`", "had no name", "`ask_to_bye_2`", "`always`", "`gone`"] {
        assert!(notes.contains(named), "{named} in {notes}");
    }
}

#[test]
fn an_export_is_read_by_the_importers_order_of_spellings() {
    let (text, notes) = converted(BARE_REACT_FLOW, "superdialog");
    let edge = json!({ "id": "sized", "condition": "Gives a size", "target_node_id": "bye", "is_fallback": false,
        "input_schema": { "type": "object" }, "guard": "size" });
    let nodes = json!([
        { "id": "bye", "name": "Bye", "static_text": "Goodbye.", "is_final": true, "edges": [] },
        { "id": "ask", "name": "Ask", "instruction": "Ask for a size.", "edges": [edge] },
    ]);
    assert_eq!(
        (parsed(&text), &*notes),
        (json!({ "system_prompt": "Take orders.", "initial_node": "ask", "nodes": nodes }), "")
    );

    let (text, notes) =
        converted(&with(REACT_FLOW, r#""label": "Ask","#, r#""max_turns": 2, "tools": ["x"],"#), "superdialog");
    assert_eq!((parsed(&text)["nodes"][1]["max_turns"].clone(), errors(&text).len()), (json!(2), 0));
    assert!(
        notes.contains("would not load their values: `tools`") && notes.contains("`type` and `position`"),
        "{notes}"
    );
}

#[test]
fn converting_to_an_export_and_back_restores_the_flow() {
    let (export, notes) = converted(template(), "react-flow");
    assert!(notes.contains("`global_edges`") && notes.contains("`node_type`") && notes.contains("automatic layout"));
    assert!(warnings(&export).contains("`global_edges`"));
    let mut expected = parsed(template());
    for node in expected["nodes"].as_array_mut().unwrap().iter_mut().filter(|node| node["edges"].is_null()) {
        node["edges"] = json!([]);
    }
    assert_eq!(parsed(&converted(&export, "superdialog").0), expected);

    let mut drawn = Editing::open(&export);
    drawn.give_id("hand_over", "colleague");
    assert_eq!(drawn.data()["global_edges"][0]["target_node_id"], "colleague");
}

#[test]
fn an_export_has_the_positions_of_the_canvas() {
    let mut open = Editing::open(YAML);
    open.perform(Intent::Move(vec![
        (open.key("ask"), Point::new(10.0, 20.0)),
        (open.key("bye"), Point::new(500.0, 90.0)),
    ]));
    let result = open.document.convert("a.yaml", "react-flow", None).unwrap();
    let nodes = &parsed(&result.files[0].text)["nodes"];
    assert_eq!((&nodes[1]["position"], &nodes[0]["data"]["isFinal"]), (&json!({ "x": 500, "y": 90 }), &json!(false)));
    assert!(!result.notes.concat().contains("layout"));
    assert_eq!(parsed(&converted(REACT_FLOW, "react-flow").0), parsed(REACT_FLOW));
}

#[test]
fn a_set_gives_one_native_file_a_flow() {
    let result = Document::open(&set()).unwrap().convert("set.json", "superdialog", None).unwrap();
    assert_eq!(
        result.files.iter().map(|file| &*file.name).collect::<Vec<_>>(),
        ["main.json", "drawn.json", "by-hand.json"]
    );
    for file in &result.files {
        assert_eq!((pointed(&file.text).len(), warnings(&file.text)), (0, String::new()));
    }
}

#[test]
fn a_flow_that_would_not_load_is_refused_and_other_faults_are_noted() {
    let broken = Document::open(&with(YAML, "POST", "SEND")).unwrap().convert("a", "react-flow", None);
    assert!(matches!(broken, Err(ConvertError::Faults(faults)) if faults[0].code == "unknown-value"));
    assert!(
        converted(&with(YAML, "target_node_id: bye", "target_node_id: x"), "superdialog")
            .1
            .contains("`unknown-target`")
    );
}

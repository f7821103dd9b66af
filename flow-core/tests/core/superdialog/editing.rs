use super::*;
use crate::outline::{pointed, with};
use crate::support::Editing;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use serde_json::json;

#[test]
fn every_kind_can_be_added_and_wired_without_a_fault() {
    for text in EVERY_FORM {
        let mut open = Editing::open(text);
        for kind in open.flow().shape.palette() {
            let key = open.add_kind(kind.id);
            let node = open.flow().node(key).unwrap().clone();
            assert_eq!(node.kind.id, kind.id);
            if node.role.has_input() {
                open.lead(open.key("ask"), usize::MAX, &node.id);
            }
            if node.takes_new_exits {
                open.lead(key, 0, "bye");
                assert!(crate::outline::exits(open.flow(), open.flow().node(key).unwrap())[0].ends_with("-> bye"));
            }
        }
        assert_eq!(pointed(&open.export()), quirks_of(text));
    }
}

#[test]
fn new_entries_are_written_like_their_neighbours() {
    let mut open = Editing::open(NATIVE);
    open.lead(open.key("ask"), 1, "bye");
    open.lead(open.key("ask"), 2, "bye");
    let added = r#"{"id":"ask_to_bye_2","target_node_id":"bye","condition":"Ready for Bye"}"#;
    assert_eq!(open.data()["nodes"][0]["edges"][2].to_string(), added);

    let mut open = Editing::open(REACT_FLOW);
    let key = open.add_kind("static");
    open.lead(key, 0, "bye");
    let data = json!({ "label": "New line", "staticResponse": "One moment, please.", "responseMode": "static" });
    assert_eq!(
        open.data()["nodes"][2],
        json!({ "id": "line", "type": "flowNode", "position": { "x": 40, "y": 80 }, "data": data })
    );
    assert_eq!(
        open.data()["edges"][1],
        json!({ "id": "line_to_bye", "source": "line", "target": "bye", "label": "Ready for Bye" })
    );

    let mut open = Editing::open(BARE_REACT_FLOW);
    open.add_kind("final");
    let data = json!({ "label": "Goodbye", "static_text": "Thank you for calling. Goodbye.", "is_final": true });
    assert_eq!(open.data()["nodes"][2]["data"], data);
}

#[test]
fn an_edge_id_is_fit_to_name_a_tool_in_any_script() {
    let mut open = Editing::open(NATIVE);
    open.give_id("bye", &"अंत ".repeat(40));
    open.lead(open.key("ask"), 1, &"अंत ".repeat(40));
    let id = open.data()["nodes"][0]["edges"][1]["id"].as_str().unwrap().to_owned();
    assert!(id.len() <= 64 && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'), "{id}");
}

#[test]
fn renaming_changes_the_id_and_what_names_it_and_nothing_else() {
    for text in [NATIVE, REACT_FLOW, BARE_REACT_FLOW, HAND_BUILT] {
        let mut open = Editing::open(text);
        open.give_id("ask", "size");
        open.give_id("bye", "end");
        assert_eq!(open.export(), text.replace(r#""ask""#, r#""size""#).replace(r#""bye""#, r#""end""#));
    }
}

#[test]
fn the_start_can_be_moved_in_every_form() {
    for text in EVERY_FORM {
        let mut open = Editing::open(text);
        open.perform(Intent::MakeStart(open.key("bye")));
        assert_eq!(Editing::open(&open.export()).flow().start_node().unwrap().id, "bye");
    }
}

#[test]
fn only_an_export_holds_positions() {
    for (text, moved) in [(NATIVE, NATIVE.into()), (REACT_FLOW, with(REACT_FLOW, "400", "512"))] {
        let mut open = Editing::open(text);
        open.perform(Intent::Move(vec![(open.key("bye"), Point::new(512.0, 20.0))]));
        assert_eq!(open.export(), moved);
    }
}

#[test]
fn the_anywhere_card_comes_and_goes_with_its_exits() {
    let mut open = Editing::open(NATIVE);
    let anywhere = open.add_kind("anywhere");
    let again =
        Intent::AddNode { kind: open.flow().node(anywhere).unwrap().kind, at: Point::default(), pin: Vec::new() };
    assert!(open.document.perform(open.flow().key, &again, &mut open.keys).is_err());
    open.lead(anywhere, 0, "bye");
    open.lead(anywhere, 1, "bye");
    assert_eq!(open.data()["global_edges"][1]["id"], "global_to_bye");
    open.perform(Intent::Delete(vec![open.key("bye")]));
    assert_eq!((open.flow().nodes().len(), open.flow().edges().len()), (1, 0));
    assert_eq!(open.data()["global_edges"], json!([]));
}

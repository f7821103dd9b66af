use super::*;
use crate::outline::with;
use crate::support::Editing;
use flow_core::edit::Address;
use flow_core::intent::Intent;
use serde_json::json;

#[test]
fn every_kind_can_be_added_and_each_of_its_ports_wired() {
    let mut open = Editing::open(FLOW);
    for kind in open.flow().shape.palette() {
        let key = open.add_kind(kind.id);
        assert_eq!((open.flow().node(key).unwrap().kind.id, refusals(&open.export())), (kind.id, vec![]));
        for row in 0..=open.flow().node(key).unwrap().exits.len() {
            open.lead(key, row, "bye");
        }
        let rows = crate::outline::exits(open.flow(), open.flow().node(key).unwrap());
        assert!(!rows.is_empty() && rows.iter().all(|row| row.ends_with("> bye")), "{rows:?}");
        assert_eq!(refusals(&open.export()), [""; 0]);
    }
}

#[test]
fn a_new_exit_is_a_tool_with_a_name_of_its_own() {
    let mut open = Editing::open(FLOW);
    open.lead(open.key("check"), 2, "ask");
    open.lead(open.key("bye"), 0, "ask");
    let state = json!({
        "agent": { "prompt": "Say goodbye.", "tools": ["go_to_ask_2"] },
        "tools": { "go_to_ask_2": { "description": "The user is ready for ask." } },
        "transitions": { "on_tool_call": { "go_to_ask_2": "ask" } },
    });
    assert_eq!(open.data()["states"]["bye"].to_string(), state.to_string());
    assert_eq!(open.node("bye").kind.id, "conversation");
}

#[test]
fn both_spellings_of_a_transition_are_kept_and_followed() {
    let mut open = Editing::open(FLOW);
    open.lead(open.key("ask"), 1, "bye");
    assert_eq!(open.export(), with(FLOW, "done: check", "done: bye"));

    let mut open = Editing::open(DOCUMENTED);
    open.lead(open.key("ask"), 0, "ask");
    assert_eq!(open.export(), with(DOCUMENTED, "{target: bye, guard", "{target: ask, guard"));
    open.lead(open.key("ask"), 1, "bye");
    open.lead(open.key("ask"), 6, "bye");
    let transitions = &open.data()["states"]["ask"]["transitions"];
    assert_eq!(transitions["on_tool_call"]["later"], json!({ "target": "bye" }));
    assert_eq!(transitions["on_action"]["mute"], json!({ "set": { "muted": true }, "target": "bye" }));
}

#[test]
fn removing_exits_leaves_a_flow_that_loads() {
    let mut open = Editing::open(FLOW);
    open.cut("ask", 1);
    open.cut("check", 0);
    open.cut("check", 1);
    assert_eq!(open.rows("ask")[1], "Stays here: done");
    assert_eq!(open.rows("check"), ["Stays here: Confirmed", "Stays here: Rejected"]);
    open.give_id("check", "verify");
    assert_eq!(open.data()["states"]["verify"]["confirmation_gate"]["on_confirm"], "verify");
    assert_eq!(refusals(&open.export()), [""; 0]);

    let mut open = Editing::open(DOCUMENTED);
    open.perform(Intent::Delete(vec![open.key("bye")]));
    assert_eq!(refusals(&open.export()), [""; 0]);
    assert_eq!(
        open.data()["states"]["ask"]["transitions"]["on_action"]["option_select"],
        json!({ "set": { "picked": true } })
    );
}

#[test]
fn renaming_a_state_changes_all_that_names_it() {
    for text in [FLOW, DOCUMENTED] {
        let mut open = Editing::open(text);
        open.give_id("bye", "end");
        open.give_id("ask", "begin");
        assert_eq!(open.export(), text.replace(" bye", " end").replace(" ask", " begin"));
    }
    let mut open = Editing::open(FLOW);
    open.give_id("bye", "off");
    assert_eq!(refusals(&open.export()), [""; 0]);
}

#[test]
fn a_tools_uses_follow_its_definition() {
    let mut open = Editing::open(FLOW);
    let tools = Address::new(open.key("ask"), &["tools"]);
    let done = tools.join(&["done"]).find(open.document.root()).unwrap().key();
    open.perform(Intent::Rename { entry: done, name: "chosen_size".into() });
    assert_eq!(open.export(), FLOW.replace("done", "chosen_size"));
    open.perform(Intent::Append { to: tools, name: Some("help".into()), value: json!({}) });
    open.perform(Intent::Remove(done));
    let state = &open.data()["states"]["ask"];
    assert_eq!(
        (&state["agent"]["tools"], &state["transitions"]),
        (&json!(["note", "help"]), &json!({ "on_tool_call": {} }))
    );
}

#[test]
fn a_screen_or_gate_begun_in_the_inspector_loads() {
    let mut open = Editing::open(FLOW);
    open.write("bye", &["ui", "prompt"], json!("Thanks"));
    open.write("bye", &["confirmation_gate", "variables"], json!(["size"]));
    assert_eq!(open.data()["states"]["bye"]["ui"], json!({ "prompt": "Thanks", "artifact_type": "card" }));
    assert_eq!(refusals(&open.export()), [""; 0]);
}

#[test]
fn rewording_a_broken_state_mends_nothing_else() {
    let broken = with(FLOW, "      artifact_type: form\n", "");
    let mut open = Editing::open(&broken);
    open.write("ask", &["agent", "prompt"], json!("Ask for a colour."));
    assert_eq!(open.export(), with(&broken, "a size", "a colour"));
}

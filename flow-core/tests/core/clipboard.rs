//! Copying nodes and pasting them.

use crate::support::{Editing, whole_corpus};
use flow_core::clipboard::{Paste, copy};
use flow_core::dialect::{DIALECTS, by_id};
use flow_core::edit::inverse;
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::view::Role;
use flow_core::{Document, Key, layout};
use serde_json::{Value as Json, json};

const SPEC: &str = r#"{
  "name": "Shop",
  "slots": [{"name": "size", "type": "STRING"}, {"name": "colour"}, {"name": "day"}],
  "personas": [{"id": "tailor", "name": "Tailor"}, {"id": "clerk", "name": "Clerk"}],
  "nodes": [
    {"id": "start", "type": "start"},
    {"id": "voice", "type": "persona", "personaId": "tailor"},
    {"id": "ask", "type": "aiQuestion", "aiInstruction": "For {{day}}, not the colour.", "outputVariable": "size", "ticket": 123456789012345678901234567890},
    {"id": "pay", "type": "subFlow", "subFlowId": "till"},
    {"id": "end", "type": "end"}
  ],
  "edges": [
    {"source": "start", "target": "voice"},
    {"id": "on", "source": "voice", "target": "ask"},
    {"source": "ask", "target": "pay"},
    {"source": "pay", "target": "end"}
  ]
}"#;

const DESK: &str = "system_prompt: Help.
initial_node: ask
global_actions:
  - {id: look_up, name: Look up, method: GET, url: 'https://example.com/a'}
  - {id: other, name: Other, method: GET, url: 'https://example.com/b'}
global_edges:
  - {id: wants_person, condition: Asks for a person, target_node_id: bye}
nodes:
  - id: ask
    name: Ask
    instruction: Call ask_done once they have answered, but never ask_done_twice.
    reviewed: 2024-05-01
    actions: [{trigger_type: on_enter, action_id: look_up}]
    edges: [{id: ask_done, condition: Answered, target_node_id: check}]
  - id: check
    name: Check
    instruction: Read it back.
    edges: [{id: check_done, condition: Agreed, target_node_id: bye}]
  - {id: bye, name: Bye, static_text: Goodbye., is_final: true}
";

const STATES: &str = "id: tea
initial_state: ask
variables:
  blend: {type: string}
  unused: {type: string}
states:
  ask:
    agent: {prompt: Call save_blend with it., tools: [save_blend]}
    tools:
      save_blend: {description: They name a blend., parameters: {blend: {type: string}}}
    transitions: {on_tool_call: {save_blend: again}}
  again:
    agent: {prompt: 'Is {blend} right?', tools: [save_blend]}
    confirmation_gate: {variables: [blend], on_confirm: bye}
    transitions: {on_tool_call: {save_blend: __end__}}
  bye:
    agent: {prompt: Goodbye., tools: []}
";

fn copied(text: &str, ids: &[&str]) -> String {
    let editing = Editing::open(text);
    let nodes = editing.flow().nodes().iter().filter(|node| ids.is_empty() || ids.contains(&&*node.id));
    let keys: Vec<Key> = nodes.map(|node| node.key).collect();
    copy(&editing.document, editing.flow(), &keys, &layout::displayed(editing.flow())).unwrap()
}

/// Pastes, and proves that the result can be exported and undone. Returns it with the notes.
fn pasted(clip: &str, text: &str) -> (Editing, String) {
    let mut editing = Editing::open(text);
    let paste = Paste::prepare(clip, &editing.document, editing.flow()).unwrap();
    let notes = paste.notes.join(" ");
    let edits = editing.perform(Intent::Paste { paste, at: Point::new(1000.0, 2000.0), pin: Vec::new() }).edits;
    let reopened = Document::open(&editing.export()).unwrap();
    assert_eq!(reopened.view().flows()[0].nodes().len(), editing.flow().nodes().len());
    let mut undone = editing.document.clone();
    undone.apply(&inverse(&edits)).unwrap();
    assert_eq!(undone.export().unwrap(), text);
    (editing, notes)
}

fn refusal(clip: &str, text: &str) -> String {
    let editing = Editing::open(text);
    Paste::prepare(clip, &editing.document, editing.flow()).unwrap_err().0
}

fn empty(dialect: &str) -> &'static str {
    by_id(dialect).unwrap().empty_flow()
}

fn data(editing: &Editing) -> Json {
    editing.document.root().to_json()
}

fn targets(editing: &Editing, id: &str) -> Vec<String> {
    let flow = editing.flow();
    flow.edges_from(editing.node(id)).filter_map(|edge| flow.target_of(edge)).map(|node| node.id.to_string()).collect()
}

#[test]
fn a_copy_gets_new_ids_and_keeps_its_edges_and_arrangement() {
    let (editing, notes) = pasted(&copied(SPEC, &["start", "voice", "ask"]), SPEC);
    assert_eq!(targets(&editing, "voice_2"), ["ask_2"]);
    assert!(targets(&editing, "ask_2").is_empty());
    assert_eq!(data(&editing)["edges"][4], json!({ "id": "on_2", "source": "voice_2", "target": "ask_2" }));
    assert!(notes.contains("start was left out") && notes.contains("`pay`"), "{notes}");
    assert_eq!(editing.export().matches("123456789012345678901234567890").count(), 2);
    let shown = layout::displayed(Editing::open(SPEC).flow());
    let [voice, ask] = ["voice_2", "ask_2"].map(|id| editing.node(id).corner.unwrap());
    assert_eq!((voice.x, ask - voice), (1000.0, shown[2] - shown[1]));
    assert_eq!(data(&editing)["slots"].as_array().unwrap().len(), 3);

    let (again, _) = pasted(&copied(&editing.export(), &["ask_2"]), &editing.export());
    assert_eq!(again.flow().nodes().last().unwrap().id, "ask_3");
}

#[test]
fn turing_nodes_bring_what_they_need_into_any_form_and_flag_the_rest() {
    let (wire, notes) = pasted(&copied(SPEC, &["voice", "ask", "pay"]), empty("turing"));
    assert_eq!(data(&wire)["slots"], json!([{ "name": "size", "type": "STRING" }, { "name": "day" }]));
    assert_eq!(data(&wire)["personas"], json!([{ "id": "tailor", "name": "Tailor" }]));
    assert_eq!(data(&wire)["graph"]["nodes"][0]["data"]["personaId"], "tailor");
    assert!(notes.contains("not in this file: `till`") && notes.contains("variables: `day`"), "{notes}");

    let (spec, _) = pasted(&copied(&wire.export(), &["voice"]), SPEC);
    assert_eq!(data(&spec)["nodes"][5], json!({ "id": "voice_2", "type": "persona", "personaId": "tailor" }));

    let payload = r#"{"chatFlow": {"name": "A", "definitionJson": "{\"nodes\":[],\"edges\":[]}"}}"#;
    let (payload, _) = pasted(&copied(SPEC, &[]), payload);
    assert_eq!(targets(&payload, "start"), ["voice"]);
}

#[test]
fn exits_named_in_a_prompt_follow_their_new_ids() {
    let (editing, notes) = pasted(&copied(DESK, &["ask", "check"]), DESK);
    let file = data(&editing);
    assert_eq!(file["nodes"][3]["instruction"], "Call ask_done_2 once they have answered, but never ask_done_twice.");
    assert_eq!(
        file["nodes"][3]["edges"][0],
        json!({ "id": "ask_done_2", "condition": "Answered", "target_node_id": "check_2" })
    );
    assert_eq!(file["nodes"][4]["edges"][0]["target_node_id"], Json::Null);
    assert_eq!(file["global_actions"].as_array().unwrap().len(), 2);
    assert_eq!(editing.export().matches("reviewed: 2024-05-01").count(), 2);
    assert!(notes.contains("`bye`"), "{notes}");
}

#[test]
fn an_action_comes_along_under_a_new_id_where_another_has_its_own() {
    let (editing, _) = pasted(&copied(DESK, &["ask"]), &DESK.replace("example.com/a", "example.com/z"));
    let file = data(&editing);
    assert_eq!(file["global_actions"][2]["id"], "look_up_2");
    assert_eq!(file["global_actions"][2]["url"], "https://example.com/a");
    assert_eq!(file["nodes"][3]["actions"][0]["action_id"], "look_up_2");
}

#[test]
fn superdialog_nodes_cross_between_forms_where_that_is_sound() {
    let drawn = r#"{"systemPrompt": "", "initialNodeId": "", "nodes": [], "edges": []}"#;
    let (there, _) = pasted(&copied(DESK, &["ask", "check"]), drawn);
    assert_eq!((targets(&there, "ask"), there.flow().edges().len()), (vec!["check".into()], 1));
    let (back, _) = pasted(&copied(&there.export(), &[]), empty("superdialog"));
    assert_eq!((targets(&back, "ask"), &data(&back)["initial_node"]), (vec!["check".into()], &json!("ask")));
    assert!(refusal(&copied(DESK, &[]), drawn).contains("Anywhere"));
    let by_hand = r#"{"initial_node": "a", "nodes": [{"id": "a", "prompt": "Hi"}], "edges": []}"#;
    assert!(refusal(&copied(DESK, &["ask"]), by_hand).contains("hand-built"));
}

#[test]
fn a_state_brings_its_variables_and_the_tools_that_others_define() {
    let (editing, _) = pasted(&copied(STATES, &["again"]), empty("vfdl"));
    let (file, state) = (data(&editing), &data(&editing)["states"]["again"]);
    assert_eq!(file["variables"], json!({ "blend": { "type": "string" } }));
    assert_eq!(state["tools"]["save_blend"]["description"], "They name a blend.");
    assert_eq!(state["confirmation_gate"]["on_confirm"], "again");
    assert_eq!(state["transitions"]["on_tool_call"]["save_blend"], "__end__");
}

#[test]
fn a_tool_is_renamed_only_where_another_would_hide_it() {
    let clip = copied(STATES, &["ask", "again"]);
    let same = data(&pasted(&clip, STATES).0);
    assert_eq!(same["states"]["ask_2"]["transitions"]["on_tool_call"], json!({ "save_blend": "again_2" }));
    assert_eq!(same["states"]["again_2"]["confirmation_gate"]["on_confirm"], "again_2");
    let other = data(&pasted(&clip, &STATES.replace("They name", "They refuse")).0);
    let state = &other["states"]["ask_2"];
    assert_eq!(state["agent"], json!({ "prompt": "Call save_blend_2 with it.", "tools": ["save_blend_2"] }));
    assert_eq!(state["transitions"]["on_tool_call"], json!({ "save_blend_2": "again_2" }));
    assert!(state["tools"]["save_blend_2"].is_object());
}

#[test]
fn what_cannot_be_pasted_is_refused_with_the_reason() {
    assert_eq!(refusal(&copied(SPEC, &["ask"]), DESK), "Turing nodes cannot be pasted into a SuperDialog flow");
    assert_eq!(refusal(&copied(SPEC, &["start"]), SPEC), "This flow already has its start");
    let hollow = r#"{"turnwise_nodes": "turing", "shape": "", "corners": [], "left_behind": [], "flow": 7}"#;
    for text in ["", "Hello", SPEC, hollow] {
        assert!(refusal(text, SPEC).contains("no nodes on the clipboard"), "{text}");
    }
}

#[test]
fn every_flow_can_be_pasted_whole_into_itself_and_into_an_empty_one() {
    let templates = DIALECTS.iter().map(|dialect| (dialect.id().into(), crate::support::template(dialect.id()).into()));
    for (name, text) in whole_corpus().into_iter().chain(templates) {
        let (original, clip) = (Editing::open(&text), copied(&text, &[]));
        let flow = original.flow();
        let (doubled, _) = pasted(&clip, &text);
        let steps = flow.nodes().iter().filter(|node| node.role.has_input()).count();
        assert_eq!(doubled.flow().nodes().len(), flow.nodes().len() + steps, "{name}");
        let is_new = |key: Key| !key.is_imported();
        for edge in doubled.flow().edges().iter().filter(|edge| is_new(edge.key)) {
            assert!(doubled.flow().target_of(edge).is_none_or(|target| is_new(target.key)), "{name}");
        }
        let (fresh, _) = pasted(&clip, original.document.dialect().empty_flow());
        for node in flow.nodes().iter().filter(|node| node.role != Role::Anywhere) {
            assert_eq!(targets(&fresh, &node.id), targets(&original, &node.id), "{name} {}", node.id);
        }
    }
}

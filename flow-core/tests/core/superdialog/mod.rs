mod api;
mod cards;
mod compiling;
mod conversion;
mod dialogues;
mod editing;
mod faults;
pub mod package;
mod playing;
mod quirks;
mod rendering;
mod running;
mod shapes;
pub mod tangles;
mod upstream;
mod upstream_runs;

use flow_core::Document;
use serde_json::Value as Json;

const NATIVE: &str = r#"{
  "system_prompt": "Take orders.",
  "initial_node": "ask",
  "nodes": [
    {
      "id": "ask",
      "name": "Ask",
      "instruction": "Ask for a size.",
      "edges": [
        {"id": "sized", "target_node_id": "bye", "condition": "Gives a size"}
      ]
    },
    {"id": "bye", "name": "Bye", "static_text": "Goodbye.", "is_final": true}
  ]
}
"#;

const REACT_FLOW: &str = r#"{
  "config": {"systemPrompt": "Take orders.", "initialNodeId": "ask"},
  "nodes": [
    {"id": "bye", "type": "flowNode", "position": {"x": 400, "y": 20},
     "data": {"label": "Bye", "staticResponse": "Goodbye.", "responseMode": "static", "isFinal": true}},
    {"id": "ask", "type": "flowNode", "position": {"x": 0, "y": 20},
     "data": {"label": "Ask", "instructions": "Ask for a size.", "responseMode": "llm"}}
  ],
  "edges": [{"id": "sized", "source": "ask", "target": "bye", "label": "Gives a size"}]
}
"#;

/// Only its edge marks it as an export, and every field has its last spelling.
const BARE_REACT_FLOW: &str = r#"{
  "globalConfig": {"system_prompt": "Take orders."},
  "startNodeId": "ask",
  "nodes": [
    {"id": "bye", "data": {"name": "", "label": "Bye", "static_text": "Goodbye.", "isFinal": null, "is_final": 1}},
    {"id": "ask", "data": {"name": "Ask", "instructions": "", "instruction": "Ask for a size.", "static_text": " "}}
  ],
  "edges": [{"id": "sized", "source": "ask", "target": "bye", "label": "Old", "isFallback": true,
             "inputSchema": {"type": "object"}, "guard": "size", "data": {"condition": "Gives a size", "is_fallback": false}}]
}
"#;

const HAND_BUILT: &str = r#"{
  "nodes": [
    {"id": "ask", "prompt": "Ask for a size."},
    {"id": "bye", "prompt": "Say goodbye.", "terminal": true}
  ],
  "edges": [{"from_node": "ask", "to_node": "bye", "condition": "Gives a size"}]
}
"#;

const YAML: &str = "\
system_prompt: Take orders.
initial_node: ask
env_vars:
  - {key: SHOP, value: Corner}
global_actions:
  - {id: log, name: Log, method: POST, url: 'https://example.com', body: {size: big}, timeout: '15', headers: null}
nodes:
  - id: ask
    name: Ask
    instruction: Ask for a size.
    is_final: 'no'
    actions: [{trigger_type: on_exit, action_id: log}]
    edges:
      - {id: sized, condition: Gives a size, target_node_id: bye}
  - {id: bye, name: Bye, static_text: Goodbye., is_final: yes}
";

const EVERY_FORM: [&str; 5] = [NATIVE, REACT_FLOW, BARE_REACT_FLOW, HAND_BUILT, YAML];

/// What is found in one of `EVERY_FORM`: only the bare export has fields that do nothing.
fn quirks_of(text: &str) -> &'static [&'static str] {
    if text == BARE_REACT_FLOW { &["Warning hidden-value true,", r#"Warning idle-guard "size", "dat"#] } else { &[] }
}

fn errors(text: &str) -> Vec<String> {
    crate::outline::pointed(text).into_iter().filter(|found| found.starts_with("Error")).collect()
}

fn set() -> String {
    format!(r#"{{"flows": {{"main": {NATIVE}, "drawn": {REACT_FLOW}, "by hand": {HAND_BUILT}}}}}"#)
}

fn template() -> &'static str {
    crate::support::template("superdialog")
}

/// The one file of a conversion, and its notes.
fn converted(text: &str, to: &str) -> (String, String) {
    let mut converted = Document::open(text).unwrap().convert("flow.json", to, None).unwrap();
    assert_eq!(converted.files.len(), 1);
    (converted.files.remove(0).text, converted.notes.join("\n"))
}

fn parsed(text: &str) -> Json {
    serde_json::from_str(text).unwrap()
}

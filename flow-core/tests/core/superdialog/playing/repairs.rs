//! Flows that SuperDialog's compiler gets wrong, compiled and then run.

use super::*;
use flow_core::convert::Fate;
use flow_core::superdialog::{Flow, compile_flow, coverage_report};

/// The exit `go` saves a city, and `done` then makes the request `send`.
fn flow(changes: Json) -> Json {
    let mut action = json!({ "id": "send", "name": "Send", "method": "POST", "url": "https://example.com" });
    action.as_object_mut().unwrap().extend(values(changes));
    let schema = json!({ "properties": { "city": { "type": "string" } } });
    json!({
        "system_prompt": "",
        "initial_node": "ask",
        "environment_variables": { "SHOP": "Mill Lane" },
        "actions": [action],
        "nodes": [
            { "id": "ask", "name": "Ask", "instruction": "Ask where.",
              "edges": [{ "id": "go", "condition": "They say", "target_node_id": "done", "input_schema": schema }] },
            { "id": "done", "name": "Done", "static_text": "Bye.", "is_final": true,
              "actions": [{ "trigger": "on_enter", "action_id": "send" }] },
        ],
    })
}

fn compiled(flow: &Json) -> Json {
    json!(compile_flow(&Flow::from_config(flow).unwrap()).unwrap())
}

fn ended(flow: &Json, given: Json) -> Chat {
    let mut chat = Chat::served(&compiled(flow), &[(200, json!({ "ticket": { "code": "T7" } }))]);
    assert_eq!(chat.choose("main.done", given).at(), "main.done");
    chat
}

fn fate_of(flow: &Json, path: &str) -> Fate {
    let flow = Flow::from_config(flow).unwrap();
    let items = coverage_report(&flow, &compile_flow(&flow).unwrap()).unwrap().coverage.items;
    items.iter().find(|item| item.path == path).unwrap_or_else(|| panic!("no {path} in {items:#?}")).fate
}

#[test]
fn a_nested_field_of_a_body_is_filled_in() {
    let body = json!({ "to": { "lines": ["{{SHOP}}", "{{city}}"] }, "count": 2 });
    for written in [body.clone(), body.to_string().into()] {
        let chat = ended(&flow(json!({ "body": written })), json!({ "city": "York" }));
        let sent: Json = serde_json::from_str(chat.requests()[0].body.as_ref().unwrap()).unwrap();
        assert_eq!(sent, json!({ "to": { "lines": ["Mill Lane", "York"] }, "count": 2 }));
    }
}

#[test]
fn an_action_runs_when_its_condition_is_not_blank() {
    for (condition, without) in [
        ("{{ city | default(\"\") | trim }}", 0),
        ("{% if city == 'York' and SHOP %}yes{% endif %}", 0),
        ("{{env.SHOP}}", 1),
        ("always", 1),
    ] {
        let flow = flow(json!({ "condition": condition }));
        let sent = [json!({ "city": "York" }), json!({})].map(|given| ended(&flow, given).requests().len());
        assert_eq!(sent, [1, without], "{condition}");
    }
    assert_eq!(fate_of(&flow(json!({ "condition": "{{ city|first }}" })), "actions[0].condition"), Fate::Approximated);
}

#[test]
fn speech_has_what_an_action_copied_or_saved() {
    let copies = json!([{ "env_key": "CODE", "result_path": "data.ticket.code" }]);
    let mut flow = flow(json!({ "env_updates": copies, "store_response_as": "pipeline" }));
    flow["nodes"][1]["static_text"] = json!("{{CODE}}, {{pipeline.data.ticket.code}} at {{SHOP}}.");
    assert_eq!(compiled(&flow)["tools"][0]["env_updates"], json!({ "CODE": "ticket.code" }));
    assert!(ended(&flow, json!({})).lines().contains(&"T7, T7 at Mill Lane."));
}

#[test]
fn what_makes_upstream_raise_compiles_or_is_refused_with_its_line() {
    let mut flow = flow(json!({}));
    flow["nodes"][0]["edges"][0]["input_schema"] =
        json!({ "properties": { "size": { "type": ["null", "integer"] } }, "required": ["day"] });
    flow["nodes"][1]["actions"][0]["action_id"] = json!("gone");
    let chat = ended(&flow, json!({ "size": "4", "day": "Monday" }));
    assert_eq!((chat.variables(), chat.requests().len()), (json!({ "size": 4, "day": "Monday" }), 0));
    assert_eq!(fate_of(&flow, "nodes[1].actions[0]"), Fate::Dropped);

    flow["nodes"][1]["id"] = json!("ask");
    let refusal = compile_flow(&Flow::from_config(&flow).unwrap()).unwrap_err().to_string();
    assert!(refusal.starts_with("line ") && refusal.contains("also has the id `ask`"), "{refusal}");
}

#[test]
fn what_upstream_drops_in_silence_is_reported() {
    let mut flow = flow(json!({}));
    flow["agent_language"] = json!("hi");
    flow["nodes"][0]["interruptible"] = json!(false);
    flow["nodes"][0]["completion_criteria"] = json!([{ "key": "city", "description": "A city" }]);
    flow["nodes"][0]["edges"][0]["guard"] = json!("city");
    flow["nodes"][0]["edges"][0]["actions"] = json!([{ "trigger": "on_exit", "action_id": "send" }]);
    for path in [
        "agent_language",
        "nodes[0].interruptible",
        "nodes[0].completion_criteria",
        "nodes[0].edges[0].guard",
        "nodes[0].edges[0].actions",
    ] {
        assert_eq!(fate_of(&flow, path), Fate::Dropped, "{path}");
    }
    assert_eq!(fate_of(&flow, "nodes[0].instruction"), Fate::Carried);
}

#[test]
fn a_long_prompt_is_block_text() {
    let mut flow = flow(json!({}));
    flow["nodes"][0]["instruction"] = json!("Ask where they live. ".repeat(6) + "Be brief.");
    let text = compile_flow(&Flow::from_config(&flow).unwrap()).unwrap().to_yaml_string();
    assert!(text.contains("guidance: |-\n"), "{text}");
}

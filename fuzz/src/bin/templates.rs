//! Jinja, SuperDialog's guards, conditions and spoken lines, VFDL's Python formats, and Turing's placeholders.

#![no_main]

use libfuzzer_sys::fuzz_target;
use serde_json::{Value as Json, json};
use turnwise_fuzz::flows::holds_an_expression;

fuzz_target!(|input: &str| {
    // The first letter says where the rest goes.
    let Some((place, text)) = input.split_at_checked(1) else { return };
    let flow = match place {
        "s" => superdialog(json!({ "static_text": text }), json!({ "condition": "Done" })),
        "i" => superdialog(json!({ "instruction": text }), json!({ "condition": "Done" })),
        "g" => superdialog(json!({ "node_type": "router" }), json!({ "condition": "Done", "guard": text })),
        "c" => superdialog(json!({ "node_type": "router" }), json!({ "condition": text })),
        "v" => vfdl(text),
        "t" => turing(text),
        _ => return,
    };
    holds_an_expression(&flow, text);
});

fn superdialog(mut node: Json, mut edge: Json) -> Json {
    (edge["id"], edge["target_node_id"]) = (json!("on"), json!("end"));
    let other = json!({ "id": "off", "condition": "Otherwise", "target_node_id": "end" });
    (node["id"], node["name"], node["edges"]) = (json!("ask"), json!("Ask"), json!([edge, other]));
    let end = json!({ "id": "end", "name": "End", "static_text": "Goodbye.", "is_final": true });
    json!({ "system_prompt": "Help.", "initial_node": "ask", "nodes": [node, end] })
}

fn vfdl(prompt: &str) -> Json {
    let state = json!({ "agent": { "prompt": prompt }, "transitions": {} });
    json!({ "id": "fuzz", "initial_state": "ask", "states": { "ask": state } })
}

fn turing(text: &str) -> Json {
    json!({
        "name": "Fuzz",
        "nodes": [
            { "id": "start", "type": "start" },
            { "id": "write", "type": "writeSlot", "slotName": "copy", "slotValue": text },
            { "id": "ask", "type": "aiQuestion", "aiInstruction": text, "outputVariable": "answer" },
            { "id": "end", "type": "end" },
        ],
        "edges": [
            { "source": "start", "target": "write" },
            { "source": "write", "target": "ask" },
            { "source": "ask", "target": "end" },
        ],
    })
}

//! The Turing dialect.

mod cards;
mod convert;
mod editing;
mod faults;
mod quirks;
mod running;
mod shapes;
mod transpile;

use flow_core::Document;
use flow_core::view::{EdgeStyle, Node};
use serde_json::{Value as Json, json};

/// An authoring spec. Each edge is `source>target`, or `source:handle>target`.
fn spec(nodes: Json, edges: &str) -> Json {
    let edge = |text: &str| {
        let (source, target) = text.split_once('>').unwrap();
        match source.split_once(':') {
            Some((source, handle)) => json!({ "source": source, "target": target, "sourceHandle": handle }),
            None => json!({ "source": source, "target": target }),
        }
    };
    json!({ "name": "Test", "nodes": nodes, "edges": edges.split_whitespace().map(edge).collect::<Json>() })
}

/// A spec with `node`, as `n`, between a start `s` and an end `e`.
fn around(mut node: Json, edges: &str) -> Json {
    node["id"] = json!("n");
    spec(json!([{ "id": "s", "type": "start" }, node, { "id": "e", "type": "end" }]), edges)
}

fn question() -> Json {
    around(json!({ "type": "aiQuestion", "aiInstruction": "Ask.", "outputVariable": "answer" }), "s>n n>e")
}

fn switch(edges: &str) -> Json {
    let options = json!([{ "id": "tea", "label": "Tea" }, { "id": "coffee", "label": "Coffee" }]);
    around(json!({ "type": "switch", "switchVariable": "drink", "switchOptions": options }), edges)
}

/// The graph of a spec as an editor would export it, faults and all.
fn bare(spec: &Json) -> Json {
    let node = |(index, flat): (usize, &Json)| {
        let mut data = flat.as_object().unwrap().clone();
        let id = data.shift_remove("id");
        json!({ "id": id, "type": flat["type"], "position": { "x": index * 300, "y": 40 }, "data": data })
    };
    let nodes: Json = spec["nodes"].as_array().unwrap().iter().enumerate().map(node).collect();
    json!({ "nodes": nodes, "edges": spec["edges"] })
}

fn wire(spec: &Json) -> Json {
    json!({ "name": spec["name"], "graph": bare(spec) })
}

fn legacy(spec: &Json) -> Json {
    let settings = json!({ "guardrailMethod": "LLM_JUDGE", "triggerDescription": null, "triggerMode": "ONCE" });
    with(with(bare(spec), json!({ "name": spec["name"], "description": null })), settings)
}

fn payload(spec: &Json) -> Json {
    json!({ "chatFlow": { "name": spec["name"], "definitionJson": bare(spec).to_string() } })
}

fn recipe(spec: &Json) -> Json {
    json!({ "id": "r", "version": "1.0.0", "name": "Recipe", "bundle": [payload(spec)] })
}

fn with(mut map: Json, more: Json) -> Json {
    map.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    map
}

fn text(file: &Json) -> String {
    format!("{file:#}\n")
}

fn open(file: &Json) -> Document {
    Document::open(&text(file)).unwrap()
}

/// The rows of a card: `-` after one with no edge, `!` after one that is never taken.
fn exits(node: &Node) -> String {
    let row = |exit: &flow_core::view::Exit| {
        let mark = match (exit.edge, exit.style) {
            (None, _) => "-",
            (_, EdgeStyle::Inactive) => "!",
            _ => "",
        };
        format!("{}{mark}", exit.label)
    };
    node.exits.iter().map(row).collect::<Vec<_>>().join(", ")
}

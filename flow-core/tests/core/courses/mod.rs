//! The shared rules on where conversations go, and on what variables hold on the way.

mod random;
mod routes;
mod variables;

use flow_core::check::{Finding, Severity};
use flow_core::document::Document;
use serde_json::{Value as Json, json};

pub const CODES: [&str; 6] =
    ["unreachable-node", "dead-end", "no-way-out", "maybe-unset-variable", "never-set-variable", "unused-variable"];

fn findings(document: &Document) -> Vec<Finding> {
    document.lint().unwrap().into_iter().filter(|found| CODES.contains(&&*found.code)).collect()
}

/// Each finding as its code, `?` for a hint, its node, and the nodes of its path.
fn told(document: &Document) -> Vec<String> {
    let tell = |found: &Finding| {
        let stops = found.advice.path.iter().filter_map(|key| document.view().node(*key));
        let stops: Vec<&str> = stops.map(|(_, node)| if node.id.is_empty() { "*" } else { &node.id }).collect();
        let (mark, node) = (if found.severity == Severity::Hint { "?" } else { "" }, found.node.as_ref());
        format!("{}{mark} {} {}", found.code, node.map_or("-", |node| &node.id), stops.join(">")).trim_end().to_owned()
    };
    findings(document).iter().map(tell).collect()
}

fn open(file: &Json) -> Document {
    Document::open(&file.to_string()).unwrap()
}

#[track_caller]
fn check(file: &Json, expected: &[&str]) {
    assert_eq!(told(&open(file)), expected);
}

/// A SuperDialog flow from `a>b,c b>end end!`, where `!` marks an ending and `*` holds the global exits.
fn dialog(sketch: &str) -> Json {
    let (mut nodes, mut global) = (Vec::new(), Vec::new());
    for part in sketch.split(' ') {
        let (name, targets) = part.split_once('>').unwrap_or((part, ""));
        let id = name.trim_end_matches('!');
        let edge = |to| json!({ "id": format!("{id}_to_{to}").replace('*', "any"), "condition": "Asked", "target_node_id": to });
        let edges: Vec<Json> = targets.split_terminator(',').map(edge).collect();
        match id {
            "*" => global = edges,
            _ => nodes
                .push(json!({ "id": id, "name": id, "static_text": "Hello", "is_final": name != id, "edges": edges })),
        }
    }
    json!({ "system_prompt": "Help.", "initial_node": nodes[0]["id"], "nodes": nodes, "global_edges": global })
}

/// A Turing flow with a start `s` and an end `e`, and edges such as `s>a a:yes>e`.
fn chat(id: &str, nodes: &[Json], edges: &str) -> Json {
    let ends = [json!({ "id": "s", "type": "start" }), json!({ "id": "e", "type": "end" })];
    let edge = |edge: &str| {
        let (from, target) = edge.split_once('>').unwrap();
        let (source, handle) = from.split_once(':').map_or((from, None), |(source, handle)| (source, Some(handle)));
        json!({ "source": source, "target": target, "sourceHandle": handle })
    };
    let nodes = [&ends, nodes].concat();
    json!({ "id": id, "name": id, "nodes": nodes, "edges": edges.split(' ').map(edge).collect::<Vec<_>>() })
}

fn ask(id: &str, says: &str, saves: Option<&str>) -> Json {
    json!({ "id": id, "type": "aiQuestion", "aiInstruction": says, "outputVariable": saves })
}

fn fork(id: &str, condition: &str) -> Json {
    json!({ "id": id, "type": "condition", "conditionExpression": condition })
}

fn run(id: &str, flow: &str) -> Json {
    json!({ "id": id, "type": "subFlow", "subFlowId": flow })
}

#[test]
fn the_templates_are_sound() {
    for dialect in flow_core::dialect::DIALECTS {
        assert_eq!(told(&Document::open(crate::support::template(dialect.id())).unwrap()), [""; 0]);
    }
}

#[test]
fn the_known_faults_of_real_flows_are_found() {
    let expected = [
        ("golf_booking.json", "no exit leads to `check_booking_status`"),
        ("golf_booking.json", "nothing sets `phone`"),
        ("onboarding.yaml", "`date_of_birth` is read before this node sets it"),
        ("onboarding.yaml", "`first_name` has no value on the path `intro` → `collect_info` → `move_orb`"),
    ];
    for (name, text) in crate::support::whole_corpus() {
        let found = findings(&Document::open(&text).unwrap());
        for (_, words) in expected.iter().filter(|(file, _)| *file == name) {
            assert!(found.iter().any(|found| found.message.starts_with(words)), "{name}: {words}");
        }
    }
}

//! The hand-built form made loadable, by making up what it lacks.

use super::super::hand_built::{PROMPT, TERMINAL};
use super::{Notes, nodes_with_edges, start_id};
use crate::dialect::superdialog::{Form, exit_ids};
use crate::tree::At;
use crate::view::Flow;
use serde_json::{Value as Json, json};

/// `made`, with every entry of `written` but those that it has replaced.
fn with_the_rest(mut made: Json, written: At<'_>, replaced: &[&str]) -> Json {
    for entry in written.entries().filter(|entry| !replaced.contains(&entry.name())) {
        made[entry.name()] = entry.to_json();
    }
    made
}

pub fn native(at: At<'_>, flow: &Flow, notes: &mut Notes) -> Json {
    let (mut ids, mut made_up) = (exit_ids::made_up(at, Form::HandBuilt, flow), Vec::<String>::new());
    let mut edge = |edge: At<'_>| {
        let id = edge
            .text("id")
            .map(String::from)
            .or_else(|| ids.remove(&edge.key()).inspect(|id| made_up.push(id.clone())));
        let made = json!({ "id": id, "condition": "always", "target_node_id": edge.text("to_node") });
        with_the_rest(made, edge, &["from_node", "to_node", "target_node_id"])
    };
    let node = |(node, edges): (At<'_>, Vec<At<'_>>)| {
        let mut made = json!({ "id": node.text("id"), "name": node.text("id") });
        for (name, field) in [("instruction", PROMPT), ("is_final", TERMINAL)] {
            field.find(node).into_iter().for_each(|entry| made[name] = entry.to_json());
        }
        let mut made = with_the_rest(made, node, &["prompt", "instruction", "terminal", "is_final"]);
        made["edges"] = edges.into_iter().map(&mut edge).collect();
        made
    };
    let nodes: Json = nodes_with_edges(at, flow, notes).into_iter().map(node).collect();

    if at.get("system_prompt").is_none() {
        notes.0.push("The flow had no system prompt, so it gets an empty one.".into());
    }
    if at.text("initial_node").is_none_or(str::is_empty) {
        notes.about("The flow named no start, so it starts at its first node", [start_id(flow)]);
    }
    let nameless = at.list("nodes").filter(|node| node.get("name").is_none());
    notes.about("These nodes had no name, so their id is used", nameless.filter_map(|node| node.text("id")));
    notes.about("These exit ids are made up", made_up.iter().map(String::as_str));
    let unconditional = at.list("edges").filter(|edge| edge.get("condition").is_none());
    notes.about(
        "The condition `always` is made up for exits of",
        unconditional.filter_map(|edge| edge.text("from_node")),
    );

    let made = json!({ "system_prompt": "", "initial_node": start_id(flow) });
    let mut made = with_the_rest(made, at, &["initial_node", "nodes", "edges"]);
    made["nodes"] = nodes;
    made
}

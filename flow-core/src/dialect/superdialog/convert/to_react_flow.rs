//! A native flow as a React Flow export that SuperDialog's importer reads to the same graph.

use super::super::spellings::{self, Spellings};
use super::super::warnings;
use super::{Notes, start_id};
use crate::layout;
use crate::tree::At;
use crate::view::{Flow, Role};
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

/// Where each node is shown.
fn positions(flow: &Flow, notes: &mut Notes) -> Vec<Json> {
    if layout::needs_layout(flow) {
        notes.0.push("Positions are made up by the automatic layout.".into());
    }
    let corners = layout::displayed(flow);
    corners.into_iter().map(crate::dialect::positions::written).collect()
}

/// An export as it is, with what React Flow and the importer cannot do without.
pub fn completed(at: At<'_>, flow: &Flow, notes: &mut Notes) -> Json {
    let mut made = at.to_json();
    if flow.nodes().iter().any(|node| node.position.is_none()) {
        let nodes = made["nodes"].as_array_mut().into_iter().flatten();
        nodes.zip(positions(flow, notes)).for_each(|(node, position)| node["position"] = position);
    }
    if !super::super::react_flow::is_detected(at) {
        made["initialNodeId"] = start_id(flow).into();
    }
    made
}

/// The names of the fields that the importer does not read.
#[derive(Default)]
struct Extras {
    /// Of the flow, of nodes and of exits.
    kept: [Vec<String>; 3],
    clashing: Vec<String>,
}

impl Extras {
    /// Moves `rest` into `holder`, but for the keys that the importer would read as something else.
    fn keep(&mut self, level: usize, holder: &mut Json, rest: Map<String, Json>, spelt: &[Spellings], own: &[&str]) {
        for (name, value) in rest {
            let mut places = spelt.iter().flat_map(|field| field.places);
            if own.contains(&name.as_str()) || places.any(|place| place.name == name) {
                self.clashing.push(name);
            } else {
                holder[&name] = value;
                self.kept[level].push(name);
            }
        }
    }
}

fn into_map(json: Json) -> Map<String, Json> {
    if let Json::Object(map) = json { map } else { Map::new() }
}

fn take(map: &mut Map<String, Json>, name: &str) -> Json {
    map.shift_remove(name).unwrap_or_default()
}

fn take_list(map: &mut Map<String, Json>, name: &str) -> Vec<Map<String, Json>> {
    if let Json::Array(items) = take(map, name) { items.into_iter().map(into_map).collect() } else { Vec::new() }
}

fn export_edge(mut edge: Map<String, Json>, source: &Json, extras: &mut Extras) -> Json {
    let (id, target, label) = (take(&mut edge, "id"), take(&mut edge, "target_node_id"), take(&mut edge, "condition"));
    let mut made = json!({ "id": id, "source": source, "target": target, "label": label });
    for field in spellings::EDGE {
        edge.shift_remove(field.native).into_iter().for_each(|value| made["data"][field.native] = value);
    }
    if !edge.is_empty() {
        extras.keep(2, &mut made["data"], edge, spellings::EDGE, &[]);
    }
    made
}

pub fn export(native: Json, flow: &Flow, notes: &mut Notes) -> Json {
    let mut native = into_map(native);
    let mut extras = Extras::default();
    let (mut nodes, mut edges) = (Vec::new(), Vec::new());
    let cards = flow.nodes().iter().zip(positions(flow, notes));
    for (mut node, (card, position)) in take_list(&mut native, "nodes").into_iter().zip(cards) {
        let id = take(&mut node, "id");
        edges.extend(take_list(&mut node, "edges").into_iter().map(|edge| export_edge(edge, &id, &mut extras)));
        let mut data = json!({ "label": take(&mut node, "name") });
        let (instruction, line) = (take(&mut node, "instruction"), take(&mut node, "static_text"));
        data["responseMode"] = match (instruction.is_string(), line.is_string()) {
            (true, true) => "both",
            (true, false) => "llm",
            (false, _) => "static",
        }
        .into();
        for (name, text) in [("instructions", instruction), ("staticResponse", line)] {
            Some(text).filter(Json::is_string).into_iter().for_each(|text| data[name] = text);
        }
        if node.shift_remove("is_final").is_some() {
            // The importer would take the text `no` for true.
            data["isFinal"] = (card.role == Role::End).into();
        }
        extras.keep(1, &mut data, node, spellings::NODE, &["responseMode"]);
        nodes.push(json!({ "id": id, "type": "flowNode", "position": position, "data": data }));
    }

    let mut seen = FxHashSet::default();
    let repeated = edges.iter().filter_map(|edge| edge["id"].as_str()).filter(|id| !seen.insert(*id));
    notes.about("React Flow draws only one of the exits that share an id", repeated);
    let unconditional = edges.iter().filter(|edge| edge["label"] == "").filter_map(|edge| edge["id"].as_str());
    notes.about("These exits have an empty condition, which is read back as `default`", unconditional);

    let (prompt, start) = (take(&mut native, "system_prompt"), take(&mut native, "initial_node"));
    let mut made = json!({ "systemPrompt": prompt, "initialNodeId": start, "nodes": nodes, "edges": edges });
    extras.keep(0, &mut made, native, spellings::FLOW, &["edges", "viewport", "config", "globalConfig"]);
    let drops =
        warnings::importer_drops(extras.kept.each_ref().map(|names| names.iter().map(String::as_str).collect()));
    notes.0.extend(
        drops.into_iter().map(|drop| format!("{drop} They stay in the file, and converting back restores them.")),
    );
    notes.about(
        "These keys are left out, as an export gives them another meaning",
        extras.clashing.iter().map(String::as_str),
    );
    made
}

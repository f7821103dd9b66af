//! A React Flow export read as SuperDialog's importer reads it, with the fields that it drops restored.

use super::super::spellings::{self, Spellings};
use super::super::{catalog, warnings};
use super::{Notes, nodes_with_edges, start_id};
use crate::catalog::Field;
use crate::dialect::pydantic::{Loader, is_truthy};
use crate::tree::At;
use crate::view::Flow;
use serde_json::{Value as Json, json};

/// The names of the fields that the importer would have dropped.
#[derive(Default)]
struct Extras<'t> {
    kept: Vec<&'t str>,
    unfit: Vec<&'t str>,
}

impl<'t> Extras<'t> {
    /// Adds each of `entries` that has no namesake in `made` and that the model's `fields` would load.
    fn restore(&mut self, made: &mut Json, entries: impl Iterator<Item = At<'t>>, fields: &[&[Field]]) {
        for entry in entries {
            let name = entry.name();
            let mut loader = Loader::default();
            let known =
                fields.iter().copied().flatten().find(|field| field.name == name || field.spellings.contains(&name));
            known.into_iter().for_each(|field| loader.field(entry, field));
            if made.get(name).is_some() || loader.faults.has_errors() {
                self.unfit.push(name);
            } else {
                made[name] = entry.to_json();
                self.kept.push(name);
            }
        }
    }
}

fn pick(made: &mut Json, owner: At<'_>, fields: &[Spellings]) {
    for field in fields {
        field.read(owner).into_iter().for_each(|entry| made[field.native] = entry.to_json());
    }
}

pub fn native<'t>(at: At<'t>, flow: &Flow, notes: &mut Notes) -> Json {
    let mut extras = Extras::default();
    let mut nodes = Vec::new();
    for (node, edges) in nodes_with_edges(at, flow, notes) {
        let id = node.text("id").unwrap_or("");
        let mut made = json!({ "id": id, "name": id });
        pick(&mut made, node, &[spellings::NAME]);
        let (instruction, static_text) = spellings::wording(node);
        for (name, text) in [("instruction", instruction), ("static_text", static_text)] {
            text.into_iter().for_each(|text| made[name] = text.into());
        }
        spellings::IS_FINAL.read(node).into_iter().for_each(|flag| made["is_final"] = is_truthy(flag).into());
        let edge = |edge: At<'t>| {
            let id = edge.text("id").unwrap_or("");
            let mut made = json!({ "id": id, "condition": "default", "target_node_id": edge.text("target") });
            pick(&mut made, edge, spellings::EDGE);
            extras.restore(&mut made, warnings::unread_in_edge(edge), &[catalog::EDGE]);
            made
        };
        made["edges"] = edges.into_iter().map(edge).collect();
        extras.restore(&mut made, warnings::unread_in_node(node), &[catalog::NODE]);
        nodes.push(made);
    }
    let mut made = json!({ "system_prompt": "", "initial_node": start_id(flow), "nodes": nodes });
    pick(&mut made, at, &[spellings::SYSTEM_PROMPT]);
    extras.restore(&mut made, warnings::unread_in_flow(at), &[catalog::FLOW, &[catalog::GLOBAL_EDGES]]);

    if spellings::SYSTEM_PROMPT.used_by(at).is_none() {
        notes.0.push("The flow had no system prompt, so it gets an empty one.".into());
    }
    if spellings::START.read(at).is_none() {
        notes.about("The flow named no start, so it starts at its first node", [start_id(flow)]);
    }
    let lacking = |list, field: Spellings| {
        at.list(list).filter(move |item| field.read(*item).is_none()).filter_map(|item| item.text("id"))
    };
    notes.about("These nodes had no name, so their id is used", lacking("nodes", spellings::NAME));
    notes.about("These exits had no condition, so they get `default`", lacking("edges", spellings::CONDITION));
    notes.about("`responseMode` leaves out the instruction or the scripted line of", warnings::half_read_nodes(at));
    notes.about("These fields are kept, although SuperDialog's own importer drops them", extras.kept);
    notes.about("These fields are left out, as SuperDialog would not load their values", extras.unfit);
    let of_nodes = at.list("nodes").flat_map(|node| warnings::unread(node, &[], spellings::NODE, &["id", "data"]));
    let of_edges = at
        .list("edges")
        .flat_map(|edge| warnings::unread(edge, &[], spellings::EDGE, &["id", "source", "target", "data"]));
    let drawing = of_nodes.chain(of_edges).chain(at.get("viewport"));
    notes.about("A native flow has no place for the drawing, so these are left out", drawing.map(At::name));
    made
}

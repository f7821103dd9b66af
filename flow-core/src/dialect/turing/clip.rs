//! Nodes on the clipboard, with their slots and personas.

use super::Turing;
use super::catalog::NodeType;
use super::edit::list_in;
use super::file::{ChatFlow, File, Form, filled, trim};
use super::graph::Step;
use crate::clipboard::{Clipper, Copied, Fitting, data};
use crate::document::Document;
use crate::edit::Address;
use crate::intent::Refusal;
use crate::references::Kind;
use crate::tree::At;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value as Json, json};

/// A setting that only Turing has keeps it a Turing flow, whatever its nodes are.
fn file(is_spec: bool, nodes: Json, edges: Json, slots: Json, personas: Json) -> Json {
    let mut file = json!({ "name": "Copied nodes", "triggerMode": "ONCE", "slots": slots, "personas": personas });
    let graph = if is_spec { &mut file } else { &mut file["graph"] };
    (graph["nodes"], graph["edges"]) = (nodes, edges);
    file
}

/// What the flows of the file declare in their `list` under one of the `wanted` names, each once. The flow's own win.
fn declared<'t>(home: At<'t>, list: &str, field: &str, mut wanted: FxHashSet<&str>) -> Vec<At<'t>> {
    let flows = File::of(home.tree().root()).flows.into_iter().map(|flow| flow.entry);
    let all = [home].into_iter().chain(flows).flat_map(|flow| flow.list(list));
    all.filter(|entry| filled(*entry, field).is_some_and(|name| wanted.remove(trim(name)))).collect()
}

pub fn needed_slots<'t>(copied: &Copied<'t>) -> Vec<At<'t>> {
    declared(copied.home, "slots", "name", copied.variables.iter().map(String::as_str).collect())
}

impl Clipper for Turing {
    fn excerpt(&self, copied: &Copied<'_>) -> Json {
        let list = |entries: &[At<'_>]| entries.iter().copied().map(data).collect();
        let personas = declared(copied.home, "personas", "id", copied.texts_of("personaId"));
        let is_spec = ChatFlow::at(copied.home).form == Form::Spec;
        file(is_spec, list(&copied.nodes), list(&copied.edges), list(&needed_slots(copied)), list(&personas))
    }

    fn reshape(&self, clip: &Document, home: At<'_>) -> Result<Option<Json>, Refusal> {
        let (clip, is_spec) = (ChatFlow::at(clip.root()), ChatFlow::at(home).form == Form::Spec);
        if is_spec == (clip.form == Form::Spec) {
            return Ok(None);
        }
        let nodes = clip.steps().map(if is_spec { flat_node } else { nested_node }).collect();
        let edges = clip.links().enumerate().map(|(index, link)| match is_spec {
            true => without(link.0, &["id", "type"]).filter(|(_, value)| !value.is_null()).collect::<Json>(),
            false => [("id", json!(format!("e{}", index + 1)))].into_iter().chain(without(link.0, &[])).collect(),
        });
        let list = |name| clip.entry.list(name).map(data).collect();
        Ok(Some(file(is_spec, nodes, edges.collect(), list("slots"), list("personas"))))
    }

    fn fit(&self, fitting: &mut Fitting<'_>) -> Result<(), Refusal> {
        let (home, file) = (ChatFlow::at(fitting.home), File::of(fitting.home.tree().root()));
        let graph: &[&str] = if home.form == Form::Spec { &[] } else { &["graph"] };
        let [nodes, edges] = ["nodes", "edges"].map(|list| fitting.members(&[graph, &[list]].concat()));
        // The transpiler numbers each edge that has no id by its place.
        let id = |(index, id): (usize, Option<&str>)| id.map_or_else(|| format!("e{}", index + 1), Into::into);
        let taken = home.links().map(|link| filled(link.0, "id")).enumerate().map(id).collect();
        fitting.renew_ids(Kind::Edge, &edges, taken)?;
        fitting.bring(nodes, &list_in(home, "nodes")?);
        fitting.bring(edges, &list_in(home, "edges")?);

        let slots = fitting.members(&["slots"]);
        let slots = fitting.undeclared(slots, home.entry.list("slots"), |slot| filled(slot, "name"), "slots");
        let known = || file.flows.iter().flat_map(|flow| flow.entry.list("personas"));
        let personas = fitting.undeclared(fitting.members(&["personas"]), known(), |one| filled(one, "id"), "personas");
        if home.form == Form::Bare {
            let lost = slots.iter().chain(&personas).filter_map(|key| filled(fitting.change.at(*key).ok()?, "name"));
            let lost: Vec<String> = lost.map(Into::into).collect();
            fitting.flag("A bare graph has no place for slots and personas, so these were left out", &lost);
        } else {
            fitting.bring(slots, &Address::new(fitting.flow.key, &["slots"]));
            fitting.bring(personas, &Address::new(fitting.flow.key, &["personas"]));
        }

        let clip = ChatFlow::at(fitting.change.at(fitting.clip.key)?);
        let flows: FxHashSet<&str> = file.flows.iter().filter_map(|flow| flow.id()).collect();
        let strangers = clip.steps().flat_map(Step::sub_flows).filter(|id| !flows.contains(id));
        let strangers: Vec<String> = strangers.map(Into::into).collect();
        let ids = known().chain(clip.entry.list("personas")).filter_map(|persona| filled(persona, "id"));
        let ids: FxHashSet<&str> = ids.map(trim).collect();
        let voices = clip.steps().filter_map(|step| step.text("personaId")).filter(|id| !ids.contains(trim(id)));
        let voices: Vec<String> = voices.map(Into::into).collect();
        fitting.flag("These sub-flows are not in this file", &strangers);
        fitting.flag("These personas are not in this file", &voices);
        Ok(())
    }
}

fn without<'t>(map: At<'t>, names: &'static [&str]) -> impl Iterator<Item = (&'t str, Json)> {
    map.entries().filter(|entry| !names.contains(&entry.name())).map(|entry| (entry.name(), data(entry)))
}

/// What an editor notes beside `data` is about its drawing, for which a spec has no place.
fn flat_node(step: Step<'_>) -> Json {
    let head = ["id", "type"].into_iter().filter_map(|name| Some((name, data(step.entry.get(name)?))));
    let fields = step.fields.into_iter().flat_map(|fields| without(fields, &["id", "type", "data"]));
    let is_implied = |(name, value): &(&str, Json)| {
        *name == "label" && value.as_str() == step.node_type.map(NodeType::default_label)
    };
    head.chain(fields.filter(|field| !is_implied(field))).collect()
}

fn nested_node(step: Step<'_>) -> Json {
    nested(without(step.entry, &[]).map(|(name, value)| (name.into(), value)).collect())
}

/// A node of an authoring spec, as every other form has it.
pub fn nested(mut flat: Map<String, Json>) -> Json {
    let [id, kind] = ["id", "type"].map(|name| flat.shift_remove(name).unwrap_or_default());
    let label = kind.as_str().and_then(NodeType::named).map(NodeType::default_label);
    let mut fields = Map::from_iter([("label".into(), json!(label)), ("type".into(), kind.clone())]);
    fields.extend(flat);
    json!({ "id": id, "type": kind, "position": { "x": 0, "y": 0 }, "data": fields })
}

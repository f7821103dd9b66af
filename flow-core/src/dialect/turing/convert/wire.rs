//! The transpiler. For what Turing's own knows, it writes the same bytes.

use super::parts::{FlowNames, Map, NodeParts, Parts, column_position, edge_id, take, take_all};
use super::slots;
use crate::catalog::Field;
use crate::dialect::turing::catalog::settings::{self, ENABLED, GUARDRAIL, TRIGGER_LANGUAGE, TRIGGER_MODE};
use crate::dialect::turing::file::{Form, trim};
use crate::dialect::turing::notes::Notes;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

pub fn write(parts: Parts, names: &FlowNames<'_>, notes: &mut Notes) -> Json {
    let Parts { form, settings: mut given, nodes, edges, beside_graph } = parts;
    let mut writer = Writer { form, names, notes };
    let slots = writer.slots(take(&mut given, "slots"), &nodes);

    let mut graph = Map::new();
    graph.insert("nodes".into(), nodes.into_iter().enumerate().map(|(index, node)| writer.node(index, node)).collect());
    graph.insert("edges".into(), writer.edges(edges));
    graph.extend(beside_graph);

    let mut flow = take_all(&mut given, &["name"]);
    flow.extend([
        trimmed(&mut given, "description"),
        or_default(&mut given, GUARDRAIL),
        trimmed(&mut given, "triggerDescription"),
        or_default(&mut given, TRIGGER_MODE),
        or_default(&mut given, TRIGGER_LANGUAGE),
        ("graph".into(), graph.into()),
    ]);
    flow.extend(take_all(&mut given, &["id"]));
    let lists = [("slots", Some(slots.into())), ("personas", take(&mut given, "personas"))];
    flow.extend(
        lists.into_iter().filter_map(|(name, list)| Some((name.into(), list.filter(|list| *list != json!([]))?))),
    );

    if take(&mut given, ENABLED.name).is_some_and(|enabled| enabled != 1 && enabled != true) {
        writer.notes.say("`enabled` was left out, so a flow that was turned off is imported turned on");
    }
    for (name, value) in take_all(&mut given, &Vec::from_iter(settings::server_only())) {
        writer.notes.add("These settings were kept, but Turing reads them only from an import payload", &name);
        flow.insert(name, value);
    }
    writer.rest(given, &mut flow);
    flow.into()
}

fn trimmed(given: &mut Map, name: &str) -> (String, Json) {
    let value = match take(given, name) {
        Some(Json::String(text)) => json!(Some(trim(&text)).filter(|text| !text.is_empty())),
        other => other.unwrap_or_default(),
    };
    (name.into(), value)
}

fn or_default(given: &mut Map, field: Field) -> (String, Json) {
    (field.name.into(), take(given, field.name).filter(|value| value != "").unwrap_or(json!(field.default)))
}

struct Writer<'w> {
    form: Form,
    names: &'w FlowNames<'w>,
    notes: &'w mut Notes,
}

impl Writer<'_> {
    fn slots(&mut self, declared: Option<Json>, nodes: &[NodeParts]) -> Vec<Json> {
        let declared = declared.as_ref().and_then(Json::as_array).map_or(&[][..], Vec::as_slice);
        let mut seen = FxHashSet::default();
        for name in declared.iter().filter_map(|slot| slot["name"].as_str()).filter(|name| !seen.insert(*name)) {
            self.notes.add("Of slots that were declared again, only the first was kept", name);
        }
        slots::completed(declared, nodes)
    }

    fn node(&mut self, index: usize, mut parts: NodeParts) -> Json {
        parts.visit_sub_flow_calls(|call| {
            if let Some(name) = self.names.called_by(call) {
                call.insert("subFlowName".into(), json!(name));
            }
        });
        let NodeParts { node_type, mut outer, mut fields } = parts;
        let mut data = Map::with_capacity(fields.len() + 2);
        if let Some(node_type) = node_type {
            data.insert("label".into(), take(&mut fields, "label").unwrap_or(json!(node_type.default_label())));
            data.insert("type".into(), json!(node_type.kind().id));
            data.extend(take_all(&mut fields, node_type.copied()));
            let read_by_engine: Vec<&str> = node_type.kind().fields.iter().map(|field| field.name).collect();
            for (name, value) in take_all(&mut fields, &read_by_engine) {
                if self.form == Form::Spec {
                    self.notes.add(
                        "These fields were kept for the engine, although Turing's own transpiler drops them",
                        &name,
                    );
                }
                data.insert(name, value);
            }
        }
        self.rest(fields, &mut data);

        let mut node = take_all(&mut outer, &["id", "type"]);
        node.insert("position".into(), take(&mut outer, "position").unwrap_or_else(|| column_position(index)));
        node.insert("data".into(), data.into());
        self.rest(outer, &mut node);
        node.into()
    }

    fn edges(&mut self, edges: Vec<Map>) -> Json {
        let mut ids = FxHashSet::default();
        let is_spec = self.form == Form::Spec;
        let edge = |(index, mut given): (usize, Map)| {
            // Turing's own build drops the empty fields of an exported edge, and copies those of a spec.
            let mut field = |name: &str| take(&mut given, name).filter(|value| is_spec || value != "");
            let id = field("id").unwrap_or_else(|| edge_id(index));
            if let Some(id) = id.as_str().filter(|id| !ids.insert(id.to_string())) {
                self.notes.add("Several edges have the same id, and Turing's editor may draw only one of them", id);
            }
            let names = ["source", "target", "sourceHandle", "targetHandle", "label"];
            let mut edge = Map::with_capacity(1 + names.len());
            edge.insert("id".into(), id);
            edge.extend(names.map(|name| (name.into(), field(name).unwrap_or_default())));
            self.rest(given, &mut edge);
            Json::Object(edge)
        };
        edges.into_iter().enumerate().map(edge).collect()
    }

    /// Fields that Turing does not read. An export keeps them; a spec loses them, as it does upstream.
    fn rest(&mut self, rest: Map, into: &mut Map) {
        for (name, value) in rest {
            if self.form != Form::Spec && !into.contains_key(&name) {
                into.insert(name, value);
            } else if !value.is_null() {
                self.notes.add("Turing does not read these fields where they stand, so they were left out", &name);
            }
        }
    }
}

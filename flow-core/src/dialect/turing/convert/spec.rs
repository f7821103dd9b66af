//! Back to the authoring form: a flow without what the transpiler would add again.

use super::parts::{FlowNames, Map, NodeParts, Parts, column_position, edge_id, take, take_all};
use super::slots;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::catalog::settings::{ENABLED, GUARDRAIL, TRIGGER_LANGUAGE, TRIGGER_MODE};
use crate::dialect::turing::file::trim;
use crate::dialect::turing::notes::Notes;
use crate::filenames::safe_stem;
use crate::naming::unused_name;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

const NO_PLACE: &str = "An authoring spec has no place for these fields, so they were left out";

pub fn write(parts: Parts, names: &FlowNames<'_>, notes: &mut Notes) -> Json {
    let Parts { settings: mut given, nodes, edges, beside_graph, .. } = parts;
    for field in [GUARDRAIL, TRIGGER_MODE, TRIGGER_LANGUAGE] {
        drop_if(&mut given, field.name, &json!(field.default));
    }
    drop_if(&mut given, ENABLED.name, &json!(1));
    if let Some(Json::Array(slots)) = given.get_mut("slots") {
        slots.truncate(slots::declared(slots, &nodes).len());
    }
    drop_if(&mut given, "slots", &json!([]));
    drop_if(&mut given, "personas", &json!([]));
    leave_out(beside_graph, notes);

    let mut flow = take_all(&mut given, &["id", "name", "description", "triggerDescription"]);
    let declarations = take_all(&mut given, &["slots", "personas"]);
    flow.extend(given.into_iter().filter(|(_, value)| !value.is_null()).chain(declarations));
    flow.insert("nodes".into(), nodes.into_iter().enumerate().map(|(i, parts)| node(i, parts, names, notes)).collect());
    flow.insert("edges".into(), edges.into_iter().enumerate().map(|(i, given)| edge(i, given, notes)).collect());
    flow.into()
}

/// Import payloads may be bundled without ids, but specs may not.
pub fn give_ids(flows: &mut [Json], notes: &mut Notes) {
    let id_of = |flow: &Json| flow["id"].as_str().map(trim).filter(|id| !id.is_empty()).map(str::to_owned);
    let mut taken: FxHashSet<String> = flows.iter().filter_map(id_of).collect();
    for flow in
        flows.iter_mut().filter(|flow| flow["id"].as_str().map_or(flow["id"].is_null(), |id| trim(id).is_empty()))
    {
        let id =
            unused_name(&safe_stem(flow["name"].as_str().unwrap_or_default()).to_lowercase(), |id| taken.contains(id));
        notes.add("Each flow of a bundle needs an `id`, so these were made up", &id);
        if let Json::Object(flow) = flow {
            flow.shift_insert(0, "id".into(), json!(id));
        }
        taken.insert(id);
    }
}

fn node(index: usize, mut parts: NodeParts, names: &FlowNames<'_>, notes: &mut Notes) -> Json {
    parts.visit_sub_flow_calls(|call| {
        if let Some(name) = names.called_by(call) {
            drop_if(call, "subFlowName", &json!(name));
        }
    });
    let NodeParts { node_type, mut outer, mut fields } = parts;
    drop_if(&mut fields, "label", &json!(node_type.map(NodeType::default_label)));
    if take(&mut outer, "position").is_some_and(|position| position != column_position(index)) {
        notes.say("The positions of the nodes were left out, since an authoring spec has none");
    }
    let mut node = take_all(&mut outer, &["id", "type"]);
    leave_out(outer, notes);
    leave_out(take_all(&mut fields, &["id", "data"]), notes);
    node.extend(fields.into_iter().filter(|(_, value)| !value.is_null()));
    node.into()
}

fn edge(index: usize, mut given: Map, notes: &mut Notes) -> Json {
    drop_if(&mut given, "id", &edge_id(index));
    let edge = take_all(&mut given, &["id", "source", "target", "sourceHandle", "targetHandle", "label"]);
    leave_out(given, notes);
    edge.into()
}

fn drop_if(map: &mut Map, name: &str, implied: &Json) {
    if map.get(name) == Some(implied) {
        map.shift_remove(name);
    }
}

fn leave_out(rest: Map, notes: &mut Notes) {
    rest.iter().filter(|(_, value)| !value.is_null()).for_each(|(name, _)| notes.add(NO_PLACE, name));
}

//! An authoring spec for a TypeScript module, which may hold only the fields that its types declare.

use super::parts::{FlowNames, Parts};
use super::spec;
use crate::catalog::{Control, Field, Presence};
use crate::dialect::turing::catalog::{NodeType, settings};
use crate::dialect::turing::notes::Notes;
use serde_json::Value as Json;

const LEFT_OUT: &str = "Turing does not read these fields where they stand, so they were left out";
const LACKED_FIELDS: &str = "Turing's own DSL lacks these fields. They were kept, so build the module with Turnwise and check it against its types";
const LACKED_TYPES: &str = "Turing's own DSL lacks these types of node. They were kept, so build the module with Turnwise and check it against its types";

pub fn write(parts: Parts, names: &FlowNames<'_>, notes: &mut Notes) -> Json {
    let mut flow = spec::write(parts, names, notes);
    keep(&mut flow, &Vec::from_iter(settings::every()), &["nodes", "edges"], notes);
    settings::server_only().filter(|name| flow.get(name).is_some()).for_each(|name| notes.add(LACKED_FIELDS, name));
    for node in flow["nodes"].as_array_mut().into_iter().flatten() {
        let named = node["type"].as_str().unwrap_or_default();
        let node_type = NodeType::named(named);
        if !node_type.is_some_and(NodeType::is_in_dsl) {
            notes.add(LACKED_TYPES, named);
        }
        let Some(node_type) = node_type else { continue };
        let in_dsl = [&["id", "type", "label"], node_type.copied()].concat();
        keep(node, &Vec::from_iter(node_type.kind().fields), &in_dsl, notes);
        let names = node.as_object().filter(|_| node_type.is_in_dsl()).into_iter().flat_map(|node| node.keys());
        names.filter(|name| !in_dsl.contains(&name.as_str())).for_each(|name| notes.add(LACKED_FIELDS, name));
    }
    flow
}

/// Leaves in a map only `fields` and `others`, and of those only the ones that say something.
fn keep(map: &mut Json, fields: &[&Field], others: &[&str], notes: &mut Notes) {
    let Some(map) = map.as_object_mut() else { return };
    map.retain(|name, value| {
        match fields.iter().find(|field| field.name == name).map(|field| field.control) {
            _ if value.is_null() => return false,
            None if !others.contains(&name.as_str()) => {
                notes.add(LEFT_OUT, name);
                return false;
            }
            Some(Control::Choice(_)) => return value != "",
            Some(Control::Group(inner)) => keep(value, &Vec::from_iter(inner), &[], notes),
            Some(Control::Rows(rows)) => {
                let inner = Vec::from_iter(rows.fields);
                let others = if name == "switchOptions" { &["subFlowId", "subFlowName"][..] } else { &[] };
                value.as_array_mut().into_iter().flatten().for_each(|row| keep(row, &inner, others, notes));
            }
            _ => {}
        }
        true
    });
    // The engine has defaults for some fields that the types demand.
    let demanded = fields.iter().filter(|field| field.presence == Presence::Required);
    for (name, default) in demanded.filter_map(|field| Some((field.name, field.default?))) {
        map.entry(name).or_insert(default.into());
    }
}

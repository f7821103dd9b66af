//! Slots from the schemas of exits.

use super::source::Source;
use crate::dialect::pydantic::{is_truthy, loaded_entries};
use crate::dialect::superdialog::engine::templates::python;
use crate::dialect::superdialog::playbook::model::{Slot, SlotType};
use crate::tree::At;

/// The properties of all the exits of a node, in order. A name may come more than once.
pub fn properties<'t>(source: &Source<'t>, node: usize) -> impl Iterator<Item = At<'t>> {
    source.edges[source.nodes[node].edges.clone()].iter().flat_map(|edge| loaded_entries(edge.properties()))
}

fn in_python(value: At<'_>) -> String {
    value.as_str().map_or_else(|| python::text(&python::value(&value.to_json())).unwrap_or_default(), Into::into)
}

pub fn slot(property: At<'_>) -> Slot {
    let members = property.get("enum").filter(|members| members.is_list());
    let values: Option<Vec<String>> = members.map(|members| members.items().map(in_python).collect());
    let among = || property.list("type").filter_map(At::as_str).find(|name| *name != "null");
    let kind = match property.text("type").or_else(among) {
        _ if values.is_some() => SlotType::Enum,
        Some("integer") => SlotType::Int,
        Some("number") => SlotType::Float,
        Some("boolean") => SlotType::Bool,
        Some("array") => SlotType::Array,
        Some("object") => SlotType::Object,
        _ => SlotType::Str,
    };
    let description = property.get("description").filter(|it| is_truthy(*it)).map(in_python).unwrap_or_default();
    Slot { kind, values, description, ..Slot::default() }
}

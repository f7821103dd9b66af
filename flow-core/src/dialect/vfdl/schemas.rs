//! The one list of tools that the engine gives the model, as its `build_tool_schemas` makes it.

use crate::check::names::quoted;
use crate::dialect::pydantic::{is_on, is_truthy};
use crate::syntax::last_of_each;
use crate::tools::{ToolSchema, Tools};
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};
use std::borrow::Cow;

/// A map's entries as a Python dictionary holds them: the last of a repeated name, in the place of the first.
pub fn dictionary<'t>(map: Option<At<'t>>) -> Vec<At<'t>> {
    last_of_each(map.into_iter().flat_map(At::entries).map(|entry| (entry.full_name(), entry))).0
}

/// The definition of each tool that counts: the first in the flow, whether or not its state offers it.
pub fn first_definitions<'t>(states: &[At<'t>]) -> FxHashMap<&'t str, At<'t>> {
    let definitions = states.iter().rev().flat_map(|state| state.map("tools"));
    definitions.map(|tool| (tool.name(), tool)).collect()
}

/// The state of a tool's definition.
pub fn home_of(definition: At<'_>) -> &str {
    definition.ancestors().nth(2).map_or("", At::name)
}

/// A tool that a state means the model to use.
struct Offer<'t> {
    name: Cow<'t, str>,
    is_the_gates: bool,
}

fn offers<'t>(state: At<'t>) -> impl Iterator<Item = Offer<'t>> {
    let texts = move |path| state.get_path(path).into_iter().flat_map(At::items).filter_map(At::as_str);
    let listed = texts(&["agent", "tools"]).map(|name| Offer { name: name.into(), is_the_gates: false });
    let answers = |variable| ["confirm", "reject"].map(|answer| format!("{answer}_{variable}"));
    let gated = texts(&["confirmation_gate", "variables"]).flat_map(answers);
    listed.chain(gated.map(|name| Offer { name: name.into(), is_the_gates: true }))
}

/// The names of the tools that a state means the model to use, without repeats.
pub fn offered_in(state: At<'_>) -> Vec<Cow<'_, str>> {
    let mut seen = FxHashSet::default();
    offers(state).map(|offer| offer.name).filter(|name| seen.insert(name.clone())).collect()
}

/// For a flow that loads. With `only`, the tools of that state, each as the model is given it.
pub fn build(root: At<'_>, only: Option<&str>) -> Tools {
    let states = dictionary(root.get("states"));
    let definitions = first_definitions(&states);
    let mut seen = FxHashSet::default();
    let offered = states.iter().copied().flat_map(offers).filter(|offer| seen.insert(offer.name.clone()));
    let schema = |Offer { name, is_the_gates }: Offer<'_>| match definitions.get(&*name) {
        _ if is_the_gates => stub(&name, "engine"),
        Some(definition) => defined(*definition),
        None => stub(&name, "tool"),
    };
    let mut schemas: Vec<ToolSchema> = offered.map(schema).collect();
    let states: Vec<At<'_>> = states.into_iter().filter(|state| only.is_none_or(|name| name == state.name())).collect();
    if only.is_some() {
        let mut by_name: FxHashMap<String, ToolSchema> = schemas.drain(..).map(|s| (s.name.clone(), s)).collect();
        schemas.extend(states.iter().copied().flat_map(offers).filter_map(|offer| by_name.remove(&*offer.name)));
    }
    let note = |later: At<'_>| {
        let first =
            *definitions.get(later.name()).filter(|first| seen.contains(later.name()) && differ(**first, later))?;
        let [tool, first, later] = [later.name(), home_of(first), home_of(later)].map(quoted);
        Some(format!("{tool} is defined differently in {first} and in {later}; the engine uses the one in {first}."))
    };
    let notes = states.iter().flat_map(|state| dictionary(state.get("tools"))).filter_map(note).collect();
    Tools { schemas, notes }
}

/// Whether two definitions would tell the model different things.
pub fn differ(one: At<'_>, other: At<'_>) -> bool {
    one.key() != other.key() && defined(one) != defined(other)
}

fn stub(name: &str, maker: &str) -> ToolSchema {
    let parameters = json!({ "type": "object", "properties": {}, "required": [] });
    ToolSchema { name: name.into(), description: format!("Flow {maker}: {name}."), parameters }
}

fn defined(tool: At<'_>) -> ToolSchema {
    let mut schema = stub(tool.name(), "tool");
    let parameters = dictionary(tool.get("parameters"));
    let description = tool.text("description").unwrap_or_default();
    if parameters.is_empty() || !description.is_empty() {
        schema.description = description.into();
    }
    let required = parameters.iter().filter(|parameter| is_on(**parameter, "required"));
    schema.parameters["required"] = required.map(|parameter| parameter.name()).collect();
    schema.parameters["properties"] = parameters.iter().map(|at| (at.name(), property(*at))).collect();
    schema
}

fn property(parameter: At<'_>) -> Json {
    let mut property = Map::from_iter([("type".into(), parameter.text("type").unwrap_or("string").into())]);
    let extras = ["description", "enum"].into_iter().filter_map(|name| parameter.get(name));
    property.extend(extras.filter(|extra| is_truthy(*extra)).map(|extra| (extra.name().into(), extra.to_json())));
    property.into()
}

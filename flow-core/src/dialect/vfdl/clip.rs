//! States on the clipboard, with their tools and variables.

use super::Vfdl;
use super::exits::texts;
use crate::clipboard::{Clipper, Copied, Fitting, Names, data};
use crate::edit::Address;
use crate::intent::Refusal;
use crate::references::Kind;
use crate::tree::At;
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

const OFFERED: &[&str] = &["agent", "tools"];

/// The definition that the engine takes for each name: the first in the whole flow.
fn definitions<'t>(states: impl Iterator<Item = At<'t>>) -> FxHashMap<&'t str, At<'t>> {
    let mut first = FxHashMap::default();
    for tool in states.flat_map(|state| state.map("tools")) {
        first.entry(tool.name()).or_insert(tool);
    }
    first
}

impl Clipper for Vfdl {
    fn excerpt(&self, copied: &Copied<'_>) -> Json {
        let (all, mut carried) = (definitions(copied.home.map("states")), definitions(copied.nodes.iter().copied()));
        let mut states = Map::new();
        for &state in &copied.nodes {
            let mut written = data(state);
            let has_room = state.get("tools").is_none_or(|tools| tools.is_map() || tools.is_null());
            for name in texts(state, OFFERED).filter(|_| has_room) {
                // A tool that it offers may be defined by a state that stays behind.
                if let Some(&tool) = all.get(name).filter(|tool| carried.insert(name, **tool).is_none()) {
                    written["tools"][name] = data(tool);
                }
            }
            states.insert(state.name().into(), written);
        }
        let variables = copied.home.map("variables").filter(|variable| copied.variables.contains(variable.name()));
        let variables: Json = variables.map(|variable| (variable.name(), data(variable))).collect();
        json!({ "id": "copied-states", "initial_state": copied.start, "variables": variables, "states": states })
    }

    fn fit(&self, fitting: &mut Fitting<'_>) -> Result<(), Refusal> {
        rename_clashing_tools(fitting)?;
        let (variables, known) = (fitting.members(&["variables"]), fitting.home.map("variables"));
        let variables = fitting.undeclared(variables, known, |variable| Some(variable.name()), "variables");
        fitting.bring(variables, &Address::new(fitting.flow.key, &["variables"]));
        fitting.bring(fitting.members(&["states"]), &Address::new(fitting.flow.key, &["states"]));
        Ok(())
    }
}

/// A tool keeps its name, which the app may know it by, unless another definition would hide its own.
fn rename_clashing_tools(fitting: &mut Fitting<'_>) -> Result<(), Refusal> {
    let arriving = definitions(fitting.change.at(fitting.clip.key)?.map("states"));
    let own = definitions(fitting.home.map("states"));
    let mut names = Names::new(own.keys().copied(), arriving.keys().copied());
    let mut new = Vec::new();
    for (name, tool) in arriving {
        let differs = own.get(name).is_some_and(|own| own.to_json() != tool.to_json());
        if let Some(unused) = differs.then(|| names.instead_of(name)).flatten() {
            fitting.renames.insert(Kind::Tool, name, &unused);
            new.push(unused);
        }
    }
    new.sort();
    fitting.flag("These tools got new names, as this flow has different ones under their old names", &new);
    Ok(())
}

//! Exits and tools as the functions that the default `toolcall` adapter gives the model.

use super::loaded::{Class, Exit, Loaded, Step, text};
use super::{Form, exit_ids, inferred};
use crate::check::names::listed;
use crate::dialect::pydantic::is_truthy;
use crate::tools::{ToolSchema, Tools};
use crate::tree::{At, Key};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value as Json, json};
use std::collections::hash_map::Entry;
use std::sync::Arc;

pub struct Builder<'f, 't> {
    flow: &'f Loaded<'t>,
    inferred: FxHashMap<Key, Arc<[CompactString]>>,
    made_up_ids: FxHashMap<Key, String>,
}

/// Those of one step, in the model's order; or else each name in the flow once.
pub fn build(flow: &Loaded<'_>, only: Option<usize>) -> Tools {
    let builder = Builder::new(flow);
    let mut tools = only.and_then(|index| flow.steps.get(index)).map_or_else(|| builder.all(), |step| builder.at(step));
    if !tools.schemas.is_empty() {
        tools.notes.push("SuperDialog adds a tool of its own, `__stay_on_node__`, for taking no exit.".into());
    }
    let templated = tools.schemas.iter().filter(|tool| tool.description.contains("{{"));
    let names = listed(templated.map(|tool| &*tool.name));
    if !names.is_empty() {
        tools.notes.push(format!("The variables in the descriptions of {names} are shown as they are written."));
    }
    tools
}

fn parameters(schema: Option<At<'_>>) -> Json {
    schema
        .filter(|schema| is_truthy(*schema))
        .map_or_else(|| json!({ "type": "object", "properties": {} }), At::to_json)
}

fn asking_for(names: &[CompactString]) -> Json {
    let property = |name: &CompactString| {
        let description = format!("Value of '{name}' extracted from caller's response");
        (name.to_string(), json!({ "type": "string", "description": description }))
    };
    json!({ "type": "object", "properties": names.iter().map(property).collect::<Map<_, _>>(), "required": names })
}

pub fn custom(tool: At<'_>) -> ToolSchema {
    let (name, description) = (text(tool.get("id")).into(), text(tool.get("description")).into());
    ToolSchema { name, description, parameters: parameters(tool.get("input_schema")) }
}

impl<'f, 't> Builder<'f, 't> {
    pub fn new(flow: &'f Loaded<'t>) -> Self {
        let inferred = inferred::variables(flow.at, flow.form, flow.view).into_iter();
        let made_up_ids = exit_ids::made_up(flow.at, flow.form, flow.view);
        Self { flow, inferred: inferred.map(|found| (found.edge, found.names)).collect(), made_up_ids }
    }

    pub fn exit(&self, step: &Step<'_>, exit: &Exit<'_>) -> ToolSchema {
        let name = self.made_up_ids.get(&exit.at.key()).map_or(exit.id, String::as_str).into();
        let description = match (text(exit.condition), self.flow.form) {
            ("", Form::ReactFlow) => "default",
            ("", Form::HandBuilt) => "always",
            ("", Form::Native) if step.class != Class::Anywhere => exit.id,
            (condition, _) => condition,
        };
        let inferred = self.inferred.get(&exit.at.key());
        let parameters = inferred.map_or_else(|| parameters(exit.schema), |names| asking_for(names));
        ToolSchema { name, description: description.into(), parameters }
    }

    fn at(&self, step: &Step<'t>) -> Tools {
        let flow = self.flow;
        if step.class == Class::Final {
            return Tools { schemas: Vec::new(), notes: vec!["The model is offered nothing at an ending.".into()] };
        }
        let mut schemas: Vec<ToolSchema> = step.exits.iter().map(|exit| self.exit(step, exit)).collect();
        if let Some(anywhere) = flow.steps.last().filter(|_| flow.offers_global_exits(step)) {
            let own: FxHashSet<&str> = step.exits.iter().map(|exit| exit.id).collect();
            let open = flow.global_exits().iter().filter(|exit| !own.contains(exit.id));
            schemas.extend(open.map(|exit| self.exit(anywhere, exit)));
        }
        let own: FxHashSet<&str> = flow.native_list(step.at, "tools").filter_map(|tool| tool.text("id")).collect();
        let shared = flow.native_list(flow.at, "tools").filter(|tool| !own.contains(text(tool.get("id"))));
        schemas.extend(flow.native_list(step.at, "tools").chain(shared).map(custom));
        let loops = step.exits.iter().filter(|exit| exit.edge.to == exit.edge.from).map(|exit| exit.id);
        let loops = Some(listed(loops)).filter(|names| !names.is_empty());
        let notes =
            loops.map(|names| format!("Once the caller has spoken here, the model is no longer offered {names}."));
        Tools { schemas, notes: notes.into_iter().collect() }
    }

    fn all(&self) -> Tools {
        let flow = self.flow;
        let steps = || flow.steps.iter().filter(|step| step.class != Class::Final);
        let exits = steps().flat_map(|step| step.exits.iter().map(move |exit| self.exit(step, exit)));
        let owners = steps().map(|step| step.at).chain([flow.at]);
        let (mut schemas, mut places, mut varied) = (Vec::new(), FxHashMap::default(), Vec::new());
        for tool in exits.chain(owners.flat_map(|owner| flow.native_list(owner, "tools")).map(custom)) {
            match places.entry(tool.name.clone()) {
                Entry::Vacant(place) => {
                    place.insert(schemas.len());
                    schemas.push(tool);
                }
                Entry::Occupied(place) if schemas[*place.get()] != tool => varied.push(tool.name),
                Entry::Occupied(_) => {}
            }
        }
        let names = listed(varied.iter().map(String::as_str));
        let note = format!("Only the first definition of {names} is shown; ask for one node's tools to see another.");
        Tools { schemas, notes: (!varied.is_empty()).then_some(note).into_iter().collect() }
    }
}

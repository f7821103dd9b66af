//! The faults that stop the engine from loading a flow.

use super::machine::exits;
use crate::check::names::quoted;
use crate::check::shared::common::{MISSING_FIELD, WRONG_TYPE};
use crate::check::{Diagnostic, Fix, Repair};
use crate::dialect::pydantic::{Loader, Wanted, is_truthy, loaded_entries};
use crate::dialect::vfdl::catalog;
use crate::dialect::vfdl::exits::Trigger;
use crate::edit::Address;
use crate::tree::At;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

pub fn load(root: At<'_>) -> Loader<'_> {
    let mut loader = Loader::default();
    loader.model(root, "flow", &[catalog::FLOW_MODEL]);
    for state in root.get("states").map(|states| loader.named(states)).unwrap_or_default() {
        let earlier = loader.faults.0.len();
        loader.model(state, "state", catalog::STATE_MODEL);
        advise(&mut loader.faults.0[earlier..], state);
        transitions(&mut loader, state);
        let parameters = state.map("tools").filter_map(|tool| tool.get("parameters"));
        parameters.filter(|at| is_json_schema(*at)).for_each(|at| json_schema(&mut loader, earlier, at));
    }
    loader
}

/// What the model lets through, but the engine then trips over.
fn transitions<'t>(loader: &mut Loader<'t>, state: At<'t>) {
    for (trigger, fields) in [(Trigger::Tool, catalog::TOOL_TRANSITION), (Trigger::Action, catalog::ACTION)] {
        for entry in exits(state, trigger) {
            if entry.is_map() {
                loader.model(entry, "exit", &[fields]);
                entry.get("target").filter(|target| is_truthy(*target)).into_iter().for_each(|at| loader.text(at));
            } else if entry.value().is_container() || entry.is_null() && trigger == Trigger::Tool {
                loader.wrong_type(entry, Wanted::Name("the name of a state"));
            } else if trigger == Trigger::Tool || is_truthy(entry) {
                loader.text(entry);
            }
        }
    }
    let rejection = exits(state, Trigger::Reject).into_iter();
    let others = rejection.filter(|entry| catalog::REJECTION.iter().all(|field| field.name != entry.name()));
    others.for_each(|entry| loader.text(entry));
}

/// Adds what only this format knows to the faults of loading `state`.
fn advise(faults: &mut [Diagnostic], state: At<'_>) {
    let events = state.get_path(&Trigger::Event.path()).map(At::key);
    let rejection = state.get_path(&Trigger::Reject.path()).map(At::key);
    for fault in faults {
        let Some(entry) = state.tree().get(fault.at) else { continue };
        if fault.code == MISSING_FIELD.code && fault.at == state.key() {
            // A map that seems to be missing may only be misspelt.
            let is_plain = state.entries().all(|own| is_state_field(own.name()));
            let add = |name, value| [Repair::Set { at: Address::new(state.key(), &[name]), value }];
            let fix = match fault.message.contains("`transitions`") {
                true => Fix::sure("Add `transitions: {}`", add("transitions", json!({}))),
                false => Fix::offered("Add an agent with an empty prompt", add("agent", json!({ "prompt": "" }))),
            };
            fault.fix(is_plain.then_some(fix));
        } else if entry.is_map() && entry.parent().map(At::key) == events {
            fault.message.push_str("; move it to `on_action`, which takes `target` and `set`");
            fault.fix(mend_event(state, entry));
        } else if let Some(name) = entry.as_str().filter(|_| Some(fault.at) == rejection) {
            let repair = Repair::set(entry, json!({ "target": name }));
            fault.fix(Fix::sure(format!("Make {} its `target`", quoted(name)), [repair]));
        }
    }
}

fn is_state_field(name: &str) -> bool {
    catalog::STATE_MODEL.iter().copied().flatten().any(|field| field.name == name)
}

/// For an event that is written as a map.
fn mend_event(state: At<'_>, event: At<'_>) -> Fix {
    match event.text("target").filter(|_| event.entries().nth(1).is_none()) {
        Some(name) => Fix::sure(format!("Write just {}", quoted(name)), [Repair::set(event, name)]),
        None => {
            let to = Address::new(state.key(), &Trigger::Action.path());
            let add = Repair::Append { to, name: Some(event.name().into()), value: event.to_json() };
            Fix::offered("Move it to `on_action`", [add, Repair::Remove(event.key())])
        }
    }
}

/// Whether a tool's `parameters` are written as model APIs take them, and not as the engine does.
pub fn is_json_schema(parameters: At<'_>) -> bool {
    let has_more = parameters.text("type") == Some("object") || parameters.get("required").is_some_and(At::is_list);
    has_more && parameters.get("properties").is_some_and(At::is_map)
}

/// One finding in place of one for each key of the schema. The faults of its state start at `earlier`.
fn json_schema<'t>(loader: &mut Loader<'t>, earlier: usize, parameters: At<'t>) {
    let within: FxHashSet<_> = parameters.descendants().map(At::key).collect();
    let of_state = loader.faults.0.split_off(earlier);
    loader.faults.0.extend(of_state.into_iter().filter(|fault| !within.contains(&fault.at)));
    let required: FxHashSet<&str> = parameters.list("required").filter_map(At::as_str).collect();
    let flat = |property: At<'t>| {
        let mut value = property.to_json();
        if let Some(fields) = value.as_object_mut().filter(|_| required.contains(property.name())) {
            fields.insert("required".into(), true.into());
        }
        (property.name(), value)
    };
    let flat: Json = loaded_entries(parameters.get("properties")).into_iter().map(flat).collect();
    let message =
        "`parameters` is written as JSON Schema, so the flow will not load; name each parameter right under it";
    let fix = Fix::offered("List the parameters directly", [Repair::set(parameters, flat)]);
    loader.faults.report(&WRONG_TYPE, parameters.key(), message).fix(fix);
}

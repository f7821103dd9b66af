//! Adding states and leading their exits, so that the file still loads.

use super::catalog::{END, FORM, GATE, OPTIONS, SCREEN};
use super::exits::Trigger;
use super::tools;
use crate::catalog::NodeKind;
use crate::dialect::manner::ordered_like;
use crate::edit::{Address, Edit, Transaction};
use crate::intent::Refusal;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Node};
use serde_json::{Value as Json, json};

pub fn add_state(change: &mut Transaction<'_>, flow: &Flow, kind: &NodeKind) -> Result<Key, Refusal> {
    let id = flow.unused_id(if *kind == END { "goodbye" } else { kind.id });
    let talking = |prompt: &str, stem: &str, definition: Json| {
        let tool = tools::unused_name(change, flow, stem);
        json!({ "agent": { "prompt": prompt, "tools": [tool] }, "tools": { tool: definition }, "transitions": {} })
    };
    let moving_on = |prompt| talking(prompt, "move_on", json!({ "description": "The user is ready to move on." }));
    let waiting = |prompt: &str| json!({ "agent": { "prompt": prompt, "tools": [] }, "transitions": {} });
    let showing = |ui: Json, mut state: Json| {
        state.as_object_mut().map(|state| state.shift_insert(0, "ui".into(), ui));
        state
    };
    let state = match kind {
        _ if *kind == END => waiting("Thank the user and say goodbye."),
        _ if *kind == FORM => {
            let fields = json!([{ "id": "answer", "type": "text", "label": "Your answer" }]);
            showing(json!({ "artifact_type": "form", "fields": fields }), waiting("Ask the user to fill in the form."))
        }
        _ if *kind == OPTIONS => {
            let options =
                json!([{ "id": "first", "label": "First option" }, { "id": "second", "label": "Second option" }]);
            showing(
                json!({ "artifact_type": "options", "options": options }),
                waiting("Ask the user to tap an option."),
            )
        }
        _ if *kind == SCREEN => showing(
            json!({ "artifact_type": "card", "prompt": "Your text here" }),
            moving_on("Explain what is on the screen."),
        ),
        _ if *kind == GATE => {
            let parameters = json!({ "answer": { "type": "string", "required": true } });
            let save = json!({ "description": "The user gives an answer.", "parameters": parameters });
            let mut state = talking("Ask for the answer, then read it back.", "save_answer", save);
            state["confirmation_gate"] = json!({ "variables": ["answer"], "on_confirm": id });
            state
        }
        _ => moving_on("Ask the user how you can help."),
    };
    let states = Address::new(flow.key, &["states"]);
    let state = ordered_like(state, change.at(flow.key)?.map("states"));
    change.append(&states, Some(&id), &state)
}

/// Gives an open port a target, in the spelling that its entry or else its neighbour has.
pub fn lead(
    change: &mut Transaction<'_>,
    from: &Node,
    trigger: Trigger,
    name: &str,
    to: &Node,
) -> Result<Key, Refusal> {
    let field = Address::new(from.key, &trigger.path());
    let entry = if matches!(trigger, Trigger::Confirm | Trigger::Reject) { field.clone() } else { field.join(&[name]) };
    let model = change.find(&entry).or_else(|| change.find(&field)?.last_child());
    let is_map = match trigger {
        Trigger::Reject => true,
        Trigger::Confirm => false,
        Trigger::Event => change.find(&entry).is_some_and(At::is_map),
        Trigger::Tool | Trigger::Action => model.is_some_and(At::is_map),
    };
    if is_map && change.find(&entry).is_some_and(At::is_map) {
        change.set(&entry.join(&["target"]), &json!(to.id))?;
        return change.find(&entry).map(At::key).ok_or_else(Refusal::gone);
    }
    change.set(&entry, &if is_map { json!({ "target": to.id }) } else { json!(to.id) })
}

/// The tool stays on offer, and whatever else a transition holds stays with it.
pub fn disconnect(change: &mut Transaction<'_>, flow: &Flow, edge: &Edge) -> Result<(), Refusal> {
    let entry = change.at(edge.key)?;
    let target = entry.get("target").filter(|_| entry.entries().nth(1).is_some()).map(At::key);
    match edge.handle.as_deref().and_then(Trigger::of) {
        Some((Trigger::Confirm, _)) => {
            let own = &flow.source_of(edge).ok_or_else(Refusal::gone)?.id;
            change.set(&edge.key.into(), &json!(own)).map(drop)
        }
        Some((Trigger::Tool | Trigger::Action | Trigger::Reject, _)) => change.remove(target.unwrap_or(edge.key)),
        Some((Trigger::Event, _)) | None => change.remove(edge.key),
    }
}

/// Removes a transition, and the map or list of its kind if that was made for it.
pub fn remove_transition(change: &mut Transaction<'_>, key: Key) -> Result<(), Refusal> {
    let is_spent = |holder: &At<'_>| {
        holder.name() != "transitions" && !holder.key().is_imported() && holder.children().nth(1).is_none()
    };
    change.remove(change.at(key)?.parent().filter(is_spent).map_or(key, At::key))
}

/// Whether this transaction made the entry.
pub fn is_new(change: &Transaction<'_>, entry: At<'_>) -> bool {
    let made = |edit: &Edit| matches!(edit, Edit::Insert { rows, .. } if rows.iter().any(|row| row.key == entry.key()));
    change.edits.iter().any(made)
}

/// A screen or a gate that has just got its first field gets the others that it cannot load without.
pub fn complete_new_parts(change: &mut Transaction<'_>, node: &Node) -> Result<(), Refusal> {
    let has = |part, field| change.find(&Address::new(node.key, &[part, field])).is_some();
    let artifact = [("fields", "form"), ("options", "options"), ("screen", "navigate"), ("position", "orb_layout")]
        .into_iter()
        .find_map(|(field, artifact)| has("ui", field).then_some(artifact));
    let needs = [
        ("ui", "artifact_type", json!(artifact.unwrap_or("card"))),
        ("confirmation_gate", "variables", json!([])),
        ("confirmation_gate", "on_confirm", json!(node.id)),
    ];
    for (part, field, value) in needs {
        let part = Address::new(node.key, &[part]);
        let is_begun = |at: At<'_>| at.entries().next().is_some_and(|first| is_new(change, first));
        if change.find(&part).is_some_and(|at| is_begun(at) && at.get(field).is_none()) {
            change.set(&part.join(&[field]), &value)?;
        }
    }
    // Nothing can release a gate without variables.
    let variables = Address::new(node.key, &["confirmation_gate", "variables"]);
    if change.find(&variables).is_some_and(|list| list.first_child().is_none() && is_new(change, list)) {
        change.append(&variables, None, &json!(node.saves.first().map_or("answer", |name| name)))?;
    }
    Ok(())
}

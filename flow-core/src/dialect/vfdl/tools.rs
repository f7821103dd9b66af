//! A tool is named in three places: its definition, `agent.tools` and its transition. These keep them together.

use super::edit::is_new;
use super::exits::{Trigger, texts};
use crate::dialect::manner::tool_name;
use crate::dialect::pydantic::is_truthy;
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use rustc_hash::FxHashSet;
use serde_json::json;

const OFFERED: &[&str] = &["agent", "tools"];

/// A name that no state uses, since the engine takes the first definition of a name for the whole flow.
pub fn unused_name(change: &Transaction<'_>, flow: &Flow, stem: &str) -> String {
    let states = flow.nodes().iter().filter_map(|node| change.at(node.key).ok());
    let defined = states.flat_map(|state| state.map("tools")).map(At::name);
    let used = flow.nodes().iter().flat_map(|node| &node.ports).filter_map(|port| Some(Trigger::of(&port.handle)?.1));
    let taken: FxHashSet<&str> = defined.chain(used).collect();
    crate::naming::unused_name(&tool_name(stem), |name| taken.contains(name))
}

/// Defines and offers a tool for going to `to`, and returns its name.
pub fn add(change: &mut Transaction<'_>, flow: &Flow, from: &Node, to: &str) -> Result<String, Refusal> {
    let name = unused_name(change, flow, &format!("go_to_{to}"));
    let definition = json!({ "description": format!("The user is ready for {}.", to.replace('_', " ")) });
    change.append(&Address::new(from.key, OFFERED), None, &json!(name))?;
    let state = change.at(from.key)?;
    match (state.get("tools"), state.get("agent").map(At::key)) {
        (None, Some(agent)) => change.insert(from.key, Some(agent), Some("tools"), &json!({ &name: definition }))?,
        _ => change.append(&Address::new(from.key, &["tools"]), Some(&name), &definition)?,
    };
    Ok(name)
}

/// Removes a tool that has lost its exit, unless it does more than lead somewhere or another state uses it.
pub fn retire(change: &mut Transaction<'_>, flow: &Flow, node: &Node, name: &str) -> Result<(), Refusal> {
    let definition = change.at(node.key)?.get_path(&["tools", name]);
    let does_more =
        definition.into_iter().flat_map(At::entries).any(|field| field.name() != "description" && is_truthy(field));
    let mut elsewhere = flow.nodes().iter().filter(|other| other.key != node.key).flat_map(|other| &other.ports);
    if does_more || elsewhere.any(|port| Trigger::of(&port.handle) == Some((Trigger::Tool, name))) {
        return Ok(());
    }
    definition.map(At::key).into_iter().try_for_each(|key| change.remove(key))?;
    withdraw(change, node, name)
}

/// Follows a definition that has just been removed or added. `node` is the state as it was.
pub fn keep_in_step(change: &mut Transaction<'_>, node: &Node) -> Result<(), Refusal> {
    for port in &node.ports {
        let (Some(definition), Some((_, old))) = (port.declared_by, Trigger::of(&port.handle)) else { continue };
        if change.at(definition).is_err() {
            withdraw(change, node, old)?;
        }
    }
    let state = change.at(node.key)?;
    let is_unlisted = |tool: &At<'_>| is_new(change, *tool) && texts(state, OFFERED).all(|name| name != tool.name());
    for name in state.map("tools").filter(is_unlisted).map(|tool| json!(tool.name())).collect::<Vec<_>>() {
        change.append(&Address::new(node.key, OFFERED), None, &name)?;
    }
    Ok(())
}

/// Removes the other uses of the tool `old`.
fn withdraw(change: &mut Transaction<'_>, node: &Node, old: &str) -> Result<(), Refusal> {
    let state = change.at(node.key)?;
    let offers = state.get_path(OFFERED).into_iter().flat_map(At::items).filter(|offer| offer.as_shown() == Some(old));
    let offers: Vec<Key> = offers.map(At::key).collect();
    let transition = state.get_path(&Trigger::Tool.path()).and_then(|transitions| transitions.get(old)).map(At::key);
    offers.into_iter().chain(transition).try_for_each(|key| change.remove(key))
}

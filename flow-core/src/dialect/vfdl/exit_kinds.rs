//! Choosing what makes the engine take an exit.

use super::exits::Trigger;
use super::{edit, tools};
use crate::catalog::{Cue, ExitKind};
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::naming::unused_name;
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Node, Port};
use serde_json::{Map, Value as Json, json};

const TOOL: ExitKind = ExitKind { id: "on_tool_call", label: "The agent calls a tool", named_after: Some(Cue::Tool) };
const EVENT: ExitKind = ExitKind { id: "on_ui_event", label: "The app sends an event", named_after: Some(Cue::Event) };
const ACTION: ExitKind =
    ExitKind { id: "on_action", label: "An event that sets variables", named_after: Some(Cue::Event) };
const PHRASE: ExitKind = ExitKind { id: "on_utterance", label: "A phrase is heard (not run)", named_after: None };
const SILENCE: ExitKind = ExitKind { id: "on_timeout", label: "The user is silent (not run)", named_after: None };

pub const ALL: &[ExitKind] = &[TOOL, EVENT, ACTION, PHRASE, SILENCE];

/// None for the exits of a gate, and for the last resort after silence.
pub fn of(root: At<'_>, edge: &Edge) -> Option<&'static ExitKind> {
    let entry = root.tree().get(edge.key)?;
    match edge.handle.as_deref().and_then(Trigger::of) {
        Some((trigger, _)) => ALL.iter().find(|kind| kind.id == trigger.path()[1]),
        None if entry.parent()?.is_list() => Some(&PHRASE),
        None => (entry.name() == SILENCE.id).then_some(&SILENCE),
    }
}

/// Tools stand in the order in which they are offered, and all else in the order of its map.
pub fn entry_of_port(state: At<'_>, port: &Port) -> Option<Key> {
    let (trigger, name) = Trigger::of(&port.handle)?;
    let offer = state
        .get("agent")
        .filter(|_| trigger == Trigger::Tool)
        .and_then(|agent| agent.list("tools").find(|offer| offer.as_shown() == Some(name)));
    offer.or_else(|| state.get_path(&trigger.path())?.get(name)).map(At::key)
}

pub fn add(
    change: &mut Transaction<'_>,
    flow: &Flow,
    from: &Node,
    to: &str,
    kind: &ExitKind,
    replacing: Option<&Edge>,
) -> Result<Key, Refusal> {
    let (event, carried) = match replacing {
        Some(edge) => take_out(change, flow, from, edge, kind)?,
        None => Default::default(),
    };
    let place = Address::new(from.key, &["transitions", kind.id]);
    let name = match *kind {
        PHRASE => return change.append(&place, None, &json!({ "pattern": "", "target": to })),
        SILENCE if change.find(&place).is_some_and(|it| it.get("target").is_some()) => {
            return Err(Refusal("This state already has an exit on silence".into()));
        }
        SILENCE => {
            if change.find(&place.join(&["seconds"])).is_none() {
                change.set(&place.join(&["seconds"]), &json!(10))?;
            }
            change.set(&place.join(&["target"]), &json!(to))?;
            return change.find(&place).map(At::key).ok_or_else(Refusal::gone);
        }
        TOOL => tools::add(change, flow, from, to)?,
        _ => unused_event(change.at(from.key)?, event),
    };
    let value = match carried.is_empty() {
        true => json!(to),
        false => Json::Object([("target".to_owned(), json!(to))].into_iter().chain(carried).collect()),
    };
    change.set(&place.join(&[&name]), &value)
}

/// Removes an exit. Returns the name of its event, and the fields that an exit of the new kind takes over.
fn take_out(
    change: &mut Transaction<'_>,
    flow: &Flow,
    from: &Node,
    edge: &Edge,
    kind: &ExitKind,
) -> Result<(Option<String>, Map<String, Json>), Refusal> {
    let trigger = edge.handle.as_deref().and_then(Trigger::of);
    let others = change.at(edge.key)?.entries().filter(|field| trigger.is_some() && field.name() != "target");
    let carried: Map<String, Json> = others.map(|field| (field.name().to_owned(), field.to_json())).collect();
    if let Some(name) = carried.keys().next().filter(|_| ![TOOL, ACTION].contains(kind)) {
        return Err(Refusal(format!("That kind of exit cannot hold `{name}`. Remove it first")));
    }
    edit::remove_transition(change, edge.key)?;
    match trigger {
        Some((Trigger::Tool, name)) => tools::retire(change, flow, from, name).map(|()| (None, carried)),
        other => Ok((other.map(|(_, name)| name.to_owned()), carried)),
    }
}

/// `wanted`, or else the event that the state's screen sends, unless an exit has that name.
fn unused_event(state: At<'_>, wanted: Option<String>) -> String {
    let is_taken =
        |name: &str| [EVENT, ACTION].iter().any(|kind| state.get_path(&["transitions", kind.id, name]).is_some());
    let sent = super::exits::event_of_screen(state).filter(|name| !is_taken(name));
    unused_name(wanted.as_deref().or(sent).unwrap_or("event"), is_taken)
}

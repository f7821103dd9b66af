//! The faults that stop the engine from loading or starting a flow, or break it on the way.

use super::exits::{Trigger, ends_the_flow};
use super::{END, catalog, placeholders, shape};
use crate::check::names::{quoted, repeats};
use crate::check::pydantic::{Loader, is_truthy, loaded_entries};
use crate::check::{Diagnostic, Diagnostics};
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Start};
use rustc_hash::FxHashSet;

pub fn load(root: At<'_>) -> Loader<'_> {
    let mut loader = Loader::default();
    loader.model(root, "flow", &[catalog::FLOW_MODEL]);
    for state in root.get("states").map(|states| loader.named(states)).unwrap_or_default() {
        let earlier = loader.faults.0.len();
        loader.model(state, "state", catalog::STATE_MODEL);
        advise_on_events(&mut loader.faults.0[earlier..], state);
        transitions(&mut loader, state);
    }
    loader
}

/// What the model lets through, but the engine then trips over.
fn transitions<'t>(loader: &mut Loader<'t>, state: At<'t>) {
    for (trigger, fields) in [(Trigger::Tool, catalog::TOOL_TRANSITION), (Trigger::Action, catalog::ACTION)] {
        for entry in loaded_entries(state.get_path(&trigger.path())) {
            if entry.is_map() {
                loader.model(entry, "exit", &[fields]);
                entry.get("target").filter(|target| is_truthy(*target)).into_iter().for_each(|at| loader.text(at));
            } else if entry.value().is_container() || entry.is_null() && trigger == Trigger::Tool {
                loader.wrong_type(entry, "the name of a state");
            } else if trigger == Trigger::Tool || is_truthy(entry) {
                loader.text(entry);
            }
        }
    }
    let rejection = loaded_entries(state.get_path(&Trigger::Reject.path()));
    let others =
        rejection.into_iter().filter(|entry| catalog::REJECTION.iter().all(|field| field.name != entry.name()));
    others.for_each(|entry| loader.text(entry));
}

/// `faults` are those of loading `state`.
fn advise_on_events(faults: &mut [Diagnostic], state: At<'_>) {
    let Some(events) = state.get_path(&Trigger::Event.path()) else { return };
    let maps: FxHashSet<Key> = events.entries().filter(|entry| entry.is_map()).map(At::key).collect();
    for fault in faults.iter_mut().filter(|fault| maps.contains(&fault.at)) {
        fault.message.push_str("; move it to `on_action`, which takes `target` and `set`");
    }
}

pub fn graph(root: At<'_>, flow: &Flow, found: &mut Diagnostics) {
    if !root.get("states").is_some_and(At::is_map) {
        return;
    }
    if let Start::Named(start) = &flow.start
        && let Some((key, name)) = found.unknown_node(root, flow, start)
    {
        let message = match start.id {
            Some(_) => format!("the flow starts at a state that does not exist: {name}"),
            None => "the flow has no state to start at".into(),
        };
        found.error("no-start", key, message);
    }
    for (name, state) in repeats(root.map("states").map(|state| (state.name(), state))) {
        let message = format!("an earlier state is also called {}, and this one replaces it", quoted(name));
        found.warning("duplicate-id", state.key(), message);
    }
    flow.edges().iter().filter(|edge| edge.to.is_none()).for_each(|edge| stray_edge(root, flow, edge, found));
    let is_own_name = |id: &str| ![END, "__error__"].contains(&id);
    for mention in shape::settings_mentions(root).filter(|mention| mention.id.as_deref().is_some_and(is_own_name)) {
        if let Some((key, name)) = found.unknown_node(root, flow, &mention) {
            found.warning("unknown-target", key, format!("this setting names a state that does not exist: {name}"));
        }
    }
    let declared = root.map("variables").map(At::name);
    let variables: FxHashSet<&str> =
        flow.nodes().iter().flat_map(|node| &node.saves).map(|name| &**name).chain(declared).collect();
    for state in flow.nodes().iter().filter_map(|node| root.tree().get(node.key)) {
        empty_targets(state, flow, found);
        for prompt in ["agent", "ui"].into_iter().filter_map(|holder| state.get_path(&[holder, "prompt"])) {
            if let Some(flaw) =
                prompt.as_str().and_then(|text| placeholders::first_flaw(text, |name| variables.contains(name)))
            {
                found.error("bad-template", prompt.key(), format!("entering this state fails: {}", flaw.explanation()));
            }
        }
    }
}

fn stray_edge(root: At<'_>, flow: &Flow, edge: &Edge, found: &mut Diagnostics) {
    let trigger = edge.handle.as_deref().and_then(Trigger::of).map(|(trigger, _)| trigger);
    if ends_the_flow(edge) {
        let effect = match trigger {
            None => return,
            Some(Trigger::Action) => "stays in this state",
            Some(_) => "will not start this flow",
        };
        let message = format!("the engine does not know `{END}` and {effect}; lead this exit to a state without exits");
        found.warning("end-target", edge.target.key(root), message);
    } else if let Some((key, name)) = found.unknown_node(root, flow, &edge.target) {
        let report = if trigger.is_some() { Diagnostics::error } else { Diagnostics::warning };
        report(found, "unknown-target", key, format!("this exit leads to a state that does not exist: {name}"));
    }
}

/// Elsewhere an empty target means staying; here the engine looks it up.
fn empty_targets(state: At<'_>, flow: &Flow, found: &mut Diagnostics) {
    let events = loaded_entries(state.get_path(&Trigger::Event.path()));
    let targets = events.into_iter().chain(state.get_path(&Trigger::Confirm.path()));
    for target in targets.filter(|target| target.as_str() == Some("") && flow.node_named("").is_none()) {
        found.error("unknown-target", target.key(), format!("{} must name a state", quoted(target.name())));
    }
}

//! A state as a card.

use super::catalog::{CONVERSATION, END, FORM, GATE, OPTIONS, SCREEN};
use super::exits::{Exits, Trigger, texts};
use super::placeholders;
use crate::tree::At;
use crate::view::{EdgeStyle, Identity, NodeFacts, Role};
use compact_str::CompactString;
use rustc_hash::FxHashSet;

pub fn facts(state: At<'_>) -> NodeFacts {
    let Exits { ports, edges } = Exits::of(state);
    let artifact = state.get("ui").and_then(|ui| ui.text("artifact_type"));
    let has_no_way_out = ports.is_empty() && edges.iter().all(|edge| edge.style == EdgeStyle::Inactive);
    let kind = match artifact {
        _ if state.get("confirmation_gate").is_some_and(At::is_map) => &GATE,
        Some("form") => &FORM,
        Some("options") => &OPTIONS,
        _ if has_no_way_out => &END,
        Some(_) => &SCREEN,
        None => &CONVERSATION,
    };
    let prompt = |holder| state.get(holder)?.text("prompt").filter(|text| !text.trim().is_empty());
    NodeFacts {
        id: state.name().into(),
        identity: Identity::Name,
        kind,
        title: state.name().into(),
        says: prompt("agent").or_else(|| prompt("ui")).map(placeholders::wording).unwrap_or_default(),
        saves: setters(state, artifact),
        role: if has_no_way_out { Role::End } else { Role::Step },
        position: None,
        ports,
        // Nothing marks an ending but its lack of exits, so it can be given one.
        takes_new_exits: true,
        edges,
    }
}

fn setters(state: At<'_>, artifact: Option<&str>) -> Vec<CompactString> {
    let offered: FxHashSet<&str> = texts(state, &["agent", "tools"]).collect();
    let tools = state.map("tools").filter(|tool| offered.contains(tool.name()));
    let parameters = tools.flat_map(|tool| tool.map("parameters")).map(At::name);
    let fields = state.get("ui").filter(|_| artifact == Some("form")).into_iter().flat_map(|ui| ui.list("fields"));
    let actions = state.get_path(&Trigger::Action.path()).into_iter().flat_map(At::entries);
    let names = parameters
        .chain(fields.filter_map(|field| field.text("id")))
        .chain((artifact == Some("options")).then_some("selected_id"))
        .chain(actions.flat_map(|action| action.map("set")).map(At::name));
    let mut seen = FxHashSet::default();
    names.filter(|name| seen.insert(*name)).map(Into::into).collect()
}

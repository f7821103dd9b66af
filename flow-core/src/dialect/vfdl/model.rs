//! The names that the engine reads, and what its prompts can call.

use super::exits::{Trigger, texts};
use super::{Vfdl, catalog};
use crate::dialect::{Briefings, Map, Model};
use crate::tree::At;
use crate::view::{Flow, View};
use rustc_hash::FxHashSet;
use std::borrow::Cow;

impl Model for Vfdl {
    fn maps<'t>(&self, root: At<'t>, _view: &View, visit: &mut dyn FnMut(Map<'_, 't>)) {
        visit(Map { entry: root, fields: &[catalog::FLOW_MODEL], other_names: &[] });
        root.map("states").for_each(|entry| visit(Map { entry, fields: catalog::STATE_MODEL, other_names: &[] }));
    }

    fn briefings<'t>(&self, root: At<'t>, _flow: &Flow) -> Briefings<'t> {
        let offered = |state| texts(state, &["agent", "tools"]);
        let exits =
            |state: At<'t>| state.get_path(&Trigger::Tool.path()).into_iter().flat_map(At::entries).map(At::name);
        let briefing = |state: At<'t>| {
            let named = offered(state).chain(exits(state)).chain(state.map("tools").map(At::name)).map(Cow::from);
            let gated = texts(state, &["confirmation_gate", "variables"]);
            let gates = gated.flat_map(|name| [format!("confirm_{name}"), format!("reject_{name}")]).map(Cow::from);
            Some((state.get_path(&["agent", "prompt"])?, named.chain(gates).collect()))
        };
        // Every tool is offered in every state, so one that only saves values works anywhere.
        let leading: FxHashSet<&str> = root.map("states").flat_map(exits).collect();
        Briefings {
            prompts: root.map("states").filter_map(briefing).collect(),
            everywhere: root.map("states").flat_map(offered).filter(|tool| !leading.contains(tool)).collect(),
        }
    }
}

//! What a model is told, to write a VFDL flow.

use super::catalog;
use crate::generate::{Brief, Mould};
use serde_json::Value as Json;

pub const BRIEF: Brief =
    Brief { guide: include_str!("guide.txt"), example: include_str!("example.json"), mould, complete };

fn mould() -> Mould {
    let state = "ui.artifact_type ui.prompt ui.fields.id ui.fields.type ui.fields.label ui.options.id ui.options.label \
                 agent.prompt tools.description tools.parameters.type tools.parameters.description \
                 tools.parameters.required transitions.on_tool_call.target transitions.on_ui_event";
    let state = Mould::of(catalog::STATE_MODEL.iter().copied().flatten(), state);
    let flow = "id description initial_state settings.base_system_prompt variables.type";
    Mould::of(catalog::FLOW_MODEL, flow).with("states", "The steps of the conversation.", state.keyed())
}

/// The agent is offered the tools that its state defines.
fn complete(flow: &mut Json) {
    let states = flow.get_mut("states").and_then(Json::as_object_mut).into_iter().flatten();
    for (_, state) in states {
        let defined = state["tools"].as_object().map(|tools| tools.keys().cloned().collect::<Json>());
        if let Some((agent, defined)) = state.get_mut("agent").and_then(Json::as_object_mut).zip(defined) {
            agent.entry("tools").or_insert(defined);
        }
    }
}

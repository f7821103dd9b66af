//! What a model is told, to write a SuperDialog flow.

use super::catalog;
use crate::generate::{Brief, Mould};
use serde_json::{Value as Json, json};

pub const BRIEF: Brief =
    Brief { guide: include_str!("guide.txt"), example: include_str!("example.json"), mould, complete };

fn mould() -> Mould {
    let node = "id name instruction static_text is_final actions.trigger actions.action_id \
                edges.id edges.condition edges.target_node_id edges.is_fallback \
                edges.input_schema.properties.type edges.input_schema.properties.description";
    let node = Mould::of(catalog::NODE.iter().chain([&catalog::NODE_EDGES]), node);
    let flow = "system_prompt agent_language initial_node \
                actions.id actions.name actions.method actions.url actions.body actions.store_response_as \
                global_edges.id global_edges.condition global_edges.target_node_id";
    let flow = Mould::of(catalog::FLOW.iter().chain([&catalog::GLOBAL_EDGES]), flow);
    flow.with("nodes", "The steps of the conversation.", node.list())
}

/// An exit that saves values needs all of them.
fn complete(flow: &mut Json) {
    fn items<'j>(of: &'j mut Json, name: &str) -> impl Iterator<Item = &'j mut Json> + use<'j> {
        of.get_mut(name).and_then(Json::as_array_mut).into_iter().flatten()
    }
    let edges = items(flow, "nodes").flat_map(|node| items(node, "edges"));
    for schema in edges.filter_map(|edge| edge.get_mut("input_schema")) {
        if let Some(saved) = schema["properties"].as_object().filter(|_| schema["type"].is_null()) {
            *schema = json!({ "type": "object", "properties": saved, "required": saved.keys().collect::<Vec<_>>() });
        }
    }
}

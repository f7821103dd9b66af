//! Telling Turing's files from those of other tools, which also have `nodes` and `edges`.

use super::catalog::NodeType;
use super::file::{DEFINITION, OWN_SETTINGS, bundle_of};
use crate::tree::At;

const FOREIGN_SETTINGS: &[&str] = &[
    "initialNodeId",
    "initialNode",
    "initial_node",
    "initial_node_id",
    "startNodeId",
    "systemPrompt",
    "system_prompt",
    "config",
    "globalConfig",
    "global_edges",
    "flows",
    "states",
];
const FOREIGN_NODE_FIELDS: &[&str] = &[
    "instruction",
    "instructions",
    "static_text",
    "staticResponse",
    "responseMode",
    "is_final",
    "isFinal",
    "prompt",
    "terminal",
    "edges",
];
const OWN_NODE_FIELDS: &[&str] =
    &["aiInstruction", "outputVariable", "conditionExpression", "switchOptions", "slotName", "subFlowId", "personaId"];

pub fn is_turing(root: At<'_>) -> bool {
    bundle_of(root).map_or_else(|| is_flow(root), |bundle| bundle.items().any(is_flow))
}

/// Only Turing's flows are written as code, so there a foreign key or type is a fault and not another format.
pub fn has_frame(root: At<'_>) -> bool {
    root.items().chain([root]).any(|flow| has_any(flow, &["nodes", "edges"]))
}

pub fn explain_relative(root: At<'_>) -> Option<String> {
    let is_empty_recipe = root.get("bundle").is_some() && root.get("version").is_some();
    is_empty_recipe.then(|| "this looks like a Turing recipe, but its `bundle` holds no flow".into())
}

fn is_flow(flow: At<'_>) -> bool {
    if has_any(flow, &["chatFlow", DEFINITION]) {
        return true;
    }
    let graph = flow.get("graph").filter(|graph| graph.is_map()).unwrap_or(flow);
    if has_any(flow, OWN_SETTINGS) {
        return has_any(flow, &["name", "graph", "nodes", "edges"]) && !has_any(flow, FOREIGN_SETTINGS)
            || graph.list("nodes").any(is_own_node);
    }
    if has_any(flow, FOREIGN_SETTINGS) {
        return false;
    }
    let nodes = || graph.list("nodes").filter(|node| node.is_map());
    if nodes().any(is_own_node) {
        return true;
    }
    let is_foreign = nodes().any(|node| has_field(node, FOREIGN_NODE_FIELDS))
        || graph.list("edges").any(|edge| has_any(edge, &["from_node", "to_node"]));
    let has_known_type = nodes().any(|node| node.text("type").and_then(NodeType::named).is_some());
    // With no node to go by, the frame has to do.
    let is_empty_frame = nodes().next().is_none()
        && graph.map("nodes").next().is_none()
        && [flow.get("name"), graph.get("nodes"), graph.get("edges")].iter().flatten().count() >= 2;
    !is_foreign && (has_known_type || is_empty_frame)
}

/// Types such as `start` and `switch` are anyone's; those of two words, such as `aiQuestion`, are Turing's.
fn is_own_node(node: At<'_>) -> bool {
    let is_own_type = |name: &str| NodeType::named(name).is_some() && name.contains(char::is_uppercase);
    node.text("type").is_some_and(is_own_type) || has_field(node, OWN_NODE_FIELDS)
}

fn has_field(node: At<'_>, names: &[&str]) -> bool {
    has_any(node, names) || node.get("data").is_some_and(|data| has_any(data, names))
}

fn has_any(map: At<'_>, names: &[&str]) -> bool {
    map.entries().any(|entry| names.contains(&entry.name()))
}

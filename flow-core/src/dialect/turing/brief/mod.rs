//! What a model is told, to write a Turing flow. It writes the authoring spec.

use super::catalog::{EDGE, IDENTITY, NodeType, settings};
use crate::generate::{Brief, Mould};
use serde_json::Value as Json;

pub const BRIEF: Brief =
    Brief { guide: include_str!("guide.txt"), example: include_str!("example.json"), mould, complete };

/// The types that need nothing to exist on a server, and a call to a tool that the description names.
const TYPES: [(&str, &str); 8] = [
    ("start", ""),
    ("aiQuestion", "aiInstruction outputVariable validationRule inlineOptions"),
    ("formCapture", "aiInstruction formFields.name formFields.label formFields.type formFields.options"),
    ("switch", "switchVariable switchOptions.id switchOptions.label"),
    ("condition", "conditionExpression"),
    ("writeSlot", "slotName slotValue"),
    ("functionCall", "toolSource functionName aiInstruction outputVariable"),
    ("end", ""),
];

fn mould() -> Mould {
    let node = |(name, picks): (&'static str, &str)| {
        let kind = NodeType::named(name)?.kind();
        let own = Mould::of(IDENTITY.iter().chain(kind.fields), &format!("id label {picks}"));
        Some(own.tagged("type", name, kind.help))
    };
    let node = Mould::Either(TYPES.into_iter().filter_map(node).collect());
    Mould::of(settings::usual(), "name description triggerDescription")
        .with("nodes", "The steps of the conversation, of which exactly one is a start.", node.list())
        .with("edges", "The ways from node to node.", Mould::of(EDGE, "source sourceHandle target").list())
}

/// People write a node's id first, although a model does best to choose its type first.
fn complete(flow: &mut Json) {
    let nodes = flow.get_mut("nodes").and_then(Json::as_array_mut).into_iter().flatten();
    for node in nodes.filter_map(Json::as_object_mut) {
        if let Some(id) = node.shift_remove("id") {
            node.shift_insert(0, "id".into(), id);
        }
    }
}

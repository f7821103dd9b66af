//! The slots that the transpiler declares for the author.

use super::parts::NodeParts;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::trim;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

/// `declared` without repeats, then the slots that questions and slot nodes fill. None at all if none is declared.
pub fn completed(declared: &[Json], nodes: &[NodeParts]) -> Vec<Json> {
    if declared.is_empty() {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let is_new = |slot: &&Json| slot["name"].as_str().is_none_or(|name| seen.insert(name.to_owned()));
    let mut slots: Vec<Json> = declared.iter().filter(is_new).cloned().collect();
    let undeclared = nodes.iter().filter_map(filled_by).filter(|name| seen.insert((*name).to_owned()));
    slots.extend(undeclared.map(|name| json!({ "name": name })));
    slots
}

/// `slots` without those at the end that `completed` would add again.
pub fn declared<'s>(slots: &'s [Json], nodes: &[NodeParts]) -> &'s [Json] {
    let is_bare = |slot: &Json| slot.as_object().is_some_and(|slot| slot.len() == 1 && slot.contains_key("name"));
    let last_written = slots.iter().rposition(|slot| !is_bare(slot)).unwrap_or(0);
    slots.get(..=last_written).filter(|written| completed(written, nodes) == slots).unwrap_or(slots)
}

fn filled_by(node: &NodeParts) -> Option<&str> {
    let field = match node.node_type? {
        NodeType::AiQuestion | NodeType::FormCapture => "outputVariable",
        NodeType::Slot | NodeType::WriteSlot => "slotName",
        _ => return None,
    };
    node.fields.get(field)?.as_str().filter(|name| !trim(name).is_empty())
}

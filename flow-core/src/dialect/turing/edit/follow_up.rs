//! Keeping the rest of a flow in step with a change to one node's fields.

use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{File, Form, filled, trim};
use crate::dialect::turing::graph::Step;
use crate::edit::{Address, Edit, Transaction};
use crate::intent::Refusal;
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use compact_str::CompactString;
use rustc_hash::FxHashMap;
use serde_json::json;

pub fn after_field_change(change: &mut Transaction<'_>, flow: &Flow, form: Form, node: &Node) -> Result<(), Refusal> {
    refresh_cached_names(change)?;
    match Step::of(change.at(node.key)?, form).node_type {
        Some(node_type) if node_type.kind() != node.kind => follow_type(change, form, node, node_type),
        Some(NodeType::Switch) => follow_options(change, flow, form, node),
        _ => Ok(()),
    }
}

/// `data.type` repeats the type, and a label that nobody chose names it.
fn follow_type(change: &mut Transaction<'_>, form: Form, node: &Node, new: NodeType) -> Result<(), Refusal> {
    let fields = Address::new(node.key, form.path_to_fields());
    let (repeated, label) = (fields.join(&["type"]), fields.join(&["label"]));
    if change.find(&repeated).is_some() {
        change.set(&repeated, &json!(new.kind().id))?;
    }
    let old_default = NodeType::named(node.kind.id).map(NodeType::default_label);
    if old_default.is_some() && change.find(&label).and_then(At::as_str) == old_default {
        change.set(&label, &json!(new.default_label()))?;
    }
    Ok(())
}

/// An edge stays with its option when the option's id changes, and goes when the option does.
fn follow_options(change: &mut Transaction<'_>, flow: &Flow, form: Form, node: &Node) -> Result<(), Refusal> {
    let mut uses: FxHashMap<CompactString, usize> = FxHashMap::default();
    for (id, _) in Step::of(change.at(node.key)?, form).options() {
        *uses.entry(id.into()).or_default() += 1;
    }
    for (index, port) in node.ports.iter().enumerate().filter(|(_, port)| !uses.contains_key(&port.handle)) {
        let Some(option) = port.declared_by else { continue };
        let renamed = match change.at(option).ok().map(|option| filled(option, "id").map(CompactString::from)) {
            None => None,
            // A list that is written anew moves its options up into one another's places.
            Some(Some(id)) if uses.get(&id) == Some(&1) => {
                Some(id).filter(|id| node.ports.iter().all(|port| port.handle != *id))
            }
            Some(_) => return Err(Refusal("Each option needs an id of its own, which its edge goes by".into())),
        };
        let exits = node.exits.iter().filter(|exit| exit.port == Some(index));
        for edge in exits.filter_map(|exit| flow.edges().get(exit.edge?)) {
            match &renamed {
                Some(id) => change.set(&Address::new(edge.key, &["sourceHandle"]), &json!(id)).map(drop)?,
                None => change.remove(edge.key)?,
            }
        }
    }
    Ok(())
}

/// A name kept beside a changed id would still name the old sub-flow or persona.
fn refresh_cached_names(change: &mut Transaction<'_>) -> Result<(), Refusal> {
    let set = change.edits.iter().filter_map(|edit| match edit {
        Edit::Set { key, .. } => change.at(*key).ok(),
        _ => None,
    });
    let stale: Vec<(Key, Option<String>)> = set.filter_map(cached_name).collect();
    for (cache, name) in stale {
        match name {
            Some(name) => change.set(&cache.into(), &json!(name)).map(drop)?,
            None => change.remove(cache)?,
        }
    }
    Ok(())
}

/// The entry that caches the name of what `reference` points at, and that name if the file has it.
fn cached_name(reference: At<'_>) -> Option<(Key, Option<String>)> {
    let flows = || File::of(reference.tree().root()).flows.into_iter();
    let (cache, candidates): (&str, Vec<At<'_>>) = match reference.name() {
        "subFlowId" => ("subFlowName", flows().map(|flow| flow.settings()).collect()),
        "personaId" => ("personaName", flows().flat_map(|flow| flow.entry.list("personas")).collect()),
        _ => return None,
    };
    let id = reference.as_str().map(trim);
    let target = candidates.into_iter().find(|target| id.is_some() && filled(*target, "id").map(trim) == id);
    let name = target.and_then(|target| filled(target, "name"));
    Some((reference.parent()?.get(cache)?.key(), name.map(Into::into)))
}

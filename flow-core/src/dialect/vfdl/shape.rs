//! The map of states as a graph.

use super::catalog::{self, CONVERSATION, END, FORM, GATE, OPTIONS, SCREEN};
use super::exits::{Trigger, confirmation_that_stays};
use super::{edit, exit_kinds, state, tools};
use crate::catalog::{ExitKind, Field, NodeKind};
use crate::dialect::pydantic::loaded_entries;
use crate::dialect::{Section, Shape, Subject};
use crate::edit::Transaction;
use crate::intent::Refusal;
use crate::references::Grammar;
use crate::tree::{At, Key};
use crate::view::{Edge, Exit, Flow, FlowFacts, Node, NodeFacts, Port, Positions, Reference, Start};

struct States;

/// The settings that name a state.
pub fn settings_mentions(root: At<'_>) -> impl Iterator<Item = Reference> {
    let settings = root.get("settings").into_iter();
    settings.flat_map(|settings| ["on_timeout", "on_error"].map(|name| Reference::field(settings, name)))
}

pub fn flow(root: At<'_>) -> FlowFacts {
    let states = loaded_entries(root.get("states"));
    let stays = states.iter().copied().filter_map(confirmation_that_stays).map(Reference::value);
    let id = root.get("id").and_then(At::as_shown).unwrap_or("");
    FlowFacts {
        key: root.key(),
        id: id.into(),
        name: if id.is_empty() { "main" } else { id }.into(),
        shape: &States,
        positions: Positions::BesideFile,
        start: Start::Named(Reference::field(root, "initial_state")),
        mentions: settings_mentions(root).chain(stays).collect(),
        nodes: states.into_iter().map(At::key).collect(),
        edges: Vec::new(),
    }
}

fn section(owner: Key, fields: &'static [Field]) -> Section {
    Section { title: None, owner: owner.into(), fields }
}

/// What decides whether an exit is taken: its tool or its gate, and its own fields if it is a map.
fn edge_sections(root: At<'_>, flow: &Flow, edge: &Edge) -> Option<Vec<Section>> {
    let entry = root.tree().get(edge.key)?;
    let holder = entry.parent()?;
    let own = |fields| entry.is_map().then(|| section(edge.key, fields));
    let sections = match edge.handle.as_deref().and_then(Trigger::of) {
        Some((Trigger::Tool, name)) => {
            let definition = root.tree().get(flow.source_of(edge)?.key)?.get_path(&["tools", name]);
            [
                definition.map(|tool| section(tool.key(), catalog::TOOL)),
                Some(section(edge.key, catalog::TOOL_TRANSITION)),
            ]
        }
        Some((Trigger::Event, _)) => [own(catalog::ACTION), None],
        Some((Trigger::Action, _)) => [Some(section(edge.key, catalog::ACTION)), None],
        Some((Trigger::Confirm, _)) => [Some(section(holder.key(), catalog::GATE_FIELDS)), None],
        Some((Trigger::Reject, _)) => [own(catalog::REJECTION), None],
        None if holder.is_list() => [own(catalog::UTTERANCE), None],
        None if entry.name() == "fallback" => [Some(section(holder.key(), catalog::TIMEOUT)), None],
        None => [own(catalog::TIMEOUT), None],
    };
    Some(sections.into_iter().flatten().collect())
}

impl Shape for States {
    fn label(&self) -> &'static str {
        "State machine"
    }

    fn palette(&self) -> &'static [&'static NodeKind] {
        static KINDS: &[&NodeKind] = &[&CONVERSATION, &GATE, &END, &FORM, &OPTIONS, &SCREEN];
        KINDS
    }

    fn grammar(&self) -> &'static Grammar {
        &super::references::GRAMMAR
    }

    fn node(&self, node: At<'_>) -> NodeFacts {
        state::facts(node)
    }

    fn sections(&self, root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section> {
        match subject {
            Subject::Flow => vec![section(flow.key, catalog::FLOW)],
            Subject::Node(node) => vec![section(node.key, node.kind.fields)],
            Subject::Edge(edge) => edge_sections(root, flow, edge).unwrap_or_default(),
        }
    }

    fn drawn_names(&self, subject: Subject<'_>) -> &'static [&'static str] {
        match subject {
            Subject::Flow => &["states"],
            _ => &[],
        }
    }

    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal> {
        edit::add_state(change, flow, kind)
    }

    fn connect(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        from: &Node,
        exit: Option<&Exit>,
        to: &Node,
    ) -> Result<Key, Refusal> {
        match exit.and_then(|exit| Trigger::of(&from.port(exit)?.handle)) {
            Some((trigger, name)) => edit::lead(change, from, trigger, name, to),
            None => {
                let name = tools::add(change, flow, from, &to.id)?;
                edit::lead(change, from, Trigger::Tool, &name, to)
            }
        }
    }

    fn disconnect(&self, change: &mut Transaction<'_>, flow: &Flow, edge: &Edge) -> Result<(), Refusal> {
        edit::disconnect(change, flow, edge)
    }

    fn entry_of_port(&self, node: At<'_>, port: &Port) -> Option<Key> {
        exit_kinds::entry_of_port(node, port)
    }

    fn exit_kinds(&self) -> &'static [ExitKind] {
        exit_kinds::ALL
    }

    fn exit_kind(&self, root: At<'_>, edge: &Edge) -> Option<&'static ExitKind> {
        exit_kinds::of(root, edge)
    }

    fn add_exit(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        from: &Node,
        to: &str,
        kind: &ExitKind,
        replacing: Option<&Edge>,
    ) -> Result<Key, Refusal> {
        exit_kinds::add(change, flow, from, to, kind, replacing)
    }

    fn after_field_change(&self, change: &mut Transaction<'_>, _flow: &Flow, node: &Node) -> Result<(), Refusal> {
        tools::keep_in_step(change, node)?;
        edit::complete_new_parts(change, node)
    }
}

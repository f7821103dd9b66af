//! A React Flow export: positioned nodes with `data`, and a list of edges.

use super::blank::{self, Speech};
use super::catalog::{self, FINAL, INSTRUCTION, ROUTER, SCRIPTED};
use super::facts::{self, Step, filled};
use super::spellings::{self, Spellings, write};
use crate::catalog::{Control, Field, NodeKind, Reading, field};
use crate::dialect::manner::ordered_like;
use crate::dialect::pydantic::{is_truthy, lax_bool};
use crate::dialect::{Section, Shape, Subject, positions};
use crate::edit::{Address, Transaction};
use crate::intent::{Refusal, may_connect};
use crate::references::{Grammar, Inferred};
use crate::tree::{At, Key};
use crate::view::{Edge, EdgeFacts, Exit, Flow, FlowFacts, Node, NodeFacts, Positions, Reference};
use serde_json::json;

/// How many siblings are asked where a field belongs. That is asked again after each keystroke.
const MOST_MODELS: usize = 50;

pub const EDGE_ENDS: &[Field] = &[
    Field { name: "target", ..catalog::TARGET },
    field("source", "Leaves", Control::NodeRef, "The node that this exit belongs to.").read(Reading::Free),
    catalog::EDGE_ID,
];

struct ReactFlow;

/// Whether SuperDialog's JSON loaders take the file for a React Flow export.
pub fn is_detected(flow: At<'_>) -> bool {
    marker(flow).is_some()
}

/// The entry that makes them do so.
pub fn marker(flow: At<'_>) -> Option<At<'_>> {
    let first_edge = || flow.list("edges").next().filter(|edge| edge.get("source").and(edge.get("target")).is_some());
    flow.get("initialNodeId").or_else(|| flow.get_path(&["config", "initialNodeId"])).or_else(first_edge)
}

pub fn flow(flow: At<'_>) -> FlowFacts {
    let edge = |edge| {
        let is_fallback = spellings::IS_FALLBACK.read(edge).and_then(lax_bool) == Some(true);
        EdgeFacts {
            source: Some(Reference::field(edge, "source")),
            ..facts::edge(edge, "target", spellings::CONDITION.read(edge), is_fallback)
        }
    };
    let place = spellings::START.place([flow]);
    let start = Reference::field(flow.get_path(place.within).unwrap_or(flow), place.name);
    FlowFacts {
        positions: Positions::InFile,
        edges: flow.list("edges").filter(|edge| edge.is_map()).map(edge).collect(),
        mentions: flow.list("global_edges").map(|edge| Reference::field(edge, "target_node_id")).collect(),
        ..facts::flow(flow, &ReactFlow, facts::or_first_node(start, flow))
    }
}

impl Shape for ReactFlow {
    fn label(&self) -> &'static str {
        "React Flow export"
    }

    fn palette(&self) -> &'static [&'static NodeKind] {
        static KINDS: &[&NodeKind] = &[&INSTRUCTION, &SCRIPTED, &ROUTER, &FINAL];
        KINDS
    }

    fn grammar(&self) -> &'static Grammar {
        &super::references::GRAMMAR
    }

    fn inferred_variables(&self, root: At<'_>, flow: &Flow) -> Vec<Inferred> {
        super::inferred::variables(root, super::Form::ReactFlow, flow)
    }

    fn node(&self, node: At<'_>) -> NodeFacts {
        let (instruction, static_text) = spellings::wording(node);
        let is_final = spellings::IS_FINAL.read(node).is_some_and(is_truthy);
        let step =
            Step { name: filled(spellings::NAME.read(node)), instruction, static_text, is_final, ..Step::default() };
        NodeFacts { position: positions::of(node), ..step.facts(node) }
    }

    fn sections(&self, root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section> {
        let (owner, spelt, list, fixed): (_, &[Spellings], _, &[Field]) = match subject {
            Subject::Flow => (flow.key, spellings::FLOW, "", &[]),
            Subject::Node(node) => (node.key, spellings::NODE, "nodes", &[spellings::RESPONSE_MODE, catalog::ID]),
            Subject::Edge(edge) => (edge.key, spellings::EDGE, "edges", EDGE_ENDS),
        };
        let siblings = root.tree().get(flow.key).map(|flow| flow.list(list)).unwrap_or_default();
        // The first place that is there wins once it is filled, and stays the same while its box is emptied.
        let own = |field: &Spellings| Some(field.present(root.tree().get(owner)?).next()?.0);
        let usual = |field: &Spellings| field.place(siblings.clone().take(MOST_MODELS));
        let places = spelt.iter().map(|field| std::slice::from_ref(own(field).unwrap_or_else(|| usual(field))));
        let runs = places.chain([fixed]).filter(|fields| !fields.is_empty());
        runs.map(|fields| Section { title: None, owner: owner.into(), fields }).collect()
    }

    fn drawn_names(&self, subject: Subject<'_>) -> &'static [&'static str] {
        match subject {
            Subject::Flow => &["nodes", "edges", "viewport"],
            _ => &[],
        }
    }

    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal> {
        let blank = blank::node(flow, kind);
        let others = change.at(flow.key)?.list("nodes");
        let mut node = json!({ "id": blank.id });
        if let Some(kind) =
            others.clone().filter_map(|node| node.text("type")).find(|kind| !["input", "output"].contains(kind))
        {
            node["type"] = kind.into();
        }
        node["position"] = json!({ "x": 0, "y": 0 });
        write(&mut node, spellings::NAME.place(others.clone()), blank.name);
        let wording = match blank.speech {
            Speech::Instruction(text) => Some((spellings::INSTRUCTION, text, "llm")),
            Speech::Script(text) => Some((spellings::STATIC_TEXT, text, "static")),
            Speech::Silent => None,
        };
        if let Some((field, text, mode)) = wording {
            write(&mut node, field.place(others.clone()), text);
            if others.clone().any(|other| spellings::RESPONSE_MODE.find(other).is_some()) {
                write(&mut node, &spellings::RESPONSE_MODE, mode);
            }
        }
        if blank.is_final {
            write(&mut node, spellings::IS_FINAL.place(others.clone()), true);
        }
        let node = ordered_like(node, others);
        change.append(&Address::new(flow.key, &["nodes"]), None, &node)
    }

    fn connect(
        &self,
        change: &mut Transaction<'_>,
        flow: &Flow,
        from: &Node,
        _exit: Option<&Exit>,
        to: &Node,
    ) -> Result<Key, Refusal> {
        may_connect(flow, from)?;
        let others = change.at(flow.key)?.list("edges");
        let id = blank::edge_id(change, flow, &from.id, &to.id);
        let mut edge = json!({ "id": id, "source": from.id, "target": to.id });
        write(&mut edge, spellings::CONDITION.place(others.clone()), blank::condition(to));
        let edge = ordered_like(edge, others);
        change.append(&Address::new(flow.key, &["edges"]), None, &edge)
    }

    /// Where only its edges mark the file as an export, `initialNodeId` takes over from the last of them.
    fn disconnect(&self, change: &mut Transaction<'_>, flow: &Flow, edge: &Edge) -> Result<(), Refusal> {
        let was_detected = is_detected(change.at(flow.key)?);
        change.remove(edge.key)?;
        if was_detected && !is_detected(change.at(flow.key)?) {
            let start = spellings::START.read(change.at(flow.key)?).map_or(json!(""), At::to_json);
            change.set(&Address::new(flow.key, &["initialNodeId"]), &start)?;
        }
        Ok(())
    }
}

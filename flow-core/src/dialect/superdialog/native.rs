//! SuperDialog's own form: edges inside their nodes, and global edges.

use super::blank::{self, Speech};
use super::catalog::{self, ANYWHERE, FINAL, INSTRUCTION, ROUTER, SCRIPTED};
use super::facts::{self, Step, filled};
use crate::catalog::NodeKind;
use crate::dialect::manner::ordered_like;
use crate::dialect::pydantic::is_on;
use crate::dialect::{Section, Shape, Subject};
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::references::{Grammar, Inferred};
use crate::tree::{At, Children, Key};
use crate::view::{EdgeFacts, Exit, Flow, FlowFacts, Identity, Node, NodeFacts, Reference, Role};
use compact_str::CompactString;
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

struct Native;

pub fn flow(flow: At<'_>) -> FlowFacts {
    let mut facts = facts::flow(flow, &Native, Reference::field(flow, "initial_node"));
    facts.nodes.extend(flow.get("global_edges").filter(|edges| edges.items().next().is_some()).map(At::key));
    facts
}

fn edges(list: Children<'_>) -> Vec<EdgeFacts> {
    let read = |edge| facts::edge(edge, "target_node_id", edge.get("condition"), is_on(edge, "is_fallback"));
    list.filter(|edge| edge.is_map()).map(read).collect()
}

fn saves(edges: Children<'_>) -> Vec<CompactString> {
    let mut seen = FxHashSet::default();
    let properties = edges.filter_map(|edge| edge.get("input_schema")).flat_map(|schema| schema.map("properties"));
    properties.map(At::name).filter(|name| seen.insert(*name)).map(Into::into).collect()
}

/// `edge` written like the flow's others.
fn like_other_edges(change: &Transaction<'_>, flow: &Flow, edge: Json) -> Json {
    ordered_like(edge, flow.edges().iter().filter_map(|edge| change.at(edge.key).ok()))
}

/// The card appears with its first exit, which leads nowhere yet.
fn add_anywhere(change: &mut Transaction<'_>, flow: &Flow) -> Result<Key, Refusal> {
    if flow.nodes().iter().any(|node| node.role == Role::Anywhere) {
        return Err(Refusal("This flow already has an Anywhere card; draw a new exit from it".into()));
    }
    let id = blank::edge_id(change, flow, "global", "help");
    let edge = json!({ "id": id, "condition": "The caller asks for a person", "target_node_id": null });
    let list = Address::new(flow.key, &["global_edges"]);
    change.append(&list, None, &like_other_edges(change, flow, edge))?;
    change.find(&list).map(At::key).ok_or_else(Refusal::gone)
}

impl Shape for Native {
    fn label(&self) -> &'static str {
        "Native flow"
    }

    fn palette(&self) -> &'static [&'static NodeKind] {
        static KINDS: &[&NodeKind] = &[&INSTRUCTION, &SCRIPTED, &ROUTER, &FINAL, &ANYWHERE];
        KINDS
    }

    fn grammar(&self) -> &'static Grammar {
        &super::references::GRAMMAR
    }

    fn inferred_variables(&self, root: At<'_>, flow: &Flow) -> Vec<Inferred> {
        super::inferred::variables(root, super::Form::Native, flow)
    }

    fn node(&self, node: At<'_>) -> NodeFacts {
        if node.name() == "global_edges" {
            return NodeFacts {
                identity: Identity::None,
                kind: &ANYWHERE,
                title: ANYWHERE.label.into(),
                role: Role::Anywhere,
                saves: saves(node.items()),
                takes_new_exits: true,
                edges: edges(node.items()),
                ..Step::default().facts(node)
            };
        }
        let step = Step {
            name: filled(node.get("name")),
            instruction: filled(node.get("instruction")),
            static_text: filled(node.get("static_text")),
            node_type: filled(node.get("node_type")),
            is_final: is_on(node, "is_final"),
            is_dead_end: node.list("edges").next().is_none(),
        };
        NodeFacts { saves: saves(node.list("edges")), edges: edges(node.list("edges")), ..step.facts(node) }
    }

    fn sections(&self, _root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section> {
        let (owner, fields) = match subject {
            Subject::Flow => (flow.key, catalog::FLOW),
            Subject::Node(node) if node.role == Role::Anywhere => return Vec::new(),
            Subject::Node(node) => (node.key, node.kind.fields),
            Subject::Edge(edge) => (edge.key, catalog::EDGE),
        };
        vec![Section { title: None, owner: owner.into(), fields }]
    }

    fn drawn_names(&self, subject: Subject<'_>) -> &'static [&'static str] {
        match subject {
            Subject::Flow => &["nodes", "global_edges"],
            Subject::Node(_) => &["edges"],
            Subject::Edge(_) => &[],
        }
    }

    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal> {
        if *kind == ANYWHERE {
            return add_anywhere(change, flow);
        }
        let blank = blank::node(flow, kind);
        let model = change.at(flow.key)?.list("nodes").next();
        let mut node = json!({ "id": blank.id, "name": blank.name });
        match blank.speech {
            Speech::Instruction(text) => node["instruction"] = text.into(),
            Speech::Script(text) => node["static_text"] = text.into(),
            Speech::Silent => node["node_type"] = ROUTER.id.into(),
        }
        if blank.is_final || model.is_some_and(|model| model.get("is_final").is_some()) {
            node["is_final"] = blank.is_final.into();
        }
        if !blank.is_final {
            node["edges"] = json!([]);
        }
        let node = ordered_like(node, change.at(flow.key)?.list("nodes"));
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
        let (source, list) = match from.role {
            Role::Anywhere => ("global", from.key.into()),
            _ => (&*from.id, Address::new(from.key, &["edges"])),
        };
        let id = blank::edge_id(change, flow, source, &to.id);
        let edge = json!({ "id": id, "condition": blank::condition(to), "target_node_id": to.id });
        change.append(&list, None, &like_other_edges(change, flow, edge))
    }
}

//! The form in SuperDialog's guide to building by hand: `prompt`, `terminal` and a list of edges.

use super::blank::{self, Speech};
use super::catalog::{self, FINAL, INSTRUCTION};
use super::facts::{self, Step, filled};
use crate::catalog::{Control, Field, NodeKind, field};
use crate::dialect::manner::ordered_like;
use crate::dialect::pydantic::is_on;
use crate::dialect::{Section, Shape, Subject};
use crate::edit::{Address, Transaction};
use crate::intent::Refusal;
use crate::references::{Grammar, Inferred};
use crate::tree::{At, Key};
use crate::view::{EdgeFacts, Exit, Flow, FlowFacts, Node, NodeFacts, Reference};
use serde_json::json;

pub const PROMPT: Field = Field { name: "prompt", ..catalog::BRIEF }.spelt(&["prompt", "instruction"]);
pub const TERMINAL: Field = Field { name: "terminal", ..catalog::IS_FINAL }.spelt(&["terminal", "is_final"]);

pub const FLOW: &[Field] = &[catalog::SYSTEM_PROMPT, catalog::INITIAL_NODE];
pub const NODE: &[Field] = &[catalog::NAME, PROMPT, catalog::ID, TERMINAL];
pub const EDGE: &[Field] = &[
    catalog::CONDITION,
    Field { name: "to_node", ..catalog::TARGET }.required(),
    field("from_node", "Leaves", Control::NodeRef, "The node that this exit belongs to.").required(),
    catalog::EDGE_ID.rare(),
];

struct HandBuilt;

pub fn flow(flow: At<'_>) -> FlowFacts {
    let edge = |edge| EdgeFacts {
        source: Some(Reference::field(edge, "from_node")),
        ..facts::edge(edge, "to_node", edge.get("condition"), is_on(edge, "is_fallback"))
    };
    FlowFacts {
        edges: flow.list("edges").filter(|edge| edge.is_map()).map(edge).collect(),
        ..facts::flow(flow, &HandBuilt, facts::or_first_node(Reference::field(flow, "initial_node"), flow))
    }
}

impl Shape for HandBuilt {
    fn label(&self) -> &'static str {
        "Hand-built flow"
    }

    fn palette(&self) -> &'static [&'static NodeKind] {
        static KINDS: &[&NodeKind] = &[&INSTRUCTION, &FINAL];
        KINDS
    }

    fn grammar(&self) -> &'static Grammar {
        &super::references::GRAMMAR
    }

    fn inferred_variables(&self, root: At<'_>, flow: &Flow) -> Vec<Inferred> {
        super::inferred::variables(root, super::Form::HandBuilt, flow)
    }

    fn node(&self, node: At<'_>) -> NodeFacts {
        let step = Step {
            name: filled(node.get("name")),
            instruction: filled(PROMPT.find(node)),
            static_text: filled(node.get("static_text")),
            node_type: filled(node.get("node_type")),
            is_final: TERMINAL.find(node).is_some_and(|flag| is_on(node, flag.name())),
            is_dead_end: false,
        };
        step.facts(node)
    }

    fn sections(&self, _root: At<'_>, flow: &Flow, subject: Subject<'_>) -> Vec<Section> {
        let (owner, fields) = match subject {
            Subject::Flow => (flow.key, FLOW),
            Subject::Node(node) => (node.key, NODE),
            Subject::Edge(edge) => (edge.key, EDGE),
        };
        vec![Section { title: None, owner: owner.into(), fields }]
    }

    fn drawn_names(&self, subject: Subject<'_>) -> &'static [&'static str] {
        match subject {
            Subject::Flow => &["nodes", "edges"],
            _ => &[],
        }
    }

    fn add_node(&self, change: &mut Transaction<'_>, flow: &Flow, kind: &'static NodeKind) -> Result<Key, Refusal> {
        let blank = blank::node(flow, kind);
        let node = match blank.speech {
            Speech::Instruction(prompt) => json!({ "id": blank.id, "prompt": prompt }),
            _ => json!({ "id": blank.id, "prompt": "Thank the caller and say goodbye.", "terminal": blank.is_final }),
        };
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
        crate::intent::may_connect(flow, from)?;
        let edge = json!({ "from_node": from.id, "to_node": to.id, "condition": blank::condition(to) });
        let edge = ordered_like(edge, change.at(flow.key)?.list("edges"));
        change.append(&Address::new(flow.key, &["edges"]), None, &edge)
    }
}

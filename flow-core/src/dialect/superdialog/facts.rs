//! What the three forms have in common on the canvas.

use super::catalog::{FINAL, INSTRUCTION, ROUTER, SCRIPTED};
use super::speech;
use crate::catalog::NodeKind;
use crate::dialect::Shape;
use crate::tree::At;
use crate::view::{EdgeFacts, EdgeStyle, FlowFacts, Identity, NodeFacts, Positions, Reference, Role, Start};
use compact_str::CompactString;

const LONGEST_LABEL: usize = 90;

/// The text of an entry, unless it is blank.
pub fn filled(entry: Option<At<'_>>) -> Option<&str> {
    entry?.as_shown().filter(|text| !text.trim().is_empty())
}

/// A node as the runtime gets it, whatever its form.
#[derive(Default)]
pub struct Step<'t> {
    pub name: Option<&'t str>,
    pub instruction: Option<&'t str>,
    pub static_text: Option<&'t str>,
    pub node_type: Option<&'t str>,
    pub is_final: bool,
    pub is_dead_end: bool,
}

impl Step<'_> {
    /// The class that the runtime gives it.
    fn kind(&self) -> &'static NodeKind {
        match (self.node_type, self.instruction, self.static_text) {
            _ if self.is_final => &FINAL,
            (Some("router"), ..) => &ROUTER,
            (Some("instruction"), ..) => &INSTRUCTION,
            (Some("static"), ..) | (_, None, Some(_)) => &SCRIPTED,
            (_, None, None) => &ROUTER,
            (None, Some(text), None) if !self.is_dead_end && speech::asks_for_silence(text) => &ROUTER,
            _ => &INSTRUCTION,
        }
    }

    pub fn facts(&self, node: At<'_>) -> NodeFacts {
        let id = node.get("id").and_then(At::as_shown).unwrap_or("");
        let kind = self.kind();
        let says = self.static_text.map(speech::of_script).or_else(|| self.instruction.map(speech::of_instruction));
        NodeFacts {
            id: id.into(),
            identity: Identity::Field("id"),
            kind,
            title: self.name.unwrap_or(if id.is_empty() { kind.label } else { id }).into(),
            says: says.unwrap_or_default(),
            saves: Vec::new(),
            role: if self.is_final { Role::End } else { Role::Step },
            position: None,
            ports: Vec::new(),
            takes_new_exits: !self.is_final && node.is_map(),
            edges: Vec::new(),
        }
    }
}

pub fn edge(edge: At<'_>, target: &'static str, condition: Option<At<'_>>, is_fallback: bool) -> EdgeFacts {
    let text = filled(condition).or_else(|| filled(edge.get("id"))).unwrap_or("Always");
    let mut characters = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let mut label: CompactString = characters.by_ref().take(LONGEST_LABEL).collect();
    label.extend(characters.next().map(|_| '…'));
    let style = if is_fallback { EdgeStyle::Fallback } else { EdgeStyle::Normal };
    EdgeFacts { key: edge.key(), source: None, target: Reference::field(edge, target), handle: None, label, style }
}

pub fn flow(flow: At<'_>, shape: &'static dyn Shape, start: Reference) -> FlowFacts {
    let name = Some(flow.name()).filter(|name| !name.is_empty()).or_else(|| filled(flow.get("name")));
    FlowFacts {
        key: flow.key(),
        id: flow.name().into(),
        name: name.unwrap_or("main").into(),
        shape,
        positions: Positions::BesideFile,
        start: Start::Named(start),
        nodes: flow.list("nodes").map(At::key).collect(),
        edges: Vec::new(),
        mentions: Vec::new(),
    }
}

/// `start`, naming the first node while the file names none.
pub fn or_first_node(mut start: Reference, flow: At<'_>) -> Reference {
    start.id = start.id.or_else(|| Reference::field(flow.list("nodes").next()?, "id").id);
    start
}

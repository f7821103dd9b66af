//! The ids and wording of new nodes and edges, in every form.

use super::catalog::{FINAL, ROUTER, SCRIPTED};
use crate::catalog::NodeKind;
use crate::edit::Transaction;
use crate::naming::unused_name;
use crate::view::{Flow, Node};
use rustc_hash::FxHashSet;

pub enum Speech {
    Instruction(&'static str),
    Script(&'static str),
    Silent,
}

pub struct BlankNode {
    pub id: String,
    pub name: &'static str,
    pub speech: Speech,
    pub is_final: bool,
}

pub fn node(flow: &Flow, kind: &NodeKind) -> BlankNode {
    let (stem, name, speech) = match kind {
        _ if *kind == SCRIPTED => ("line", "New line", Speech::Script("One moment, please.")),
        _ if *kind == ROUTER => ("router", "New router", Speech::Silent),
        _ if *kind == FINAL => ("goodbye", "Goodbye", Speech::Script("Thank you for calling. Goodbye.")),
        _ => ("step", "New step", Speech::Instruction("Ask the caller how you can help.")),
    };
    BlankNode { id: flow.unused_id(stem), name, speech, is_final: *kind == FINAL }
}

/// An id that no edge of the flow has, so that it hides no global edge either.
pub fn edge_id(change: &Transaction<'_>, flow: &Flow, from: &str, to: &str) -> String {
    let taken: FxHashSet<&str> = flow.edges().iter().filter_map(|edge| change.at(edge.key).ok()?.text("id")).collect();
    unused_name(&super::exit_ids::between(from, to), |id| taken.contains(id))
}

pub fn condition(to: &Node) -> String {
    format!("Ready for {}", to.title)
}

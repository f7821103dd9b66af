use super::Clip;
use crate::document::Document;
use crate::geometry::Point;
use crate::references::{Kind, Mention, mentions};
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use rustc_hash::FxHashSet;

/// Some nodes of a flow, and the edges among them that are written outside them. All are in the file's order.
pub struct Copied<'d> {
    /// The flow's own entry.
    pub home: At<'d>,
    pub nodes: Vec<At<'d>>,
    pub edges: Vec<At<'d>>,
    /// The id of the node at which the flow starts, if that is among them.
    pub start: &'d str,
    /// Those that they set or read.
    pub variables: FxHashSet<String>,
}

impl<'d> Copied<'d> {
    pub(crate) fn of(home: At<'d>, flow: &'d Flow, chosen: &FxHashSet<Key>) -> Self {
        let is_chosen = |node: Option<&Node>| node.is_some_and(|node| chosen.contains(&node.key));
        let nodes = flow.nodes().iter().filter(|node| chosen.contains(&node.key));
        let edges = (flow.edges().iter())
            .filter(|edge| edge.source.is_some() && is_chosen(flow.source_of(edge)) && is_chosen(flow.target_of(edge)));
        let is_own = |one: &Mention| one.kind == Kind::Variable && one.node.is_some_and(|node| chosen.contains(&node));
        let variables = mentions(home.tree().root(), &[flow]).into_iter().filter(is_own);
        Self {
            home,
            variables: variables.map(|one| one.name.into()).collect(),
            nodes: nodes.filter_map(|node| home.tree().get(node.key)).collect(),
            edges: edges.filter_map(|edge| home.tree().get(edge.key)).collect(),
            start: flow.start_node().filter(|start| chosen.contains(&start.key)).map_or("", |start| &start.id),
        }
    }

    /// The texts of the entries with that name.
    pub(crate) fn texts_of(&self, name: &str) -> FxHashSet<&'d str> {
        let entries = self.nodes.iter().chain(&self.edges).flat_map(|entry| entry.descendants());
        entries.filter(|entry| entry.name() == name).filter_map(At::as_shown).map(str::trim).collect()
    }
}

/// The text for the clipboard. `corners` has the place at which each node of the flow is shown.
pub fn copy(document: &Document, flow: &Flow, nodes: &[Key], corners: &[Point]) -> Option<String> {
    let chosen: FxHashSet<Key> = nodes.iter().copied().collect();
    let copied = Copied::of(document.get(flow.key)?, flow, &chosen);
    copied.nodes.first()?;
    let shown = flow.nodes().iter().zip(corners).filter(|(node, _)| chosen.contains(&node.key));
    let exits = shown.clone().flat_map(|(node, _)| flow.edges_from(node));
    let outward = exits.filter(|edge| flow.target_of(edge).is_none_or(|target| !chosen.contains(&target.key)));
    let clip = Clip {
        turnwise_nodes: document.dialect().id().into(),
        shape: flow.shape.label().into(),
        corners: shown.map(|(_, corner)| *corner).collect(),
        left_behind: outward.filter_map(|edge| edge.target.id.as_deref()).map(Into::into).collect(),
        flow: document.dialect().clipper().excerpt(&copied),
    };
    serde_json::to_string(&clip).ok()
}

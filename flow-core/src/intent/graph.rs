//! Changes to the graph, as far as they are the same in every format.

use super::Refusal;
use crate::catalog::NodeKind;
use crate::dialect::positions;
use crate::edit::{Address, Transaction};
use crate::geometry::Point;
use crate::tree::Key;
use crate::view::{Flow, Node, Positions, Role, Start};
use rustc_hash::FxHashSet;
use serde_json::json;

fn node(flow: &Flow, key: Key) -> Result<&Node, Refusal> {
    flow.node(key).ok_or_else(Refusal::gone)
}

pub(super) fn add_node(
    change: &mut Transaction<'_>,
    flow: &Flow,
    kind: &'static NodeKind,
    at: Point,
    pin: &[(Key, Point)],
) -> Result<Key, Refusal> {
    let key = flow.shape.add_node(change, flow, kind)?;
    start_if_unset(change, flow, key)?;
    place_all(change, flow, pin)?;
    place(change, flow, key, at)?;
    Ok(key)
}

/// A flow that is still empty starts at the first node that it gets.
pub(crate) fn start_if_unset(change: &mut Transaction<'_>, flow: &Flow, node: Key) -> Result<(), Refusal> {
    let is_empty = flow.nodes().iter().all(|node| node.role == Role::Anywhere);
    let first = flow.shape.node(change.at(node)?);
    if let Start::Named(start) = &flow.start
        && is_empty
        && start.id.is_none()
        && first.role.has_input()
    {
        change.set(&start.address(), &json!(first.id))?;
    }
    Ok(())
}

pub(crate) fn place_all(change: &mut Transaction<'_>, flow: &Flow, corners: &[(Key, Point)]) -> Result<(), Refusal> {
    // A position for the flow itself is what makes it `is_arranged`.
    change.place(flow.key, Some(Point::default()))?;
    corners.iter().try_for_each(|&(key, corner)| place(change, flow, key, corner))
}

fn place(change: &mut Transaction<'_>, flow: &Flow, node: Key, corner: Point) -> Result<(), Refusal> {
    if !corner.is_drawable() {
        return Err(Refusal("That is too far from the rest of the flow".into()));
    }
    let corner = corner.rounded();
    if flow.positions == Positions::BesideFile || !change.at(node)?.is_map() {
        return change.place(node, Some(corner));
    }
    let (position, written) = (Address::new(node, &[positions::FIELD]), positions::written(corner));
    match written.as_object().filter(|_| change.find(&position).is_some_and(|position| position.is_map())) {
        Some(axes) => {
            axes.iter().try_for_each(|(axis, value)| change.set(&position.join(&[axis.as_str()]), value).map(drop))?
        }
        None => change.set(&position, &written).map(drop)?,
    }
    Ok(())
}

/// Asked while an edge is being drawn, and again when it is dropped.
pub fn may_connect(flow: &Flow, to: &Node) -> Result<(), Refusal> {
    if !to.role.has_input() {
        return Err(Refusal(format!("Nothing can lead into “{}”", to.title)));
    }
    require_own_id(flow, to)
}

/// An edge can name a node only by an id that leads to no other.
pub(crate) fn require_own_id(flow: &Flow, node: &Node) -> Result<(), Refusal> {
    if node.id.is_empty() || flow.node_named(&node.id).is_none_or(|named| named.key != node.key) {
        return Err(Refusal(format!("Give “{}” an id of its own first", node.title)));
    }
    Ok(())
}

pub(super) fn connect(
    change: &mut Transaction<'_>,
    flow: &Flow,
    from: Key,
    row: usize,
    to: Key,
) -> Result<Option<Key>, Refusal> {
    let (from, to) = (node(flow, from)?, node(flow, to)?);
    may_connect(flow, to)?;
    let exit = from.exits.get(row);
    match exit.and_then(|exit| flow.edges().get(exit.edge?)) {
        Some(edge) => change.set(&edge.target.address(), &json!(to.id)).map(|_| None),
        None if exit.is_some() || from.takes_new_exits => flow.shape.connect(change, flow, from, exit, to).map(Some),
        None => Err(Refusal(format!("“{}” takes no more exits", from.title))),
    }
}

pub(crate) fn delete(change: &mut Transaction<'_>, flow: &Flow, keys: &[Key]) -> Result<(), Refusal> {
    let doomed: FxHashSet<Key> = keys.iter().copied().collect();
    let is_doomed = |node: Option<&Node>| node.is_some_and(|node| doomed.contains(&node.key));
    for edge in flow.edges() {
        let goes_with_its_node = edge.source.is_none() && is_doomed(flow.source_of(edge));
        let goes = doomed.contains(&edge.key) || is_doomed(flow.source_of(edge)) || is_doomed(flow.target_of(edge));
        if goes && !goes_with_its_node && change.at(edge.key).is_ok() {
            flow.shape.disconnect(change, flow, edge)?;
        }
    }
    for &key in keys.iter().filter(|key| flow.node(**key).is_some()) {
        change.remove(key)?;
        change.place(key, None)?;
    }
    Ok(())
}

pub(super) fn make_start(change: &mut Transaction<'_>, flow: &Flow, key: Key) -> Result<(), Refusal> {
    let node = node(flow, key)?;
    may_connect(flow, node)?;
    match &flow.start {
        Start::Named(reference) => change.set(&reference.address(), &json!(node.id)).map(drop),
        Start::Implied(_) => Err(Refusal("This flow has no setting for where it starts".into())),
    }
}

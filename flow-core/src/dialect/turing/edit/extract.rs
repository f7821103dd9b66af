//! Moving nodes into a sub-flow, so that the conversation runs as it did.

use super::{list_in, random_id};
use crate::check::names::listed;
use crate::clipboard::Copied;
use crate::dialect::turing::clip::needed_slots;
use crate::dialect::turing::file::{ChatFlow, Form, given};
use crate::dialect::turing::flows::node;
use crate::edit::{Address, Transaction};
use crate::flows::Extraction;
use crate::geometry::{Point, Rect};
use crate::intent::{Refusal, graph};
use crate::naming::unused_name;
use crate::tree::{At, Key, Subtree};
use crate::view::{Edge, Flow, Node, Role, card};
use rustc_hash::FxHashSet;
use serde_json::{Value as Json, json};

/// From one card to the next.
const STEP: Point = Point::new(card::WIDTH + 100.0, 0.0);
/// A sub-flow takes answers by its own settings, not by its caller's.
const INHERITED: [&str; 2] = ["guardrailMethod", "captureMode"];

/// How the conversation gets into and out of some nodes.
struct Border<'f> {
    first: &'f Node,
    /// Where it goes on, if anywhere.
    next: Option<&'f Node>,
    has_end: bool,
    entering: Vec<&'f Edge>,
    /// Those that lead to a node, in the file's order, each with whether it leaves.
    from_inside: Vec<(&'f Edge, bool)>,
}

fn distinct<'f>(nodes: impl Iterator<Item = &'f Node>) -> Vec<&'f Node> {
    let mut seen = FxHashSet::default();
    nodes.filter(|node| seen.insert(node.key)).collect()
}

impl<'f> Border<'f> {
    fn of(flow: &'f Flow, chosen: &FxHashSet<Key>) -> Result<Self, Refusal> {
        let refuse =
            |why: &str, nodes: &[&Node]| Err(Refusal(format!("{why}: {}", listed(nodes.iter().map(|n| &*n.id)))));
        let is_inside = |node: Option<&Node>| node.is_some_and(|node| chosen.contains(&node.key));
        let inside = || flow.nodes().iter().filter(|node| chosen.contains(&node.key));
        if inside().any(|node| node.role == Role::Entry) {
            return Err(Refusal("The start stays in this flow. Select the nodes without it".into()));
        }
        let (own, others): (Vec<&Edge>, Vec<&Edge>) = flow.edges().iter().partition(|e| is_inside(flow.source_of(e)));
        if own.iter().any(|edge| edge.to.is_none()) {
            return Err(Refusal("An edge from these nodes leads to no node. Connect or delete it first".into()));
        }
        let entering: Vec<&Edge> = others.into_iter().filter(|edge| is_inside(flow.target_of(edge))).collect();
        let from_inside: Vec<_> = own.into_iter().map(|edge| (edge, !is_inside(flow.target_of(edge)))).collect();
        let targets = |leaves| from_inside.iter().filter(move |e| e.1 == leaves).filter_map(|e| flow.target_of(e.0));

        let mut ways_in = distinct(entering.iter().filter_map(|edge| flow.target_of(edge)));
        if ways_in.is_empty() {
            let followers: FxHashSet<Key> = targets(false).map(|node| node.key).collect();
            ways_in = inside().filter(|node| !followers.contains(&node.key)).collect();
        }
        if ways_in.len() > 1 {
            return refuse("A sub-flow has one way in, but this selection begins at several nodes", &ways_in);
        }
        let first =
            ways_in.pop().or(inside().next()).ok_or_else(|| Refusal("Select the nodes to extract first".into()))?;

        let mut ways_out = distinct(targets(true));
        let (next, end) = (ways_out.first().copied(), inside().find(|node| node.role == Role::End));
        // An end in a sub-flow only goes back to the caller, which has to end too.
        ways_out.extend(end.filter(|_| next.is_some_and(|next| next.role != Role::End)));
        if ways_out.len() > 1 {
            return refuse("A sub-flow has one way out, but this selection leads to several nodes", &ways_out);
        }
        Ok(Self { first, next, has_end: end.is_some(), entering, from_inside })
    }
}

/// A flow that nodes and edges are being added to.
struct Site {
    form: Form,
    nodes: Address,
    edges: Address,
    corners: Vec<(Key, Point)>,
}

impl Site {
    fn of(flow: ChatFlow<'_>) -> Result<Self, Refusal> {
        Ok(Self {
            form: flow.form,
            nodes: list_in(flow, "nodes")?,
            edges: list_in(flow, "edges")?,
            corners: Vec::new(),
        })
    }

    fn add_node(&mut self, change: &mut Transaction<'_>, flat: Json, corner: Point) -> Result<Key, Refusal> {
        let key = change.append(&self.nodes, None, &node(self.form, flat))?;
        self.corners.push((key, corner));
        Ok(key)
    }

    fn add_edge(&self, change: &mut Transaction<'_>, source: &str, target: &str) -> Result<Key, Refusal> {
        let mut edge = json!({ "id": random_id(change, "edge"), "source": source, "target": target });
        if self.form == Form::Spec {
            edge.as_object_mut().map(|edge| edge.shift_remove("id"));
        }
        change.append(&self.edges, None, &edge)
    }
}

pub fn extract(change: &mut Transaction<'_>, flow: &Flow, what: &Extraction, into: Key) -> Result<Key, Refusal> {
    let chosen: FxHashSet<Key> = what.nodes.iter().copied().collect();
    let border = Border::of(flow, &chosen)?;
    let shown = flow.nodes().iter().zip(what.corners.iter().copied());
    let (moved, kept): (Vec<(&Node, Point)>, Vec<_>) = shown.partition(|(node, _)| chosen.contains(&node.key));
    let place = moved.iter().find(|(node, _)| node.key == border.first.key).ok_or_else(Refusal::gone)?.1;
    inherit(change, flow, &chosen, into)?;
    fill(change, flow, &border, &moved, into)?;

    let called = ChatFlow::at(change.at(into)?);
    let id = flow.unused_id(called.id().unwrap_or_default());
    let call = json!({ "id": id, "type": "subFlow", "subFlowId": called.id(), "subFlowName": called.name() });
    let mut site = Site::of(ChatFlow::at(change.at(flow.key)?))?;
    site.corners.extend(kept.iter().map(|(node, corner)| (node.key, *corner)));
    let caller = site.add_node(change, call, place)?;
    for edge in &border.entering {
        change.set(&edge.target.address(), &json!(id))?;
    }
    if let Some(next) = border.next {
        site.add_edge(change, &id, &next.id)?;
    } else if border.has_end {
        let end = unused_name("end", |end| end == id || flow.node_named(end).is_some());
        let was_end = moved.iter().find(|(node, _)| node.role == Role::End && node.key != border.first.key);
        site.add_node(change, json!({ "id": end, "type": "end" }), was_end.map_or(place + STEP, |end| end.1))?;
        site.add_edge(change, &id, &end)?;
    }
    border.from_inside.iter().try_for_each(|(edge, _)| change.remove(edge.key))?;
    for (node, _) in moved {
        change.remove(node.key)?;
        change.place(node.key, None)?;
    }
    graph::place_all(change, flow, &site.corners)?;
    Ok(caller)
}

/// Gives the new flow the settings and slots that the nodes had.
fn inherit(change: &mut Transaction<'_>, flow: &Flow, chosen: &FxHashSet<Key>, into: Key) -> Result<(), Refusal> {
    let home = change.at(flow.key)?;
    let (from, to) = (ChatFlow::at(home).settings(), ChatFlow::at(change.at(into)?).settings().key());
    let settings = INHERITED.into_iter().filter_map(|name| Some((to.into(), given(from, name)?.to_subtree())));
    let slots = needed_slots(&Copied::of(home, flow, chosen)).into_iter().map(At::to_subtree);
    let all: Vec<(Address, Subtree)> =
        settings.chain(slots.map(|rows| (Address::new(into, &["slots"]), rows))).collect();
    all.into_iter().try_for_each(|(to, rows)| change.graft(&to, rows).map(drop))
}

/// Puts copies of the nodes between the new flow's start and an end.
fn fill(
    change: &mut Transaction<'_>,
    flow: &Flow,
    border: &Border<'_>,
    moved: &[(&Node, Point)],
    into: Key,
) -> Result<(), Refusal> {
    let called = ChatFlow::at(change.at(into)?);
    let (mut site, start) = (Site::of(called)?, called.steps().next().ok_or_else(Refusal::gone)?.entry.key());
    let ids: FxHashSet<&str> = moved.iter().map(|(node, _)| &*node.id).collect();
    let [start_id, end_id] = ["start", "end"].map(|stem| unused_name(stem, |id| ids.contains(id)));
    let bounds = Rect::around(moved.iter().map(|(_, corner)| Rect::between(*corner, *corner))).unwrap_or_default();
    let level = moved.iter().find(|(node, _)| node.key == border.first.key).map_or(bounds.min.y, |first| first.1.y);

    change.set(&Address::new(start, &["id"]), &json!(start_id))?;
    site.corners.push((start, Point::new(bounds.min.x, level) - STEP));
    site.add_edge(change, &start_id, &border.first.id)?;
    for (node, corner) in moved {
        site.corners.push((change.graft(&site.nodes, change.at(node.key)?.to_subtree())?, *corner));
    }
    for (edge, leaves) in &border.from_inside {
        let copy = change.graft(&site.edges, change.at(edge.key)?.to_subtree())?;
        if *leaves {
            change.set(&Address::new(copy, &["target"]), &json!(end_id))?;
        }
    }
    if border.next.is_some() {
        site.add_node(change, json!({ "id": end_id, "type": "end" }), Point::new(bounds.max.x, level) + STEP)?;
    }
    // Both flows keep positions in the same way, so only the key differs.
    let mut called = flow.clone();
    called.key = into;
    graph::place_all(change, &called, &site.corners)
}

//! Both states in one document, to be drawn: the new one, with what it has lost put back where it stood.

use super::side::{Age, Sides, Unit};
use super::walk::{self, Differs};
use super::{Comparison, StandIn};
use crate::dialect::positions;
use crate::document::{Document, Snapshot};
use crate::edit::Edit;
use crate::geometry::Rect;
use crate::layout::needs_layout;
use crate::tree::{At, Key, KeyMaker, Value};
use crate::view::{Edge, Flow, Node, Touched};
use compact_str::{CompactString, format_compact};
use rustc_hash::{FxHashMap, FxHashSet};

/// Finding out whether a place has been taken costs a pass over the flow. Beyond this many, cards may overlap.
const MOST_FITTED: usize = 200;

impl Comparison {
    /// The result is no flow to be run or checked. What the format has no room for is left out.
    pub fn overlay(old: &Document, new: &Document) -> (Snapshot, Vec<StandIn>) {
        let mut sides = Sides::new(old, new);
        let differences = walk::differences(&mut sides);
        let mut overlay = Overlay::over(&sides);
        for difference in differences {
            let Differs::Only(Age::Old, at) = difference.what else { continue };
            if sides.old.unit(at.key()).is_some() {
                // The list that held it may have gone too.
                let is_gone = |at: &At<'_>| overlay.holder_of(*at).is_none();
                let top = at.ancestors().find(|at| !is_gone(at));
                top.into_iter().for_each(|top| overlay.put_back(top, None));
            }
        }
        for flow in old.view().flows() {
            for edge in flow.edges().iter().filter(|edge| has_turned(&sides, flow, edge)) {
                old.get(edge.key).into_iter().for_each(|at| overlay.put_back(at, Some(sides.now(edge.key))));
            }
        }
        (overlay.document.snapshot(), overlay.stand_ins)
    }
}

/// Whether the edge is still there, but no longer joins the same two nodes.
fn has_turned(sides: &Sides<'_>, flow: &Flow, edge: &Edge) -> bool {
    let key = sides.now(edge.key);
    let then = [flow.source_of(edge), flow.target_of(edge)].map(|node| Some(sides.now(node?.key)));
    match sides.new.own_place(key).and_then(|place| Some((place.flow, place.edge?))) {
        _ if then.contains(&None) => false,
        Some((now, edge)) => {
            now.key == sides.now(flow.key) && then != [now.source_of(edge), now.target_of(edge)].map(|it| Some(it?.key))
        }
        None => sides.new.document.get(key).is_some(),
    }
}

struct Overlay<'d, 's> {
    sides: &'s Sides<'d>,
    /// Its view is not kept up.
    document: Document,
    /// For the old entries that name a node which has another id now, that id.
    ids: FxHashMap<Key, CompactString>,
    restored: FxHashSet<Key>,
    fitted: usize,
    keys: KeyMaker,
    stand_ins: Vec<StandIn>,
}

impl<'d, 's> Overlay<'d, 's> {
    fn over(sides: &'s Sides<'d>) -> Self {
        let (old, mut ids) = (sides.old.document, FxHashMap::default());
        for flow in old.view().flows() {
            let now = sides.new.document.view().flow(sides.now(flow.key));
            for end in flow.edges().iter().flat_map(|edge| edge.source.iter().chain([&edge.target])) {
                let node = end.id.as_ref().and_then(|id| now?.node(sides.now(flow.node_named(id)?.key)));
                let renamed = node.filter(|node| Some(&node.id) != end.id.as_ref());
                ids.extend(renamed.map(|node| (end.key(old.root()), node.id.clone())));
            }
        }
        let (document, keys) = (sides.new.document.clone(), KeyMaker::seeded(0x0E41A7));
        Self { sides, document, ids, restored: FxHashSet::default(), fitted: 0, keys, stand_ins: Vec::new() }
    }

    /// What holds, in the new document, the siblings of an old entry.
    fn holder_of(&self, at: At<'_>) -> Option<At<'d>> {
        let parent = at.parent()?;
        self.sides.new.document.get(self.sides.now(parent.key())).filter(|now| now.is_map() == parent.is_map())
    }

    /// `line` is the edge of which this is the former course.
    fn put_back(&mut self, top: At<'d>, line: Option<Key>) {
        let Some(holder) = self.holder_of(top).filter(|_| self.restored.insert(top.key())) else { return };
        let (mut rows, mut beside, mut stand_ins) = (top.to_subtree(), Vec::new(), Vec::new());
        let mut misplaced = FxHashSet::default();
        for row in &mut rows {
            let was = row.key;
            if let Some(id) = self.ids.get(&was) {
                row.value = Value::Text(id.clone());
            }
            // What was moved to another flow is there under its key.
            while !self.document.content.tree.is_free(row.key) {
                row.key = self.keys.key();
            }
            let unit = self.sides.old.unit(was);
            let of = line.filter(|_| row.depth == 0).or(unit.map(|_| was).filter(|_| row.key != was));
            stand_ins.extend(of.map(|of| StandIn { key: row.key, of }));
            let Some(Unit::Node(node)) = unit else { continue };
            let (held, has_room) = (self.document.content.layout.get(&row.key).copied(), self.has_room(node));
            if node.position.is_none() {
                beside.push(Edit::Place { key: row.key, old: held, new: node.corner.filter(|_| has_room) });
            } else if !has_room {
                let position = self.sides.old.document.get(was).and_then(|node| node.get(positions::FIELD));
                misplaced.extend(position.into_iter().flat_map(At::descendants).map(At::key));
            }
        }
        let mut kept = top.descendants().map(|at| !misplaced.contains(&at.key()));
        rows.retain(|_| kept.next().unwrap_or(true));
        if let Some(row) = rows.first_mut().filter(|_| holder.get(top.name()).is_some()) {
            row.name = Some(format_compact!("{} (before)", top.name()).as_str().into());
        }
        // Last, so that it takes no exit from an edge that is still there.
        let after = self.document.get(holder.key()).and_then(At::last_child).map(At::key);
        let edits = [vec![Edit::Insert { parent: holder.key(), after, rows }], beside].concat();
        if self.document.content.apply_all(&edits, &mut Touched::default()).is_ok() {
            self.stand_ins.extend(stand_ins);
        }
    }

    /// Whether the node's old corner still means something and is free. Otherwise the canvas finds it a place.
    fn has_room(&mut self, node: &Node) -> bool {
        self.fitted += 1;
        let Some((flow, corner)) = self.sides.old.own_place(node.key).map(|it| it.flow).zip(node.corner) else {
            return false;
        };
        let now = self.sides.new.own_place(self.sides.now(flow.key)).map(|place| place.flow);
        let Some(now) = now.filter(|_| self.fitted <= MOST_FITTED) else { return true };
        let card = Rect::new(corner, node.size);
        let is_taken = |other: &Node| other.corner.is_some_and(|corner| Rect::new(corner, other.size).overlaps(card));
        !now.is_arranged && needs_layout(now)
            || !flow.shape.has_placeholder_layout(flow) && !now.nodes().iter().any(is_taken)
    }
}

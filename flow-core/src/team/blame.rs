//! Who last changed each node.

use super::{PersonId, Time};
use crate::dialect::positions::is_position;
use crate::document::{Content, Document};
use crate::edit::{self, Edit};
use crate::tree::{At, Key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Touch {
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct TouchedNode {
    pub node: Key,
    pub last: Touch,
}

/// An edge counts as part of the node that it leaves. Moving a card changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Blame {
    /// The making of the flow, which stands for every node that is not listed.
    pub created: Touch,
    /// In the order of their keys.
    pub nodes: Vec<TouchedNode>,
}

impl Blame {
    pub fn new(created: Touch) -> Self {
        Self { created, nodes: Vec::new() }
    }

    /// None if it has not been changed since the flow was made.
    pub fn of(&self, node: Key) -> Option<&Touch> {
        let index = self.nodes.binary_search_by_key(&node, |touched| touched.node).ok()?;
        Some(&self.nodes[index].last)
    }

    /// Takes in the batches that led from `before` to `after`, in order.
    pub fn record(&mut self, before: &Document, after: &Document, batches: &[(Touch, Vec<Edit>)]) {
        let owners = [Owners::of(after), Owners::of(before)];
        let mut last: FxHashMap<Key, &Touch> = self.nodes.iter().map(|each| (each.node, &each.last)).collect();
        for (touch, edits) in batches {
            for edit in edits {
                changed_nodes(edit, &owners, &mut |node| _ = last.insert(node, touch));
            }
        }
        let standing = last.into_iter().filter(|(node, _)| after.view().node(*node).is_some());
        let mut nodes: Vec<_> = standing.map(|(node, last)| TouchedNode { node, last: last.clone() }).collect();
        nodes.sort_by_key(|touched| touched.node);
        self.nodes = nodes;
    }
}

fn changed_nodes(edit: &Edit, owners: &[Owners<'_>; 2], changed: &mut dyn FnMut(Key)) {
    let owner = |key| owners.iter().find_map(|owners| Some(owners.node_of(owners.document.get(key)?))).flatten();
    match edit {
        Edit::Set { key, .. } | Edit::Rename { key, .. } => owner(*key).into_iter().for_each(changed),
        // Where a node stands in the file is no change to it.
        Edit::Reorder { key, .. } => owner(*key).into_iter().filter(|node| node != key).for_each(changed),
        Edit::Insert { rows, .. } | Edit::Remove { rows, .. } => {
            rows.iter().filter_map(|row| owner(row.key)).for_each(changed);
        }
        Edit::Replace { old, new } => {
            let (Ok(old), Ok(new)) = (Content::restore(old), Content::restore(new)) else { return };
            edit::diff(old.tree, &new.tree).iter().for_each(|edit| changed_nodes(edit, owners, changed));
        }
        Edit::Place { .. } | Edit::Note { .. } | Edit::Grant(_) | Edit::Revoke(_) => {}
        Edit::Test { .. } | Edit::Mock { .. } | Edit::Mode { .. } => {}
    }
}

/// Tells which node an entry belongs to.
struct Owners<'d> {
    document: &'d Document,
    /// The node that each edge leaves.
    sources: FxHashMap<Key, Key>,
}

impl<'d> Owners<'d> {
    fn of(document: &'d Document) -> Self {
        let sources = document.view().flows().iter().flat_map(|flow| {
            flow.edges().iter().filter_map(move |edge| Some((edge.key, flow.nodes().get(edge.from?)?.key)))
        });
        Self { document, sources: sources.collect() }
    }

    fn node_of(&self, entry: At<'_>) -> Option<Key> {
        let node = self.document.view().node_around(entry).map(|(_, node)| node.key);
        let node = node.or_else(|| entry.ancestors().find_map(|at| self.sources.get(&at.key()).copied()));
        node.filter(|_| !is_position(self.document, entry))
    }
}

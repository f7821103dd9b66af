//! What faults that are reported already have done to the graph. Their consequences are not reported again.

use crate::check::conduct::{Conduct, Passage};
use crate::check::names::nearest;
use crate::check::shared::common::{MISSING_FIELD, UNKNOWN_TARGET, UNKNOWN_VALUE, UNREACHABLE_NODE, WRONG_TYPE};
use crate::check::{Diagnostic, Diagnostics, Repair, Severity};
use crate::document::Document;
use crate::tree::{At, Key};
use crate::view::{Flow, Reference, Role};
use rustc_hash::FxHashMap;

/// Each guess looks at every node.
const MOST_GUESSES: usize = 30;

/// A finding, as far as it bears on the graph.
pub struct Blame<'t> {
    entry: At<'t>,
    node: Option<usize>,
    harm: Harm,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Harm {
    /// The entry may hold exits that were not understood.
    Misread,
    /// Something is absent, perhaps an exit.
    Missing,
    Unreachable,
    /// It is about the node as a whole, or one of its edges.
    Wiring,
    /// The node may not be the kind that was meant.
    Kind,
}

fn harm(fault: &Diagnostic, entry: At<'_>, is_on_wiring: bool) -> Option<Harm> {
    let renames = || fault.advice.fixes.iter().flat_map(|fix| &fix.repairs).any(|r| matches!(r, Repair::Rename { .. }));
    let is_error = fault.severity == Severity::Error;
    Some(match fault.code {
        code if code == UNREACHABLE_NODE.code => Harm::Unreachable,
        code if code == WRONG_TYPE.code && is_error || renames() => Harm::Misread,
        code if code == MISSING_FIELD.code && is_error => Harm::Missing,
        code if code == UNKNOWN_TARGET.code && entry.as_str() == Some("") => Harm::Missing,
        code if code == UNKNOWN_VALUE.code => Harm::Kind,
        _ if is_on_wiring && fault.severity != Severity::Hint => Harm::Wiring,
        _ => return None,
    })
}

/// Those of each flow.
pub fn blames<'t>(document: &'t Document, found: &Diagnostics) -> Vec<Vec<Blame<'t>>> {
    let flows = document.view().flows();
    let mut places: FxHashMap<Key, (usize, Option<usize>, bool)> = FxHashMap::default();
    for (index, flow) in flows.iter().enumerate().filter(|_| !found.0.is_empty()) {
        places.insert(flow.key, (index, None, false));
        places.extend(flow.nodes().iter().enumerate().map(|(place, node)| (node.key, (index, Some(place), false))));
        places.extend(flow.edges().iter().map(|edge| (edge.key, (index, edge.from, true))));
    }
    let mut blames: Vec<Vec<Blame<'t>>> = flows.iter().map(|_| Vec::new()).collect();
    for fault in &found.0 {
        let Some(entry) = document.get(fault.at) else { continue };
        let Some(&(flow, node, is_edge)) = entry.ancestors().find_map(|at| places.get(&at.key())) else { continue };
        let harm = harm(fault, entry, is_edge || places.contains_key(&fault.at));
        blames[flow].extend(harm.map(|harm| Blame { entry, node, harm }));
    }
    blames
}

#[derive(Default)]
pub struct Doubts {
    /// For each node, whether its exits are not what was meant.
    pub is_doubtful: Vec<bool>,
    /// For each node, whether it has been reported as unreachable.
    pub is_reported: Vec<bool>,
    /// The exits that were probably meant.
    pub exits: Vec<(usize, usize)>,
    /// Nodes to which something was probably meant to lead.
    pub entrances: Vec<usize>,
    /// How many faults may have cut off a node that cannot be guessed.
    pub blind: usize,
    guesses: usize,
}

impl Doubts {
    pub fn of(flow: &Flow, conduct: &Conduct<'_>, blames: &[Blame<'_>]) -> Self {
        let none = vec![false; flow.nodes().len()];
        let mut doubts = Self { is_doubtful: none.clone(), is_reported: none.clone(), ..Self::default() };
        let (mut is_miswired, mut has_lost_edges) = (none, false);
        for &Blame { entry, node, harm } in blames {
            let known = doubts.entrances.len();
            if harm == Harm::Misread {
                doubts.entrances.extend(entry.descendants().filter_map(|at| index_named(flow, at.as_shown()?)));
            }
            let is_lost = matches!(harm, Harm::Misread | Harm::Missing);
            doubts.blind += usize::from(is_lost && doubts.entrances.len() == known);
            let Some(node) = node else {
                // The list of all edges is what could not be read.
                if is_lost && flow.edges().is_empty() {
                    doubts.blind += flow.nodes().len();
                    has_lost_edges = true;
                }
                continue;
            };
            let has_no_edges = || flow.edges_from(&flow.nodes()[node]).next().is_none();
            doubts.is_doubtful[node] |= is_lost || harm != Harm::Unreachable && has_no_edges();
            doubts.is_reported[node] |= harm == Harm::Unreachable;
            is_miswired[node] |= harm == Harm::Wiring;
        }
        for (edge, how) in flow.edges().iter().zip(&conduct.edges).filter(|(_, how)| how.passage != Passage::Dropped) {
            let is_blocked = how.passage == Passage::Shadowed && edge.from.is_some_and(|from| is_miswired[from]);
            if edge.from.is_none() || is_blocked || edge.to.is_none() && edge.target.id.is_some() {
                let from = edge.from.or_else(|| doubts.guess(flow, edge.source.as_ref()?));
                let to = edge.to.or_else(|| doubts.guess(flow, &edge.target));
                from.into_iter().for_each(|from| doubts.is_doubtful[from] = true);
                doubts.exits.extend(from.zip(to));
                doubts.entrances.extend(to.filter(|_| from.is_none()));
            }
        }
        doubts.is_doubtful.iter_mut().for_each(|is_doubtful| *is_doubtful |= has_lost_edges);
        doubts.namesakes(flow);
        doubts
    }

    /// Nodes without an id of their own, and second starts, have findings already.
    fn namesakes(&mut self, flow: &Flow) {
        for (index, node) in flow.nodes().iter().enumerate().filter(|(_, node)| node.role != Role::Anywhere) {
            let first = index_named(flow, &node.id).unwrap_or(index);
            if first != index || node.id.is_empty() || node.role == Role::Entry {
                self.entrances.push(index);
                (self.is_doubtful[index], self.is_doubtful[first]) = (true, true);
            }
        }
    }

    /// The node that a name which no node has was meant for.
    fn guess(&mut self, flow: &Flow, reference: &Reference) -> Option<usize> {
        let written = reference.id.as_deref()?;
        self.guesses += 1;
        if self.guesses > MOST_GUESSES {
            self.blind += 1;
            return None;
        }
        let ids = || flow.nodes().iter().map(|node| &*node.id).filter(|id| !id.is_empty());
        let extended =
            || ids().filter(|id| id.starts_with(written) || written.starts_with(id)).max_by_key(|id| id.len());
        index_named(flow, nearest(written, ids()).or_else(extended)?)
    }
}

fn index_named(flow: &Flow, id: &str) -> Option<usize> {
    flow.index_of(flow.node_named(id)?.key)
}

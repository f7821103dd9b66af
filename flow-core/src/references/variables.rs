//! Each variable of a flow, with where it is used.

use super::{Access, Kind};
use crate::check::Waiver;
use crate::document::Document;
use crate::tree::Key;
use crate::view::Flow;
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: CompactString,
    /// The runtime sets it, and its name is fixed.
    pub is_built_in: bool,
    /// The host has been declared to set it.
    pub is_supplied: bool,
    /// Where it is declared, then set, then read.
    pub uses: Vec<Use>,
}

/// All the mentions of one sort in one node, edge or flow's settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Use {
    pub access: Access,
    pub flow: Key,
    pub node: Option<Key>,
    pub edge: Option<Key>,
}

/// Variables that are set on taking an edge, although it does not name them.
#[derive(Clone, Debug, PartialEq)]
pub struct Inferred {
    pub edge: Key,
    /// Sorted. Edges that lead to one node mostly share the list.
    pub names: Arc<[CompactString]>,
}

impl Variable {
    pub fn is_set(&self) -> bool {
        self.is_built_in || self.is_supplied || self.uses.iter().any(|found| found.access.sets())
    }

    pub fn is_read(&self) -> bool {
        self.uses.iter().any(|found| found.access == Access::Reads)
    }
}

/// Each flow that is declared to get a variable from its host, among `flows`, with that variable.
pub(super) fn supplies<'w>(waivers: &'w BTreeSet<Waiver>, flows: &[&Flow]) -> Vec<(Key, &'w str)> {
    let of = |key: Key| {
        let from_first = waivers.range(Waiver::Supplied { flow: key, variable: String::new() }..);
        from_first.map_while(move |waiver| match waiver {
            Waiver::Supplied { flow, variable } if *flow == key => Some((key, variable.as_str())),
            _ => None,
        })
    };
    flows.iter().map(|flow| flow.key).chain([Key::ROOT]).flat_map(of).collect()
}

/// The variables that the host gives to `flows`, which share them.
pub(crate) fn supplied<'w>(waivers: &'w BTreeSet<Waiver>, flows: &[&Flow]) -> FxHashSet<&'w str> {
    supplies(waivers, flows).into_iter().map(|(_, variable)| variable).collect()
}

/// The variables of `flow` and of the flows that share them, in alphabetical order.
pub fn variables(document: &Document, flow: &Flow) -> Vec<Variable> {
    let mut by_name: BTreeMap<(CompactString, CompactString), BTreeSet<Use>> = BTreeMap::new();
    let scope = document.scope_of(flow);
    let supplied = supplied(document.waivers(), &scope.flows);
    for mention in scope.mentions.iter().filter(|mention| mention.kind == Kind::Variable) {
        let found = Use { access: mention.access, flow: mention.flow, node: mention.node, edge: mention.edge };
        by_name.entry((mention.name.to_lowercase(), mention.name.clone())).or_default().insert(found);
    }
    let inferred = flow.shape.inferred_variables(document.root(), flow);
    let inferred: FxHashMap<Key, _> = inferred.into_iter().map(|found| (found.edge, found.names)).collect();
    for (edge, names) in flow.edges().iter().filter_map(|edge| Some((edge, inferred.get(&edge.key)?))) {
        let node = flow.source_of(edge).map(|node| node.key);
        let found = Use { access: Access::Sets, flow: flow.key, node, edge: Some(edge.key) };
        for name in names.iter() {
            by_name.entry((name.to_lowercase(), name.clone())).or_default().insert(found);
        }
    }
    let is_built_in = flow.shape.grammar().is_built_in;
    let listed = by_name.into_iter().map(|((_, name), uses)| Variable {
        is_built_in: is_built_in(&name),
        is_supplied: supplied.contains(&*name),
        name,
        uses: uses.into_iter().collect(),
    });
    listed.collect()
}

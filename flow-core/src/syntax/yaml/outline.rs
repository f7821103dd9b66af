//! A YAML file as it is written, before aliases and merges are expanded.

use crate::tree::{Name, Value};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// An index into `Outline::nodes`.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    /// A `|` or `>` scalar, with the indentation of its lines.
    Lines(u32),
    /// A list or map laid out by indentation.
    Block,
    /// A list or map in brackets.
    Flow,
    /// A map of one entry that stands in a flow list without brackets of its own.
    Pair,
    Alias(Id),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// A name and a colon, a dash, or nothing before an item in brackets.
    Usual,
    /// `<<`.
    Merge,
    /// A name with a `?`, an anchor, an alias or a tag, or with no colon.
    Unusual,
}

/// One map entry or list item.
#[derive(Debug)]
pub struct Node {
    pub name: Option<Name>,
    pub label: Label,
    pub value: Value,
    pub form: Form,
    /// Where its name or dash starts.
    pub start: usize,
    pub name_end: usize,
    /// Just after its colon or dash.
    pub head_end: usize,
    pub has_anchor: bool,
    pub has_tag: bool,
    /// Its value, without anchor or tag. A `|` or `>` scalar ends before its last line break.
    pub body: Range<usize>,
    /// The first node that is not within it.
    pub next: Id,
}

/// Nodes in the order of the text. The first is the root.
#[derive(Debug, Default)]
pub struct Outline {
    pub nodes: Vec<Node>,
    /// For each map with a `<<`: its entries, inherited and own, in PyYAML's order.
    pub merged: FxHashMap<Id, Vec<Id>>,
}

impl Outline {
    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        let within = move |child: Id| Some(child).filter(|&child| child < self.nodes[id].next);
        std::iter::successors(within(id + 1), move |&child| within(self.nodes[child].next))
    }

    /// The node that holds the value of `id`.
    pub fn target(&self, id: Id) -> Id {
        match self.nodes[id].form {
            Form::Alias(target) => target,
            _ => id,
        }
    }

    pub fn members(&self, id: Id) -> Vec<Id> {
        self.merged.get(&id).cloned().unwrap_or_else(|| self.children(id).collect())
    }

    /// What the `<<` entries of a map name, the weakest first.
    pub fn merge_sources(&self, id: Id) -> Vec<Id> {
        let mut sources = Vec::new();
        for merge in self.children(id).filter(|&child| self.nodes[child].label == Label::Merge) {
            let (first, target) = (sources.len(), self.target(merge));
            match self.nodes[target].value {
                Value::List => sources.extend(self.children(target).map(|item| self.target(item))),
                _ => sources.push(target),
            }
            sources[first..].reverse();
        }
        sources
    }

    /// An entry that overrides an inherited one takes its place. Repeated own entries are all kept.
    pub fn merge(&mut self, id: Id) {
        let inherited = self.merge_sources(id).into_iter().flat_map(|source| self.members(source));
        let (mut members, mut places) = last_of_each(inherited.map(|member| (&self.nodes[member].name, member)));
        for own in self.children(id).filter(|&child| self.nodes[child].label != Label::Merge) {
            match places.remove(&self.nodes[own].name) {
                Some(place) => members[place] = own,
                None => members.push(own),
            }
        }
        self.merged.insert(id, members);
    }
}

/// As a Python dictionary has them: each name's last value at its first place. Also those places.
pub fn last_of_each<N: std::hash::Hash + Eq, V>(
    entries: impl Iterator<Item = (N, V)>,
) -> (Vec<V>, FxHashMap<N, usize>) {
    let (mut values, mut places) = (Vec::new(), FxHashMap::default());
    for (name, value) in entries {
        let place = *places.entry(name).or_insert(values.len());
        match values.get_mut(place) {
            Some(earlier) => *earlier = value,
            None => values.push(value),
        }
    }
    (values, places)
}

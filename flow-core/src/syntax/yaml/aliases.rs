//! Which aliases and merges can stay as they are written, given the anchors written so far.

use super::outline::{Form, Id, Label, Outline, last_of_each};
use crate::syntax::changes::Changes;
use crate::tree::{At, Key};
use rustc_hash::{FxHashMap, FxHashSet};

/// One entry to write in a list or map.
#[derive(Clone, Copy)]
pub enum Part<'t> {
    /// An original entry, with its place among the container's nodes and what it is now.
    Kept(usize, At<'t>),
    /// A `<<` entry, by its place.
    Merge(usize),
    New(At<'t>),
}

impl Part<'_> {
    pub fn place(self) -> Option<usize> {
        match self {
            Self::Kept(place, _) | Self::Merge(place) => Some(place),
            Self::New(_) => None,
        }
    }
}

pub struct Aliases<'t> {
    outline: &'t Outline,
    changes: &'t Changes,
    /// Each node's entry in the original tree. Nodes under a `<<` have none.
    entries: Vec<Option<At<'t>>>,
    /// The anchors written so far, each with its new value if that has changed.
    anchors: FxHashMap<Id, Option<At<'t>>>,
}

impl<'t> Aliases<'t> {
    pub fn new(outline: &'t Outline, root: At<'t>, changes: &'t Changes) -> Self {
        let mut entries = vec![None; outline.nodes.len()];
        entries[0] = Some(root);
        for id in (0..entries.len()).filter(|&id| outline.nodes[id].next > id + 1) {
            let Some(at) = entries[id] else { continue };
            if let Some(members) = outline.merged.get(&id) {
                let own: FxHashSet<Id> = outline.children(id).collect();
                let owned = members.iter().zip(at.children()).filter(|(member, _)| own.contains(member));
                owned.for_each(|(&member, child)| entries[member] = Some(child));
            } else {
                outline.children(id).zip(at.children()).for_each(|(member, child)| entries[member] = Some(child));
            }
        }
        Self { outline, changes, entries, anchors: FxHashMap::default() }
    }

    pub fn original(&self, id: Id) -> Option<At<'t>> {
        self.entries[id]
    }

    /// Notes that a node was written with its anchor, and with `now` as its value.
    pub fn wrote(&mut self, id: Id, now: At<'t>) {
        if self.outline.nodes[id].has_anchor {
            self.anchors.insert(id, Some(now).filter(|&now| self.changes.is_changed(now)));
        }
    }

    /// Notes that a node was copied whole.
    pub fn copied(&mut self, id: Id) {
        let anchored = (id..self.outline.nodes[id].next).filter(|&id| self.outline.nodes[id].has_anchor);
        self.anchors.extend(anchored.map(|id| (id, None)));
    }

    /// Whether the original text of a node would be read as `now`.
    pub fn can_copy(&self, id: Id, now: At<'t>) -> bool {
        match self.anchors.get(&self.outline.target(id)) {
            Some(Some(changed)) => changed.same_content(now),
            _ => {
                !self.changes.is_changed(now)
                    && self.outer_anchors(id).all(|anchor| matches!(self.anchors.get(&anchor), Some(None)))
            }
        }
    }

    fn outer_anchors(&self, id: Id) -> impl Iterator<Item = Id> {
        self.outline.nodes[id..self.outline.nodes[id].next].iter().filter_map(move |node| match node.form {
            Form::Alias(anchor) if anchor < id => Some(anchor),
            _ => None,
        })
    }

    /// What to write for the container `id`, whose nodes are `nodes`, so that it is read as `now`.
    pub fn parts(&self, id: Id, nodes: &[Id], now: At<'t>) -> Vec<Part<'t>> {
        let places: FxHashMap<Key, usize> =
            nodes.iter().enumerate().filter_map(|(place, &node)| Some((self.entries[node]?.key(), place))).collect();
        let part = |at: At<'t>| places.get(&at.key()).map_or(Part::New(at), |&place| Part::Kept(place, at));
        let parts: Vec<Part<'t>> = now.children().map(part).collect();
        self.outline.merged.get(&id).and_then(|_| self.with_merges(id, nodes, &parts, now)).unwrap_or(parts)
    }

    /// None unless the map still starts with all the names that its `<<` entries give, in their order.
    fn with_merges(&self, id: Id, nodes: &[Id], parts: &[Part<'t>], now: At<'t>) -> Option<Vec<Part<'t>>> {
        let sources = self.outline.merge_sources(id);
        let merges = || nodes.iter().enumerate().filter(|(_, node)| self.outline.nodes[**node].label == Label::Merge);
        for anchor in merges().flat_map(|(_, &node)| self.outer_anchors(node)) {
            self.anchors.get(&anchor)?.is_none_or(|now| now.is_map() && sources.contains(&anchor)).then_some(())?;
        }
        let offered = sources.iter().flat_map(|&source| match self.anchors.get(&source) {
            Some(Some(changed)) => changed.children().map(|at| (at.full_name(), Some(at))).collect::<Vec<_>>(),
            _ => self
                .outline
                .members(source)
                .iter()
                .map(|&member| (self.outline.nodes[member].name.as_ref(), None))
                .collect(),
        });
        let (inherited, names) = last_of_each(offered.map(|offer| (offer.0, offer)));
        let (first, rest) = parts.split_at_checked(inherited.len())?;
        now.children().skip(first.len()).all(|at| !names.contains_key(&at.full_name())).then_some(())?;

        // The `<<` entries and the overrides may stand anywhere, so they stay where they were.
        let mut pinned: Vec<(usize, Part<'t>)> = merges().map(|(place, _)| (place, Part::Merge(place))).collect();
        let last_merge = pinned.last()?.0;
        for (((name, changed), &part), at) in inherited.into_iter().zip(first).zip(now.children()) {
            (at.full_name() == name).then_some(())?;
            let is_inherited = changed.map_or(!self.changes.is_changed(at), |changed| changed.same_content(at));
            if part.place().is_some() || !is_inherited {
                pinned.push((part.place().unwrap_or(last_merge), part));
            }
        }
        pinned.sort_by_key(|(place, _)| *place);
        let (mut pinned, mut all) = (pinned.into_iter().peekable(), Vec::new());
        for &part in rest {
            let is_earlier = |(place, _): &(usize, Part<'t>)| part.place().is_none_or(|own| *place < own);
            all.extend(std::iter::from_fn(|| pinned.next_if(is_earlier)).map(|(_, part)| part));
            all.push(part);
        }
        all.extend(pinned.map(|(_, part)| part));
        Some(all)
    }
}

//! Where each change is on the canvas, and the other way round.

use crate::canvas::{Lighting, Tone};
use flow_core::compare::{Comparison, StandIn, Verb};
use flow_core::{Document, Key};
use rustc_hash::FxHashMap;

pub struct Index {
    pub lighting: Lighting,
    /// For each change, its flow and the node or edge to select.
    pub places: Vec<(Option<Key>, Option<Key>)>,
    /// The changes to each node and edge.
    pub changes: FxHashMap<Key, Vec<usize>>,
    /// For each edge that has changed, the nodes that it joins or used to.
    pub around: FxHashMap<Key, Vec<Key>>,
    /// The first in which something is lit.
    pub first_flow: Option<Key>,
}

pub fn tone(verb: Verb) -> Tone {
    match verb {
        Verb::Added => Tone::Success,
        Verb::Removed => Tone::Danger,
        Verb::Changed | Verb::Renamed | Verb::Retargeted | Verb::Reordered => Tone::Warning,
    }
}

impl Index {
    pub fn of(overlay: &Document, comparison: &Comparison, stand_ins: &[StandIn]) -> Self {
        let stand_ins: FxHashMap<Key, Key> = stand_ins.iter().map(|stand_in| (stand_in.of, stand_in.key)).collect();
        let flows = overlay.view().flows();
        let ends = flows.iter().flat_map(|flow| {
            let key = |node: Option<usize>| Some(flow.nodes().get(node?)?.key);
            flow.edges().iter().map(move |edge| (edge.key, [key(edge.from), key(edge.to)]))
        });
        let ends: FxHashMap<Key, [Option<Key>; 2]> = ends.collect();
        let is_drawn = |key: &Key| ends.contains_key(key) || overlay.view().node(*key).is_some();

        let (mut tones, mut places) = (FxHashMap::default(), Vec::new());
        let mut changes: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        for (index, change) in comparison.changes.iter().enumerate() {
            let stand_in = |key: Key| stand_ins.get(&key).copied();
            let drawn = |key: Key| stand_in(key).filter(|_| change.verb == Verb::Removed).unwrap_or(key);
            let node = change.node.as_ref().map(|node| node.key);
            let subjects = [change.edge.map(drawn), node.map(|it| if change.edge.is_none() { drawn(it) } else { it })];
            let subjects = subjects.into_iter().flatten().filter(is_drawn);
            places.push((change.flow.as_ref().map(|flow| flow.key), subjects.clone().next()));
            let former = change.edge.filter(|_| change.verb == Verb::Retargeted).and_then(stand_in);
            let parts = change.parts.iter().map(|part| (drawn(*part), tone(change.verb)));
            let whole = parts.chain(former.map(|line| (line, Tone::Danger)));
            for (key, tone) in whole.chain(subjects.map(|key| (key, Tone::Warning))) {
                // What came or went is shown so, whatever else was done to it.
                let shown = tones.entry(key).or_insert(tone);
                *shown = if *shown == Tone::Warning { tone } else { *shown };
                let own = changes.entry(key).or_default();
                own.extend((own.last() != Some(&index)).then_some(index));
            }
        }
        let first_flow = flows.iter().find(|flow| flow.nodes().iter().any(|node| tones.contains_key(&node.key)));
        // The ends of a lit line are not dimmed.
        let beside: Vec<Key> = tones.keys().filter_map(|key| ends.get(key)).flatten().flatten().copied().collect();
        beside.into_iter().for_each(|node| _ = tones.entry(node).or_insert(Tone::Accent));
        let joined = |edge: Key| {
            let lines = [edge].into_iter().chain(stand_ins.get(&edge).copied());
            (edge, lines.filter_map(|line| ends.get(&line)).flatten().flatten().copied().collect())
        };
        let around = tones.keys().copied().filter(|key| ends.contains_key(key)).map(joined).collect();
        let lighting = Lighting { tones, dims_the_rest: true, caption: "" };
        Self { lighting, places, changes, around, first_flow: first_flow.map(|flow| flow.key) }
    }
}

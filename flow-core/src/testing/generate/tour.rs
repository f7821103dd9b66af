//! Carrying a conversation on through further wanted edges, so that few tests are needed.

use super::attempt::Cause;
use super::search::{MOST_STEPS, Search, Way};
use crate::run::{Setup, Step};
use crate::testing::runner::edge_of;
use crate::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::VecDeque;

/// Of the nodes that are looked at for the next wanted edge.
const MOST_NODES: usize = 200;

impl Search<'_> {
    /// The conversation of that visit, and then whatever takes it along more of `wanted`.
    pub(super) fn tour(&mut self, visit: usize, wanted: &FxHashSet<Key>) -> (Setup, Vec<Step>) {
        let (setup, trail) = self.trail(visit);
        let (setup, mut steps): (Setup, Vec<Step>) =
            (setup.clone(), trail.iter().map(|visit| visit.attempt.step.clone()).collect());
        let mut done: FxHashSet<Key> = steps.iter().flat_map(|step| &step.effects).filter_map(edge_of).collect();
        let (mut conversation, mut node) = (self.visits[visit].attempt.conversation.clone(), self.visits[visit].node);
        loop {
            let is_wanted = |edge: &Key| wanted.contains(edge) && !done.contains(edge);
            let route = node.and_then(|node| route(&self.ways, node, is_wanted));
            let Some(route) = route.filter(|route| steps.len() + route.len() <= MOST_STEPS) else { break };
            let (mut further, mut taken) = (conversation.clone(), Vec::new());
            for way in &route {
                let Some(attempt) = self.world.attempt(Cause::Event(&further, &way.event), &way.picks) else { break };
                further = attempt.conversation.clone();
                taken.push(attempt);
            }
            // With other variables a way may lead elsewhere. Then it is not tried again on this tour.
            if taken.last().is_some_and(|last| last.edges().any(|edge| is_wanted(&edge))) {
                done.extend(taken.iter().flat_map(|attempt| attempt.edges()));
                (conversation, node) = (further, taken.iter().rev().find_map(|attempt| attempt.reached()).or(node));
                steps.extend(taken.into_iter().map(|attempt| attempt.step));
            } else if self.world.budget > 0 {
                done.extend(route.last().into_iter().flat_map(|way| &way.edges));
            } else {
                break;
            }
        }
        (setup, steps)
    }
}

/// The fewest ways from `start` of which the last takes a wanted edge.
fn route(ways: &FxHashMap<Key, Vec<Way>>, start: Key, is_wanted: impl Fn(&Key) -> bool) -> Option<Vec<&Way>> {
    let (mut queue, mut seen) = (VecDeque::from([(start, Vec::new())]), FxHashSet::from_iter([start]));
    while let Some((node, route)) = queue.pop_front() {
        let onward = || ways.get(&node).into_iter().flatten();
        let then = |way| [&route[..], &[way]].concat();
        let has_ways = |way: &Way| way.to.is_some_and(|to| ways.contains_key(&to));
        // An edge that ends the conversation comes last.
        let useful = onward().filter(|way| way.edges.iter().any(&is_wanted));
        if let Some(way) = useful.min_by_key(|way| !has_ways(way)) {
            return Some(then(way));
        }
        for way in onward() {
            queue.extend(way.to.filter(|to| seen.len() < MOST_NODES && seen.insert(*to)).map(|to| (to, then(way))));
        }
    }
    None
}

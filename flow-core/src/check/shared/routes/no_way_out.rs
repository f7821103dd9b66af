use super::{Routes, open_edges};
use crate::check::names::listed;
use crate::check::{Diagnostics, Rule, Severity};
use crate::tree::Key;
use crate::view::Role;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

pub const RULE: Rule = Rule {
    code: "no-way-out",
    severity: Severity::Warning,
    title: "Loop that cannot end",
    about: "Every exit of these nodes leads back among them, so a conversation that gets there never ends. It is only \
            a hint if the flow has no ending at all, or if a global exit can still end it.",
};

pub(super) fn check(routes: &Routes<'_>, found: &mut Diagnostics) {
    let (nodes, graph) = (routes.flow.nodes(), &routes.own);
    let components = graph.components();
    let mut is_free = vec![false; nodes.len()];
    for (node, &component) in components.iter().enumerate() {
        let exits = graph.after(node);
        is_free[component] |= !routes.is_reached[node]
            || routes.lets_go(node)
            || exits.is_empty()
            || exits.iter().any(|next| components[*next] != component);
    }
    let mut traps: Vec<Vec<usize>> = Vec::new();
    let mut places = FxHashMap::default();
    for (node, _) in routes.nodes().filter(|(node, _)| !is_free[components[*node]]) {
        let place = *places.entry(components[node]).or_insert(traps.len());
        traps.resize(traps.len().max(place + 1), Vec::new());
        traps[place].push(node);
    }
    if traps.is_empty() {
        return;
    }
    let endings = || (0..nodes.len()).filter(|node| routes.is_ending[*node]);
    let can_end = graph.reversed().reach(endings());
    let has_global_ending = nodes.iter().zip(can_end).any(|(node, can_end)| node.role == Role::Anywhere && can_end);
    let has_own_ending = endings().any(|node| routes.is_on_main_line[node]);
    let joins =
        open_edges(routes.flow, routes.conduct).rev().filter_map(|edge| Some((edge.from.zip(edge.to)?, edge.key)));
    let (joins, is_open_ended) = (joins.collect(), routes.is_open_ended());
    for trap in traps {
        let is_rescued =
            has_global_ending && trap.iter().any(|node| routes.conduct.nodes[*node].interruption.is_some());
        let (severity, outcome) = match (is_rescued, is_open_ended) {
            // Leaving by a global exit is how this flow ends.
            (true, _) if !has_own_ending => continue,
            (true, _) => (Severity::Hint, "only a global exit can end a conversation that gets there"),
            (_, true) if nodes.len() == 1 => continue,
            (_, true) => (Severity::Hint, "a conversation goes on until the other side leaves; the flow has no ending"),
            _ => (Severity::Warning, "a conversation that gets there can never end"),
        };
        let names = listed(trap.iter().map(|node| &*nodes[*node].id));
        let circle = if trap.len() == 1 { "leads only back to itself" } else { "lead only to one another" };
        let fault = found.report(&RULE, nodes[trap[0]].key, format!("{names} {circle}, so {outcome}"));
        fault.severity(severity).path(round_trip(routes, &joins, trap[0]));
    }
}

/// The shortest way from `first` back to it, by way of another node if there is one.
fn round_trip(routes: &Routes<'_>, joins: &FxHashMap<(usize, usize), Key>, first: usize) -> Vec<Key> {
    let (mut came_from, mut queue) = (FxHashMap::default(), VecDeque::from([first]));
    while let Some(node) = queue.pop_front() {
        for &next in routes.own.after(node).iter().filter(|next| **next != node) {
            came_from.entry(next).or_insert_with(|| {
                queue.push_back(next);
                node
            });
        }
    }
    let (mut path, mut node) = (vec![routes.flow.nodes()[first].key], first);
    loop {
        let previous = came_from.get(&node).copied().unwrap_or(first);
        path.extend(joins.get(&(previous, node)).into_iter().chain([&routes.flow.nodes()[previous].key]));
        node = previous;
        if node == first {
            path.reverse();
            return path;
        }
    }
}

//! One finding for the head of each island.

use super::Routes;
use crate::check::names::quoted;
use crate::check::shared::common::UNREACHABLE_NODE;
use crate::check::{Diagnostics, Fix, Repair};
use crate::tree::Key;
use crate::view::Role;

pub fn check(routes: &Routes<'_>, found: &mut Diagnostics) {
    if routes.nodes().all(|(index, _)| routes.is_reached[index]) {
        return;
    }
    let (nodes, graph, mut seen) = (routes.flow.nodes(), &routes.meant, routes.is_reached.clone());
    graph.explore((0..nodes.len()).filter(|node| routes.doubts.is_reported[*node]), &mut seen);
    let components = graph.components();
    let mut is_behind = vec![false; nodes.len()];
    let crossings = graph.arcs().filter(|(from, to)| components[*from] != components[*to]);
    // Global exits that no node hears are no island, but what they lead to is.
    crossings
        .filter(|(from, _)| nodes[*from].role != Role::Anywhere)
        .for_each(|(_, to)| is_behind[components[to]] = true);
    let heads = routes.nodes().map(|(index, _)| index).filter(|index| !is_behind[components[*index]]);
    let islands = heads.map(|head| (head, graph.explore([head], &mut seen))).filter(|(_, island)| !island.is_empty());
    let islands: Vec<(usize, Vec<usize>)> = islands.collect();
    if islands.len() <= routes.doubts.blind {
        return;
    }
    let mut causes = vec!["no exit leads to"; nodes.len()];
    for edge in routes.flow.edges() {
        match edge.from.zip(edge.to) {
            Some((from, to)) if routes.is_reached[from] => causes[to] = "only an exit that is never taken leads to",
            Some((_, to)) if causes[to].starts_with("no exit") => causes[to] = "no path from the start leads to",
            _ => {}
        }
    }
    for (head, island) in islands {
        let members = island.iter().rev().map(|index| &nodes[*index]).filter(|node| node.role != Role::Anywhere);
        let keys: Vec<Key> = members.map(|node| node.key).collect();
        let behind = match keys.len() - 1 {
            0 => String::new(),
            1 => ", or to the node behind it".into(),
            count => format!(", or to the {count} nodes behind it"),
        };
        let message =
            format!("{} {}, so a conversation never gets there{behind}", causes[head], quoted(&nodes[head].id));
        let label =
            if keys.len() == 1 { "Delete the node".into() } else { format!("Delete these {} nodes", keys.len()) };
        found.report(&UNREACHABLE_NODE, nodes[head].key, message).fix(Fix::offered(label, [Repair::Delete(keys)]));
    }
}

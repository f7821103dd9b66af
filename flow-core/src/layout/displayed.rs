//! Where the cards of a flow are shown, given the corners that it has.

use super::graph::Graph;
use super::space::Space;
use super::spread::{is_crowded, spread};
use super::tidy::tidy;
use crate::geometry::{Point, Rect};
use crate::view::{Flow, card};
use std::collections::VecDeque;

/// Between a card and a neighbour that is put beside it.
const GAP: f64 = 80.0;
/// More cards without a corner than this are laid out as a group below the rest.
const MOST_FITTED: usize = 200;

/// Whether `displayed` would give anything but the stored corners.
pub fn needs_layout(flow: &Flow) -> bool {
    flow.nodes().iter().any(|node| node.corner.is_none()) || stored(flow) != Stored::Usable
}

/// A corner for each node, by index.
pub fn displayed(flow: &Flow) -> Vec<Point> {
    let kept = match stored(flow) {
        Stored::Usable => Some(flow.nodes().iter().map(|node| node.corner).collect()),
        Stored::Crowded => spread(flow),
        Stored::Meaningless => None,
    };
    match kept.filter(|corners| corners.iter().any(Option::is_some)) {
        Some(corners) => completed(flow, corners),
        None => tidy(flow),
    }
}

#[derive(PartialEq)]
enum Stored {
    Usable,
    Crowded,
    Meaningless,
}

fn stored(flow: &Flow) -> Stored {
    if flow.is_arranged {
        Stored::Usable
    } else if flow.shape.has_placeholder_layout(flow) {
        Stored::Meaningless
    } else if is_crowded(flow) {
        Stored::Crowded
    } else {
        Stored::Usable
    }
}

fn completed(flow: &Flow, mut corners: Vec<Option<Point>>) -> Vec<Point> {
    let missing: Vec<usize> = (0..corners.len()).filter(|&node| corners[node].is_none()).collect();
    if !missing.is_empty() {
        let placed = corners.iter().zip(flow.nodes());
        let cards: Vec<Rect> = placed.filter_map(|(corner, node)| Some(Rect::new((*corner)?, node.size))).collect();
        let bounds = Rect::around(cards.iter().copied()).unwrap_or_default();
        let below = Point::new(bounds.min.x, bounds.max.y + GAP).rounded();
        if missing.len() > MOST_FITTED {
            let tidied = tidy(flow);
            let group = Rect::around(missing.iter().map(|&node| Rect::between(tidied[node], tidied[node])));
            let shift = below - group.unwrap_or_default().min;
            missing.iter().for_each(|&node| corners[node] = Some(tidied[node] + shift));
        } else {
            fit_in(flow, &mut corners, missing.into(), Space::new(cards), below);
        }
    }
    corners.into_iter().flatten().collect()
}

/// Puts each card after one that leads to it, or else before one that it leads to, or else near `elsewhere`.
fn fit_in(
    flow: &Flow,
    corners: &mut [Option<Point>],
    mut missing: VecDeque<usize>,
    mut space: Space,
    elsewhere: Point,
) {
    let graph = Graph::of(flow);
    let step = Point::new(card::WIDTH + GAP, 0.0);
    loop {
        let beside = |node: usize| {
            let after = graph.entering(node).iter().find_map(|link| Some(corners[link.from]? + step));
            after.or_else(|| graph.leaving(node).iter().find_map(|link| Some(corners[link.to]? - step)))
        };
        let linked = missing.iter().enumerate().find_map(|(index, &node)| Some((index, beside(node)?)));
        let (index, near) = linked.unwrap_or((0, elsewhere));
        let Some(node) = missing.remove(index) else { return };
        corners[node] = Some(space.take(near, flow.nodes()[node].size));
    }
}

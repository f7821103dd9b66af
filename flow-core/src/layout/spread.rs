//! Makes room in an arrangement that was drawn for smaller cards, by stretching it.

use super::curve::NARROWEST_BEND;
use super::graph::Graph;
use super::jumps::Jumps;
use super::space::Space;
use crate::geometry::{Point, Rect, Size};
use crate::view::{Flow, card};

/// A card may hide this much of the one below it: a few rows too many do not make an arrangement wrong.
const TOLERATED_OVERLAP: f64 = 36.0;
/// Cards closer than this side by side leave no room for the line between them.
const LEAST_GAP: f64 = 16.0;
const ROW_GAP: f64 = 36.0;
const MOST_STRETCH: f64 = 4.0;
/// With more cards than this crowding each one, there is no arrangement to keep.
const MOST_NEIGHBOURS: usize = 24;

/// Whether more than a third of the cards that have corners run into another.
pub(super) fn is_crowded(flow: &Flow) -> bool {
    let core = |corner, size: Size| {
        Rect::new(corner, Size { width: size.width + LEAST_GAP, height: size.height - TOLERATED_OVERLAP })
    };
    let cores: Vec<Rect> = flow.nodes().iter().filter_map(|node| Some(core(node.corner?, node.size))).collect();
    let space = Space::new(cores.clone());
    cores.iter().filter(|&&core| space.overlapping(core).nth(1).is_some()).count() * 3 > cores.len()
}

/// The stored corners, stretched so that no cards overlap. None if no fair stretch does that.
pub(super) fn spread(flow: &Flow) -> Option<Vec<Option<Point>>> {
    let padded = |size: Size| Size { width: size.width + NARROWEST_BEND, height: size.height + ROW_GAP };
    let mut sizes: Vec<Size> = flow.nodes().iter().map(|node| padded(node.size)).collect();
    let corners = stretched(flow, &sizes)?;

    // Only now is it known which cards have chips beside them.
    let jumps = Jumps::of(flow);
    for link in Graph::of(flow).links() {
        let Some((source, target)) = corners[link.from].zip(corners[link.to]) else { continue };
        if jumps.is_jump(link.edge, source + flow.nodes()[link.from].port_offset(link.row), target + card::INPUT) {
            sizes[link.from].width = card::WIDTH + card::CHIP_WIDTH + LEAST_GAP;
        }
    }
    stretched(flow, &sizes).or(Some(corners))
}

fn stretched(flow: &Flow, sizes: &[Size]) -> Option<Vec<Option<Point>>> {
    let stored = flow.nodes().iter().zip(sizes);
    let rects: Vec<Rect> = stored.filter_map(|(node, &size)| Some(Rect::new(node.corner?, size))).collect();
    let origin = Rect::around(rects.iter().copied())?.min;
    let (across, down) = least_stretch(&clashes(&rects)?)?;
    let moved = |corner: Point| origin + Point::new((corner.x - origin.x) * across, (corner.y - origin.y) * down);
    Some(flow.nodes().iter().map(|node| Some(moved(node.corner?).rounded())).collect())
}

/// For each overlapping pair, the stretch across and the stretch down, either of which would part it.
fn clashes(rects: &[Rect]) -> Option<Vec<(f64, f64)>> {
    let space = Space::new(rects.to_vec());
    let mut clashes = Vec::new();
    for (index, a) in rects.iter().enumerate() {
        clashes.extend(space.overlapping(*a).filter(|&other| other > index).map(|other| {
            let b = &rects[other];
            let (left, upper) = (if a.min.x < b.min.x { a } else { b }, if a.min.y < b.min.y { a } else { b });
            (left.width() / (a.min.x - b.min.x).abs(), upper.height() / (a.min.y - b.min.y).abs())
        }));
        if clashes.len() > MOST_NEIGHBOURS * rects.len() {
            return None;
        }
    }
    Some(clashes)
}

fn least_stretch(clashes: &[(f64, f64)]) -> Option<(f64, f64)> {
    let downs = (0..).map(|step| 1.0 + f64::from(step) / 8.0).take_while(|&down| down <= MOST_STRETCH);
    let across = |down: f64| clashes.iter().filter(|clash| clash.1 > down).map(|clash| clash.0).fold(1.0, f64::max);
    let fair = downs.map(|down| (across(down), down)).filter(|&(across, _)| across <= MOST_STRETCH);
    fair.min_by(|a, b| (a.0 * a.1).total_cmp(&(b.0 * b.1)))
}

//! The automatic layout. A long flow is folded into bands, which are read like lines of text.

use super::band::{Band, Effort, Placed};
use super::structure::{Structure, Tie};
use crate::geometry::{Point, Size};
use crate::view::{Flow, Node, card};

/// The width of a typical canvas over its height.
const SCREEN: f64 = 1.6;
/// No band is cut shorter than this many columns.
const SHORTEST_BAND: usize = 6;
/// This few columns left over stay with the band before them.
const WIDOW: usize = 2;
const BAND_GAP: f64 = 96.0;
/// How much smaller a picture has to get to be worth one more flaw.
const FLAW_PENALTY: f64 = 0.05;
/// However many flaws a fold has, it beats a picture this many times larger.
const WORST_PENALTY: f64 = 2.0;
/// Larger flows are not searched for a better order: nobody takes them in at a glance.
const MOST_UNTANGLED: usize = 1000;

/// A corner for each node, by index.
pub fn tidy(flow: &Flow) -> Vec<Point> {
    let structure = Structure::of(flow);
    let folder = Folder::new(flow.nodes(), &structure);
    let longest = structure.columns.iter().max().map_or(0, |last| last + 1);
    let (mut best, mut best_length) = (folder.fold(longest, Effort::Quick), longest);
    let lengths = std::iter::successors(Some(SHORTEST_BAND), |length| Some(length + (length / 5).max(1)));
    for length in lengths.take_while(|&length| length < longest) {
        let picture = folder.fold(length, Effort::Quick);
        if picture.size.width > best.cost() {
            // Longer bands would only be wider still.
            break;
        } else if picture.cost() < best.cost() {
            (best, best_length) = (picture, length);
        }
    }
    if flow.nodes().len() > MOST_UNTANGLED { best } else { folder.fold(best_length, Effort::Thorough) }.corners
}

struct Picture {
    corners: Vec<Point>,
    size: Size,
    /// The lines that folds break, and those that stray from one band into another.
    flaws: usize,
}

impl Picture {
    /// Grows as the zoom at which all of it fits on a screen falls.
    fn cost(&self) -> f64 {
        self.size.width.max(self.size.height * SCREEN) * (1.0 + FLAW_PENALTY * self.flaws as f64).min(WORST_PENALTY)
    }
}

struct Folder<'a> {
    nodes: &'a [Node],
    structure: &'a Structure,
    /// Where each node comes when the parts are put end to end.
    places: Vec<usize>,
    /// For each part and column, how many lines a fold before that column would break.
    cuts: Vec<Vec<usize>>,
}

impl<'a> Folder<'a> {
    fn new(nodes: &'a [Node], structure: &'a Structure) -> Self {
        let Structure { graph, parts, columns, ties } = structure;
        let mut places = vec![0; nodes.len()];
        parts.iter().flatten().enumerate().for_each(|(place, &node)| places[node] = place);
        let cuts_of = |part: &Vec<usize>| {
            let mut cuts = vec![0; part.last().map_or(0, |&last| columns[last] + 1)];
            for link in part.iter().flat_map(|&node| graph.leaving(node)).filter(|link| ties[link.edge].shapes_layout())
            {
                // The spine stays a line across a fold; the others turn into chips.
                let weight = if ties[link.edge] == Tie::Spine { 1 } else { 2 };
                cuts[columns[link.from] + 1..=columns[link.to]].iter_mut().for_each(|cut| *cut += weight);
            }
            cuts
        };
        Self { nodes, structure, places, cuts: parts.iter().map(cuts_of).collect() }
    }

    /// The picture with bands of about `length` columns.
    fn fold(&self, length: usize, effort: Effort) -> Picture {
        let mut cut_lines = 0;
        let mut bands = Vec::new();
        for (part, cuts) in self.structure.parts.iter().zip(&self.cuts) {
            let (mut rest, mut first) = (&part[..], 0);
            while !rest.is_empty() {
                let end = band_end(cuts, first, length);
                cut_lines += cuts.get(end).unwrap_or(&0);
                let (members, later) = rest.split_at(rest.partition_point(|&node| self.structure.columns[node] < end));
                let placed = Band::new(self.nodes, self.structure, members, &self.places).place(effort);
                bands.push(Piece { members, placed, is_whole: members.len() == part.len() });
                (rest, first) = (later, end);
            }
        }
        let (corners, size) = self.stack(&bands);
        Picture { flaws: cut_lines + 2 * self.stray_lines(&bands, &corners), corners, size }
    }

    /// No way is kept clear between bands, except for the spine.
    fn stray_lines(&self, pieces: &[Piece<'_>], corners: &[Point]) -> usize {
        let Structure { graph, ties, .. } = self.structure;
        let strays_of = |piece: &Piece<'_>| {
            let first = self.places[piece.members[0]];
            let links = piece.members.iter().flat_map(|&node| graph.leaving(node));
            let leaving = links.filter(|link| !(first..first + piece.members.len()).contains(&self.places[link.to]));
            let strays = leaving.filter(|link| {
                let from = corners[link.from] + self.nodes[link.from].port_offset(link.row);
                ties[link.edge] != Tie::Spine && !ties[link.edge].is_jump(from, corners[link.to] + card::INPUT)
            });
            strays.count()
        };
        pieces.iter().map(strays_of).sum()
    }

    /// Puts the bands below one another, and the small parts that follow the first side by side.
    fn stack(&self, pieces: &[Piece<'_>]) -> (Vec<Point>, Size) {
        let sizes = pieces.iter().map(|piece| piece.placed.size);
        let whole = pieces.iter().filter(|piece| piece.is_whole).map(|piece| piece.placed.size);
        let area: f64 = whole.map(|size| (size.width + BAND_GAP) * (size.height + BAND_GAP)).sum();
        let room = sizes.map(|size| size.width).fold((area * SCREEN).sqrt(), f64::max);

        let mut corners = vec![Point::default(); self.nodes.len()];
        let mut total = Size::default();
        let mut next = Point::default();
        for (index, Piece { members, placed, is_whole }) in pieces.iter().enumerate() {
            let joins_row = index > 1 && *is_whole && pieces[index - 1].is_whole && next.x + placed.size.width <= room;
            if index > 0 && !joins_row {
                next = Point::new(0.0, total.height + BAND_GAP);
            }
            members.iter().zip(&placed.corners).for_each(|(&node, &corner)| corners[node] = next + corner);
            total.width = total.width.max(next.x + placed.size.width);
            total.height = total.height.max(next.y + placed.size.height);
            next.x += placed.size.width + BAND_GAP;
        }
        (corners, total)
    }
}

struct Piece<'a> {
    members: &'a [usize],
    placed: Placed,
    /// Whether it is all of its part.
    is_whole: bool,
}

/// The column before which to fold: the last of those near `length` where fewest lines break.
fn band_end(cuts: &[usize], first: usize, length: usize) -> usize {
    if (cuts.len() - first).saturating_sub(WIDOW) <= length {
        return cuts.len();
    }
    let shortest = (length - length.min(24) / 3).max(SHORTEST_BAND);
    (first + shortest..=first + length).rev().min_by_key(|&end| cuts[end]).unwrap_or(cuts.len())
}

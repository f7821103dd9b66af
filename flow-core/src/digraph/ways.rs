//! Whether every way to a point passes one of a few others, told without going through the graph again.

use super::Digraph;

/// Looking at more for each question would cost as much as a search.
const MOST_GATES: usize = 16;

/// The ways from one root. Points are numbered in the order in which a depth-first search reaches them.
pub struct Ways {
    numbers: Vec<Option<usize>>,
    /// Each point is below those on the way by which the search reached it.
    first_ways: Ancestry,
    /// Each point is below those that are on every way to it.
    dominators: Ancestry,
}

impl Ways {
    pub fn new(root: usize, graph: &Digraph) -> Self {
        let (mut numbers, mut points, mut parents) = (vec![None; graph.points()], Vec::new(), Vec::new());
        let mut open = vec![(root, 0)];
        while let Some((point, parent)) = open.pop() {
            if numbers[point].is_none() {
                numbers[point] = Some(points.len());
                open.extend(graph.after(point).iter().map(|&next| (next, points.len())));
                points.push(point);
                parents.push(parent);
            }
        }
        let before = Digraph::new(points.len(), graph.arcs().filter_map(|(from, to)| numbers[to].zip(numbers[from])));
        Self { dominators: Ancestry::of(&dominators(&parents, &before)), first_ways: Ancestry::of(&parents), numbers }
    }

    /// Whether one of `gates`, which `point` is not among, is passed on every way to it. None if it takes a search.
    pub fn always_pass(&self, gates: &[usize], point: usize) -> Option<bool> {
        let Some(point) = self.numbers[point] else { return Some(true) };
        if gates.len() > MOST_GATES {
            return None;
        }
        let gates = || gates.iter().filter_map(|&gate| self.numbers[gate]);
        if gates().any(|gate| self.dominators.holds(gate, point)) {
            return Some(true);
        }
        (gates().count() == 1 || !gates().any(|gate| self.first_ways.holds(gate, point))).then_some(false)
    }
}

/// The nearest dominator of each point, by Lengauer and Tarjan's method. `before` has the arcs reversed.
fn dominators(parents: &[usize], before: &Digraph) -> Vec<usize> {
    let all = || (0..parents.len()).collect::<Vec<_>>();
    let mut forest = Forest { semis: all(), above: all(), best: all(), trail: Vec::new() };
    let (mut nearest, mut waiting) = (vec![0; parents.len()], vec![Vec::new(); parents.len()]);
    for (point, &parent) in parents.iter().enumerate().skip(1).rev() {
        for &earlier in before.after(point) {
            let best = forest.best_above(earlier);
            forest.semis[point] = forest.semis[point].min(forest.semis[best]);
        }
        waiting[forest.semis[point]].push(point);
        forest.above[point] = parent;
        for below in std::mem::take(&mut waiting[parent]) {
            let best = forest.best_above(below);
            nearest[below] = if forest.semis[best] < forest.semis[below] { best } else { parent };
        }
    }
    for point in 1..nearest.len() {
        if nearest[point] != forest.semis[point] {
            nearest[point] = nearest[nearest[point]];
        }
    }
    nearest
}

/// The points that have been gone through, hung from their parents. A top is above itself.
struct Forest {
    semis: Vec<usize>,
    above: Vec<usize>,
    /// The point with the least semidominator, from each up to but without the one that it has `above`.
    best: Vec<usize>,
    trail: Vec<usize>,
}

impl Forest {
    /// Hangs every point on the way straight from the top, so that no way is climbed twice.
    fn best_above(&mut self, point: usize) -> usize {
        let mut at = point;
        while self.above[self.above[at]] != self.above[at] {
            self.trail.push(at);
            at = self.above[at];
        }
        while let Some(at) = self.trail.pop() {
            let up = self.above[at];
            if self.semis[self.best[up]] < self.semis[self.best[at]] {
                self.best[at] = self.best[up];
            }
            self.above[at] = self.above[up];
        }
        self.best[point]
    }
}

/// A tree, laid out in a row in which each point is followed by all that are below it.
struct Ancestry {
    places: Vec<usize>,
    sizes: Vec<usize>,
}

impl Ancestry {
    /// The root is 0, and each other point has a greater number than its parent.
    fn of(parents: &[usize]) -> Self {
        let mut sizes = vec![1; parents.len()];
        (1..parents.len()).rev().for_each(|point| sizes[parents[point]] += sizes[point]);
        let (mut places, mut used) = (vec![0; parents.len()], vec![1; parents.len()]);
        for (point, &parent) in parents.iter().enumerate().skip(1) {
            places[point] = places[parent] + used[parent];
            used[parent] += sizes[point];
        }
        Self { places, sizes }
    }

    fn holds(&self, upper: usize, lower: usize) -> bool {
        (self.places[upper]..self.places[upper] + self.sizes[upper]).contains(&self.places[lower])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_answer_is_that_of_a_search_and_one_gate_always_gets_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let points = random.usize(2..16);
            let arcs =
                Vec::from_iter((0..random.usize(..3 * points)).map(|_| [(); 2].map(|()| random.usize(..points))));
            let graph = Digraph::new(points, arcs.iter().map(|&[from, to]| (from, to)));
            let gates = Vec::from_iter((0..random.usize(..4)).map(|_| random.usize(..points)));
            let mut reached = Vec::from_iter((0..points).map(|point| gates.contains(&point)));
            graph.explore([0], &mut reached);
            let ways = Ways::new(0, &graph);
            for point in (0..points).filter(|point| !gates.contains(point)) {
                match ways.always_pass(&gates, point) {
                    Some(answer) => assert_eq!(answer, !reached[point], "{arcs:?}, {gates:?}, {point}"),
                    None => assert!(gates.len() > 1),
                }
            }
        }
    }
}

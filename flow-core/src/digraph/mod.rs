//! A graph of numbered points. Nothing here recurses, since a flow may be one long chain.

mod ways;

pub use ways::Ways;

pub struct Digraph {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Digraph {
    /// Each point keeps its arcs in the order given.
    pub fn new(points: usize, arcs: impl DoubleEndedIterator<Item = (usize, usize)> + Clone) -> Self {
        let mut starts = vec![0; points + 1];
        arcs.clone().for_each(|(from, _)| starts[from] += 1);
        (0..points).for_each(|point| starts[point + 1] += starts[point]);
        let mut targets = vec![0; starts[points]];
        for (from, to) in arcs.rev() {
            starts[from] -= 1;
            targets[starts[from]] = to;
        }
        Self { starts, targets }
    }

    pub fn points(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn after(&self, point: usize) -> &[usize] {
        &self.targets[self.starts[point]..self.starts[point + 1]]
    }

    pub fn arcs(&self) -> impl DoubleEndedIterator<Item = (usize, usize)> + Clone {
        (0..self.points()).flat_map(|from| self.after(from).iter().map(move |to| (from, *to)))
    }

    pub fn reversed(&self) -> Self {
        Self::new(self.points(), self.arcs().map(|(from, to)| (to, from)))
    }

    /// The unseen points that `roots` lead to, each after those that it leads to, loops apart. They become seen.
    pub fn explore(&self, roots: impl IntoIterator<Item = usize>, seen: &mut [bool]) -> Vec<usize> {
        let (mut finished, mut open) = (Vec::new(), Vec::new());
        for root in roots {
            if !std::mem::replace(&mut seen[root], true) {
                open.push((root, self.after(root).iter()));
            }
            while let Some((point, rest)) = open.last_mut() {
                match rest.find(|next| !seen[**next]) {
                    Some(&next) => {
                        seen[next] = true;
                        open.push((next, self.after(next).iter()));
                    }
                    None => {
                        finished.push(*point);
                        open.pop();
                    }
                }
            }
        }
        finished
    }

    /// Whether each point can be reached from `roots`.
    pub fn reach(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut seen = vec![false; self.points()];
        self.explore(roots, &mut seen);
        seen
    }

    /// For each point, one that stands for all those which it can both reach and be reached from.
    pub fn components(&self) -> Vec<usize> {
        let order = self.explore(0..self.points(), &mut vec![false; self.points()]);
        let (reversed, mut seen, mut leaders) = (self.reversed(), vec![false; self.points()], vec![0; self.points()]);
        for leader in order.into_iter().rev() {
            reversed.explore([leader], &mut seen).into_iter().for_each(|member| leaders[member] = leader);
        }
        leaders
    }
}

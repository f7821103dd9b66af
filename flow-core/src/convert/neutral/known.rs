//! Which variables surely have a value on arriving at a step.

use super::{Exit, Flow};
use crate::digraph::{Digraph, Ways};
use indexmap::IndexMap;
use rustc_hash::FxHashSet;

/// The variables that dominators do not settle are followed through the flow, so many at once.
type Batch = u128;
const BATCH: usize = Batch::BITS as usize;

pub struct Known(FxHashSet<(usize, String)>);

impl Known {
    /// Answers for the pairs of a step and a variable in `asked`. Constants and the results of calls do not count.
    pub fn of<'n>(flow: &Flow, asked: impl IntoIterator<Item = (usize, &'n str)>) -> Self {
        let mut readers: IndexMap<&str, Vec<usize>> = IndexMap::new();
        asked.into_iter().for_each(|(step, name)| readers.entry(name).or_default().push(step));
        let given = |exit: &Exit| -> Vec<usize> {
            let saved = exit.saves.iter().filter(|field| field.required.value).map(|field| &field.name);
            let names = saved.chain(exit.sets.iter().map(|assignment| &assignment.variable));
            names.filter_map(|name| readers.get_index_of(name.value.as_str())).collect()
        };
        let arcs = |exits: &[Exit]| exits.iter().map(|exit| (exit.to, given(exit))).collect::<Vec<_>>();
        // One more point stands for being interrupted, wherever that is.
        let anywhere = flow.steps.len();
        let mut leaving: Vec<_> =
            flow.steps.iter().map(|step| arcs(&step.exits)).chain([arcs(&flow.anywhere)]).collect();
        for (arcs, _) in leaving.iter_mut().zip(&flow.steps).filter(|(_, step)| step.interruptible) {
            arcs.push((anywhere, Vec::new()));
        }
        let is_reached = flow.graph().reach(flow.start.into_iter().chain(flow.anywhere.iter().map(|exit| exit.to)));
        let order: Vec<usize> = flow.in_order().into_iter().chain([anywhere]).collect();
        let mut ranks = vec![0; order.len()];
        order.iter().enumerate().for_each(|(rank, &step)| ranks[step] = rank);

        let (mut known, mut doubtful) = (FxHashSet::default(), Vec::new());
        let (ways, setters) = ways(flow.start, &leaving, readers.len());
        for (variable, (name, steps)) in readers.iter().enumerate() {
            for &step in steps.iter().filter(|&&step| is_reached[step]) {
                match ways.always_pass(&setters[variable], step) {
                    Some(is_set) => known.extend(is_set.then(|| (step, (*name).to_owned()))),
                    None => doubtful.push(variable),
                }
            }
        }
        doubtful.dedup();
        for batch in doubtful.chunks(BATCH) {
            let bit = |variable: &usize| batch.binary_search(variable).map_or(0, |place| Batch::from(true) << place);
            let mut unset: Vec<Batch> = vec![0; order.len()];
            flow.start.into_iter().for_each(|start| unset[start] = Batch::MAX);
            let mut pending: std::collections::BTreeSet<usize> = flow.start.iter().map(|&it| ranks[it]).collect();
            while let Some(step) = pending.pop_first().map(|rank| order[rank]) {
                for (to, given) in &leaving[step] {
                    let added = unset[step] & !given.iter().fold(0, |bits, it| bits | bit(it)) & !unset[*to];
                    unset[*to] |= added;
                    pending.extend((added != 0).then_some(ranks[*to]));
                }
            }
            for (variable, (name, steps)) in batch.iter().filter_map(|&it| Some((it, readers.get_index(it)?))) {
                let sure = steps.iter().filter(|&&step| is_reached[step] && unset[step] & bit(&variable) == 0);
                known.extend(sure.map(|&step| (step, (*name).to_owned())));
            }
        }
        Self(known)
    }

    pub fn has(&self, step: usize, variable: &str) -> bool {
        self.0.contains(&(step, variable.to_owned()))
    }
}

/// The ways through the steps, with a further point on each exit, and for each variable the points that set it.
fn ways(start: Option<usize>, leaving: &[Vec<(usize, Vec<usize>)>], variables: usize) -> (Ways, Vec<Vec<usize>>) {
    let root = leaving.len();
    let (mut arcs, mut setters) = (Vec::from_iter(start.map(|start| (root, start))), vec![Vec::new(); variables]);
    let mut points = root + 1;
    for (from, exits) in leaving.iter().enumerate() {
        for (to, given) in exits {
            arcs.extend([(from, points), (points, *to)]);
            given.iter().for_each(|&variable| setters[variable].push(points));
            points += 1;
        }
    }
    (Ways::new(root, &Digraph::new(points, arcs.iter().copied())), setters)
}

//! The shortest path on which a variable is unset at a reading. Each call on it returns to where it was made.

use super::chart::{Chart, Effect};
use crate::tree::Key;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Sub-flows that each run the next twice make paths that nobody could follow.
const LONGEST_PATH: usize = 200_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    point: usize,
    is_unset: bool,
    /// Within a call that will return: the routine, and whether the variable was unset on entering it.
    call: Option<(usize, bool)>,
}

/// One way to a spot. The numbers are those of other steps.
#[derive(Clone, Copy)]
struct Step {
    spot: Spot,
    /// In points, from the start or from the entry of `spot.call`.
    length: usize,
    /// In nodes and edges, likewise.
    cost: usize,
    previous: Option<usize>,
    /// The last step of the call that `previous` made.
    returned: Option<usize>,
}

/// The steps that wait for a call to return, and those by which it does.
#[derive(Default)]
struct Meeting {
    callers: Vec<usize>,
    returns: Vec<usize>,
}

struct Search<'c, 'a> {
    chart: &'c Chart<'a>,
    steps: Vec<Step>,
    waiting: BinaryHeap<Reverse<(usize, usize)>>,
}

/// The nearest of `goals` at which `variable` can be unset, and the way there. The work is taken from `budget`.
pub fn shortest(
    chart: &Chart<'_>,
    variable: usize,
    goals: &FxHashSet<usize>,
    budget: &mut usize,
) -> Option<(usize, Vec<Key>)> {
    let mut search = Search { chart, steps: Vec::new(), waiting: BinaryHeap::new() };
    let last = search.run(variable, goals).map(|last| (search.steps[last], last));
    let last = last.filter(|(step, _)| step.length <= LONGEST_PATH);
    *budget =
        budget.saturating_sub(search.steps.len() + chart.routines.len() + last.map_or(0, |(step, _)| step.length));
    last.map(|(step, last)| (step.spot.point, search.path(last)))
}

impl Search<'_, '_> {
    fn run(&mut self, variable: usize, goals: &FxHashSet<usize>) -> Option<usize> {
        let chart = self.chart;
        for routine in chart.routines.iter().filter(|routine| routine.is_root) {
            self.offer(Spot { point: routine.entry, is_unset: true, call: None }, None, None);
        }
        let (mut settled, mut meetings) = (FxHashSet::default(), FxHashMap::<(usize, bool), Meeting>::default());
        while let Some(Reverse((_, step))) = self.waiting.pop() {
            let spot = self.steps[step].spot;
            if !settled.insert(spot) {
                continue;
            }
            if spot.is_unset && spot.call.is_none() && goals.contains(&spot.point) {
                return Some(step);
            }
            if let Some(call) = spot.call.filter(|(routine, _)| chart.routines[*routine].exit == spot.point) {
                let meeting = meetings.entry(call).or_default();
                meeting.returns.push(step);
                meeting.callers.iter().for_each(|caller| self.go_on(*caller, spot.is_unset, Some(step)));
            }
            match chart.points[spot.point].effect {
                Effect::Call(callee) => {
                    let (call, point) = ((callee, spot.is_unset), chart.routines[callee].entry);
                    self.offer(Spot { point, call: Some(call), ..spot }, None, None);
                    if spot.call.is_none() {
                        self.offer(Spot { point, ..spot }, Some(step), None);
                    }
                    let meeting = meetings.entry(call).or_default();
                    meeting.callers.push(step);
                    meeting
                        .returns
                        .iter()
                        .for_each(|&last| self.go_on(step, self.steps[last].spot.is_unset, Some(last)));
                }
                Effect::Set(set) if set == variable => self.go_on(step, false, None),
                Effect::SetAll => self.go_on(step, false, None),
                effect => self.go_on(step, spot.is_unset || effect == Effect::Clear(variable), None),
            }
        }
        None
    }

    fn go_on(&mut self, step: usize, is_unset: bool, returned: Option<usize>) {
        let spot = self.steps[step].spot;
        for &point in self.chart.graph.after(spot.point) {
            self.offer(Spot { point, is_unset, ..spot }, Some(step), returned);
        }
    }

    fn offer(&mut self, spot: Spot, previous: Option<usize>, returned: Option<usize>) {
        let (mut length, mut cost) = (1usize, usize::from(self.chart.points[spot.point].shown.is_some()));
        for earlier in previous.into_iter().chain(returned).map(|step| &self.steps[step]) {
            (length, cost) = (length.saturating_add(earlier.length), cost.saturating_add(earlier.cost));
        }
        self.waiting.push(Reverse((cost, self.steps.len())));
        self.steps.push(Step { spot, length, cost, previous, returned });
    }

    fn path(&self, last: usize) -> Vec<Key> {
        let (mut path, mut open) = (Vec::new(), vec![last]);
        while let Some(step) = open.pop() {
            let Step { spot, previous, returned, .. } = self.steps[step];
            path.extend(self.chart.points[spot.point].shown);
            open.extend(previous.into_iter().chain(returned));
        }
        path.reverse();
        path
    }
}

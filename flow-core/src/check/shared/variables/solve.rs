//! Definite assignment: at which of its readings can a variable be unset?
//!
//! Most variables are set shortly before they are read, which a short search backwards proves, and dominators settle
//! most others. The rest go through the whole chart as bits, a word of them at a time. Each flow is then solved once
//! for all its callers, relative to its entry.

use super::chart::{Chart, Effect, Reading};
use crate::digraph::{Digraph, Ways};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

type Bits = u128;

/// How far the search backwards may go for each reading.
const STEPS_BACK: usize = 100;

/// What is known on arriving at a point.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct State {
    /// The variables that some path from the flow's entry leaves as they were.
    untouched: Bits,
    /// Those that some path clears, and does not set again.
    cleared: Bits,
}

impl State {
    fn unset(self, on_entry: Bits) -> Bits {
        self.untouched & on_entry | self.cleared
    }
}

/// Each variable that can be unset where it is read, with those readings.
pub fn faults<'c, 'a>(chart: &'c Chart<'a>) -> Vec<(usize, Vec<&'c Reading<'a>>)> {
    let suspects = suspects(chart);
    if suspects.is_empty() {
        return Vec::new();
    }
    let gates = Gates::new(chart);
    let (mut faults, mut doubtful) = (Vec::new(), Vec::new());
    for variable in suspects {
        match gates.unset_readings(variable) {
            Some(readings) => faults.push((variable, readings)),
            None => doubtful.push(variable),
        }
    }
    let mut solver = Solver::new(chart);
    for batch in doubtful.chunks(Bits::BITS as usize) {
        batch.iter().enumerate().for_each(|(place, variable)| solver.bits[*variable] = 1 << place);
        let on_entry = solver.solve();
        for &variable in batch {
            let bit = std::mem::take(&mut solver.bits[variable]);
            let is_unset = |reading: &&Reading<'_>| {
                let known = solver.states[reading.point].zip(on_entry[reading.routine]);
                known.is_some_and(|(state, on_entry)| state.unset(on_entry) & bit != 0)
            };
            faults.push((variable, chart.readings[variable].iter().filter(is_unset).collect::<Vec<_>>()));
        }
    }
    faults.retain(|(_, readings)| !readings.is_empty());
    faults.sort_by_key(|(variable, _)| *variable);
    faults
}

/// Where each variable is set, and the ways to each point from the entry of its flow.
struct Gates<'c, 'a> {
    chart: &'c Chart<'a>,
    ways: Ways,
    /// None for a variable that is also cleared.
    setters: Vec<Option<Vec<usize>>>,
    /// With sub-flows, a way round its setters does not prove that a variable is unset.
    has_calls: bool,
}

impl<'c, 'a> Gates<'c, 'a> {
    fn new(chart: &'c Chart<'a>) -> Self {
        let mut setters = vec![Some(Vec::new()); chart.readings.len()];
        for (index, point) in chart.points.iter().enumerate() {
            match point.effect {
                Effect::Set(variable) => setters[variable].iter_mut().for_each(|points| points.push(index)),
                Effect::Clear(variable) => setters[variable] = None,
                Effect::Nothing | Effect::SetAll | Effect::Call(_) => {}
            }
        }
        let has_calls = chart.routines.iter().any(|routine| !routine.is_root)
            || chart.points.iter().any(|point| matches!(point.effect, Effect::Call(_)));
        let root = chart.points.len();
        let open = chart.graph.arcs().filter(|(from, _)| chart.points[*from].effect != Effect::SetAll);
        let graph = Digraph::new(root + 1, open.chain(chart.routines.iter().map(|routine| (root, routine.entry))));
        Self { chart, ways: Ways::new(root, &graph), setters, has_calls }
    }

    /// None if that takes solving.
    fn unset_readings(&self, variable: usize) -> Option<Vec<&'c Reading<'a>>> {
        let (setters, mut unset) = (self.setters[variable].as_ref()?, Vec::new());
        for reading in &self.chart.readings[variable] {
            match self.ways.always_pass(setters, reading.point)? {
                true => {}
                false if self.has_calls => return None,
                false => unset.push(reading),
            }
        }
        Some(unset)
    }
}

/// The variables that are not plainly set on every way to each of their readings.
fn suspects(chart: &Chart<'_>) -> Vec<usize> {
    let (before, mut is_cleared) = (chart.graph.reversed(), vec![false; chart.readings.len()]);
    for point in &chart.points {
        if let Effect::Clear(variable) = point.effect {
            is_cleared[variable] = true;
        }
    }
    let mut seen_for = vec![usize::MAX; chart.points.len()];
    let mut is_plainly_set = |variable: usize| {
        let mut open: Vec<usize> = chart.readings[variable].iter().map(|reading| reading.point).collect();
        let mut steps = open.len() * STEPS_BACK;
        while let Some(point) = open.pop() {
            let effect = chart.points[point].effect;
            let is_set = effect == Effect::Set(variable) || effect == Effect::SetAll;
            if is_set || std::mem::replace(&mut seen_for[point], variable) == variable {
                continue;
            }
            let earlier = before.after(point);
            if earlier.is_empty() || earlier.len() > steps {
                return false;
            }
            steps -= earlier.len();
            open.extend(earlier);
        }
        true
    };
    (0..chart.readings.len()).filter(|variable| is_cleared[*variable] || !is_plainly_set(*variable)).collect()
}

struct Solver<'c, 'a> {
    chart: &'c Chart<'a>,
    /// The bit of each variable of this batch.
    bits: Vec<Bits>,
    /// None where the flow's entry does not lead.
    states: Vec<Option<State>>,
    /// The points, each before those that it leads to, loops apart; and the place of each in that order.
    order: Vec<usize>,
    ranks: Vec<usize>,
    /// For each routine, the points at which it calls another, with that one.
    calls: Vec<Vec<(usize, usize)>>,
}

impl<'c, 'a> Solver<'c, 'a> {
    fn new(chart: &'c Chart<'a>) -> Self {
        let (mut seen, mut order, mut calls) = (vec![false; chart.points.len()], Vec::new(), Vec::new());
        for routine in &chart.routines {
            let points = chart.graph.explore([routine.entry], &mut seen);
            let call = |&point: &usize| match chart.points[point].effect {
                Effect::Call(callee) => Some((point, callee)),
                _ => None,
            };
            calls.push(points.iter().filter_map(call).collect());
            order.extend(points.into_iter().rev());
        }
        let mut ranks = vec![0; chart.points.len()];
        order.iter().enumerate().for_each(|(rank, point)| ranks[*point] = rank);
        Self { chart, bits: vec![0; chart.readings.len()], states: vec![None; chart.points.len()], order, ranks, calls }
    }

    /// Returns the variables that can be unset on entering each routine, unless it is never entered.
    fn solve(&mut self) -> Vec<Option<Bits>> {
        let chart = self.chart;
        self.states.fill(None);
        chart.callees_first.iter().for_each(|routine| self.spread(chart.routines[*routine].entry));
        let mut on_entry: Vec<_> = chart.routines.iter().map(|routine| routine.is_root.then_some(Bits::MAX)).collect();
        for &caller in chart.callees_first.iter().rev() {
            for &(point, callee) in &self.calls[caller] {
                if let Some((state, unset)) = self.states[point].zip(on_entry[caller]) {
                    *on_entry[callee].get_or_insert(0) |= state.unset(unset);
                }
            }
        }
        on_entry
    }

    fn spread(&mut self, entry: usize) {
        self.states[entry] = Some(State { untouched: Bits::MAX, cleared: 0 });
        // A loop waits for the next round, so that it is gone through once for all that has changed in this one.
        let (mut waiting, mut last) = (BinaryHeap::from([Reverse((0usize, self.ranks[entry]))]), None);
        while let Some(Reverse((round, rank))) = waiting.pop() {
            let (point, is_repeat) = (self.order[rank], last.replace((round, rank)) == Some((round, rank)));
            let Some(after) = self.leaving(point).filter(|_| !is_repeat) else { continue };
            for &next in self.chart.graph.after(point) {
                let known = self.states[next].unwrap_or_default();
                let merged =
                    State { untouched: known.untouched | after.untouched, cleared: known.cleared | after.cleared };
                if self.states[next].replace(merged) != Some(merged) {
                    waiting.push(Reverse((round + usize::from(self.ranks[next] <= rank), self.ranks[next])));
                }
            }
        }
    }

    fn leaving(&self, point: usize) -> Option<State> {
        let (kept, cleared) = match self.chart.points[point].effect {
            Effect::Nothing => (Bits::MAX, 0),
            Effect::Set(variable) => (!self.bits[variable], 0),
            Effect::SetAll => (0, 0),
            Effect::Clear(variable) => (Bits::MAX, self.bits[variable]),
            Effect::Call(callee) => {
                self.states[self.chart.routines[callee].exit].map(|end| (end.untouched, end.cleared))?
            }
        };
        self.states[point]
            .map(|state| State { untouched: state.untouched & kept, cleared: state.cleared & kept | cleared })
    }
}

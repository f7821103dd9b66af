//! Copying each sub-flow to the places that run it.

use super::{Exit, Flow, Origin, Pace, Scribe, Step, TooLarge, Word};
use crate::digraph::Digraph;
use crate::limits::{MAX_FILE_BYTES, MAX_NODES};

/// About what a node, an exit or a field takes in a file, apart from its wording.
const FRAME_BYTES: usize = 100;

/// What has been copied so far.
#[derive(Default)]
pub struct Budget {
    steps: usize,
    bytes: usize,
}

impl Budget {
    pub fn step(&mut self, step: &Step) -> Result<(), TooLarge> {
        self.steps += 1;
        self.bytes += FRAME_BYTES + step.id.value.len() + step.instruction.bytes() + step.line.bytes();
        self.bytes += step.calls.iter().map(|call| call.input.bytes()).sum::<usize>();
        step.exits.iter().try_for_each(|exit| self.exit(exit))?;
        self.check()
    }

    pub fn exit(&mut self, exit: &Exit) -> Result<(), TooLarge> {
        self.bytes += FRAME_BYTES * (1 + exit.saves.len()) + exit.words.bytes();
        self.bytes += exit.sets.iter().map(|assignment| assignment.value.bytes()).sum::<usize>();
        self.check()
    }

    fn check(&self) -> Result<(), TooLarge> {
        // Many of the steps are folded away later, and the result is held to the real limits when it is opened.
        if self.steps > 2 * MAX_NODES || self.bytes > MAX_FILE_BYTES { Err(TooLarge) } else { Ok(()) }
    }
}

/// The flows that no other runs, and the first of each ring of flows that only run one another.
pub fn roots(flows: &[Flow]) -> Vec<usize> {
    let runs = flows.iter().enumerate().flat_map(|(i, flow)| flow.steps.iter().filter_map(move |s| Some((i, s.runs?))));
    let runs: Vec<(usize, usize)> = runs.collect();
    let rings = Digraph::new(flows.len(), runs.iter().copied()).components();
    let mut is_covered = vec![false; flows.len()];
    runs.iter().filter(|&&(from, to)| rings[from] != rings[to]).for_each(|&(_, to)| is_covered[rings[to]] = true);
    (0..flows.len()).filter(|&flow| !std::mem::replace(&mut is_covered[rings[flow]], true)).collect()
}

enum Task {
    /// Of the step with that index.
    Expand(usize),
    /// That flow is no longer being run.
    Leave(usize),
}

/// The flow `root` with no step that runs another.
pub fn whole(flows: &[Flow], root: usize, budget: &mut Budget, scribe: &mut Scribe<'_>) -> Result<Flow, TooLarge> {
    let mut whole = flows[root].clone();
    whole.steps.iter().try_for_each(|step| budget.step(step))?;
    // A format may have to name each of the flow's tools at every step.
    let offered = whole.offers.iter().map(|offer| FRAME_BYTES * (1 + offer.parameters.len())).sum::<usize>();
    budget.bytes = budget.bytes.saturating_add(offered.saturating_mul(whole.steps.len()));
    budget.check()?;
    let mut running = rustc_hash::FxHashSet::from_iter([root]);
    let mut tasks: Vec<Task> = (0..whole.steps.len()).rev().map(Task::Expand).collect();
    while let Some(task) = tasks.pop() {
        let caller = match task {
            Task::Expand(caller) => caller,
            Task::Leave(flow) => {
                running.remove(&flow);
                continue;
            }
        };
        let Some(index) = whole.steps[caller].runs.take() else { continue };
        let (called, first) = (&flows[index], whole.steps.len());
        let Some(start) = called.start.filter(|_| running.insert(index)) else {
            let why = "A sub-flow that is already running, or has no start, is skipped, as it was before.";
            scribe.approximate(&whole.steps[caller].origin, why);
            continue;
        };
        let inlined = "The sub-flow is copied to each place that runs it.";
        scribe.approximate(&called.origin.clone().and(whole.steps[caller].origin.clone()), inlined);
        scribe.approximate(&called.name.origin, "The name of a sub-flow begins the id of each of its nodes.");
        for word in called.about.iter().chain(&called.purpose) {
            scribe.excuse(&word.origin, "A sub-flow becomes part of the flow that runs it, and has no settings.");
        }
        let back = first + called.steps.len();
        let name = super::identifier(&called.name.value).to_lowercase();
        let prefix = name.split('_').take(2).collect::<Vec<_>>().join("_");
        for mut step in called.steps.iter().cloned() {
            budget.step(&step)?;
            let origin = Origin::roughly(step.id.origin, "Its id begins with the name of its sub-flow.");
            step.id = Word { value: format!("{prefix}_{}", step.id.value), origin };
            step.exits.iter_mut().for_each(|exit| exit.to += first);
            if step.pace == Pace::Ends {
                step.pace = if step.prompt().is_blank() { Pace::Silent } else { Pace::MovesOn };
                step.exits = vec![Exit::to(back)];
            }
            whole.steps.push(step);
        }
        let onwards = std::mem::replace(&mut whole.steps[caller].exits, vec![Exit::to(first + start)]);
        whole.add(Step::made(format!("{prefix}_done"), onwards));
        tasks.push(Task::Leave(index));
        tasks.extend((first..back).rev().map(Task::Expand));
    }
    Ok(whole)
}

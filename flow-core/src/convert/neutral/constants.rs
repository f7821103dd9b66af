//! Values that are there from the start.

use super::scribe::SECRET;
use super::{Flow, Scribe, Step, Text, TooLarge, Word};
use crate::limits::MAX_FILE_BYTES;
use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use std::mem::take;

impl Flow {
    /// Makes constants of what the first steps set, and gives their calls to the first step that does more.
    pub fn hoist_constants(&mut self, scribe: &mut Scribe<'_>) {
        let (arrivals, mut is_kept, mut calls) = (self.arrivals(), vec![true; self.steps.len()], Vec::new());
        while let Some(start) = self.start.filter(|start| arrivals[*start] == 1)
            && let Some(exit) = self.steps[start].passage()
        {
            let has_calls = !(calls.is_empty() && self.steps[start].calls.is_empty() && exit.calls.is_empty());
            let values = exit.sets.iter().map(|assignment| {
                let mut value = assignment.value.clone();
                value.fill_in(|name| self.constants.get(name).filter(|word| word.value.len() < 256));
                let origin = assignment.value.origin.clone().and(assignment.variable.origin.clone());
                let origin = if assignment.value.literal().is_some() { origin } else { origin.roughly(WRITTEN_OUT) };
                Some((assignment.variable.value.clone(), Word { value: value.literal()?, origin }))
            });
            let Some(values) = values.collect::<Option<Vec<_>>>() else { break };
            if has_calls && (arrivals[exit.to] > 1 || !values.is_empty())
                || values.iter().any(|(name, _)| self.constants.contains_key(name))
            {
                break;
            }
            (self.start, is_kept[start]) = (Some(exit.to), false);
            self.constants.extend(values);
            let step = take(&mut self.steps[start]);
            step.fold_passage("part of how the flow starts", scribe);
            calls.extend(step.calls.into_iter().chain(step.exits.into_iter().flat_map(|exit| exit.calls)));
        }
        if let Some(start) = self.start {
            self.steps[start].calls.splice(..0, calls);
        }
        self.keep(&is_kept);
    }

    /// Removes the constants that a model must not see, and those that no wording or test reads.
    pub fn prune_constants(&mut self, scribe: &mut Scribe<'_>) {
        let mut read: FxHashSet<String> = FxHashSet::default();
        self.each_text(|text| read.extend(text.readings().map(|reading| reading.name.clone())));
        read.extend(self.steps.iter().flat_map(Step::tested).map(|reading| reading.name.clone()));
        self.constants.retain(|name, value| {
            let why = match scribe.is_secret(name, &value.value) {
                true => Some(SECRET),
                false if value.value.is_empty() => Some("It starts empty, as every variable does."),
                false => (!read.contains(name)).then_some("No wording reads it. If a tool needs it, set it there."),
            };
            why.inspect(|why| scribe.excuse(&value.origin, why)).is_none()
        });
    }

    /// Writes the constants after the first `kept` into the wording that reads them. Those that a step sets too stay.
    pub fn fill_in_constants(&mut self, kept: usize) -> Result<(), TooLarge> {
        let saved = self.exits().flat_map(|exit| &exit.saves).map(|field| field.name.value.clone());
        let saved: FxHashSet<String> = saved.collect();
        let rest = self.constants.split_off(kept.min(self.constants.len()));
        let (replaced, fixed): (IndexMap<_, _>, IndexMap<_, _>) =
            rest.into_iter().partition(|it| saved.contains(&it.0));
        self.constants.extend(replaced);
        let fixed: IndexMap<String, Word> =
            fixed.into_iter().map(|(name, it)| (name, it.roughly(WRITTEN_OUT))).collect();
        let mut bytes = 0;
        self.each_text(|text| {
            bytes += text.readings().filter_map(|it| Some(fixed.get(&it.name)?.value.len())).sum::<usize>();
            if bytes <= MAX_FILE_BYTES && text.readings().any(|reading| fixed.contains_key(&reading.name)) {
                text.origin = take(&mut text.origin).roughly(WRITTEN_OUT);
                text.fill_in(|name| fixed.get(name));
            }
        });
        // A test still reads the variable, so whoever judges it must be told the value.

        let tested: FxHashSet<&str> = self.steps.iter().flat_map(Step::tested).map(|reading| &*reading.name).collect();
        let tested: Vec<_> = fixed.into_iter().filter(|(name, _)| tested.contains(name.as_str())).collect();
        self.constants.extend(tested);
        if bytes > MAX_FILE_BYTES { Err(TooLarge) } else { Ok(()) }
    }

    fn each_text(&mut self, visit: impl FnMut(&mut Text)) {
        let of_steps = self.steps.iter_mut().flat_map(|step| step.texts());
        let global = self.anywhere.iter_mut().map(|exit| &mut exit.words);
        of_steps.chain(global).chain([&mut self.briefing]).for_each(visit);
    }
}

const WRITTEN_OUT: &str = "A value that never changes is written out where it is read.";

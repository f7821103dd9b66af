//! Taking out the steps that a format has no need of.

use super::{Exit, Field, Flow, Pace, Scribe, Step, When};
use std::mem::take;

const FOLDED: &str = "Folded away";
/// Of one field's choices, over all the exits that save it.
const MOST_COPIED_CHOICES: usize = 10_000;

impl Step {
    /// Its one exit, if it says nothing and decides nothing.
    pub(super) fn passage(&self) -> Option<&Exit> {
        match &self.exits[..] {
            [exit] if self.pace == Pace::Silent && self.instruction.is_blank() && exit.saves.is_empty() => Some(exit),
            _ => None,
        }
    }

    /// Accounts for a step that has no node of its own in the result.
    pub(super) fn fold(&self, into: &str, scribe: &mut Scribe<'_>) {
        scribe.became(&self.origin, FOLDED, into);
        for name in self.title.iter().chain([&self.id]) {
            scribe.excuse(&name.origin, "No node of its own is needed here, and so no name.");
        }
    }

    /// Accounts for a `passage` too.
    pub(super) fn fold_passage(&self, into: &str, scribe: &mut Scribe<'_>) {
        self.fold(into, scribe);
        for exit in &self.exits {
            scribe.became(&exit.origin, FOLDED, into);
            scribe.excuse(&exit.words.origin, "There is only one way on, so there is nothing to decide.");
        }
    }
}

impl Flow {
    /// What is worth doing for any format.
    pub(super) fn simplify(&mut self, scribe: &mut Scribe<'_>) {
        for step in &mut self.steps {
            if step.pace == Pace::Silent && step.exits.is_empty() {
                step.pace = Pace::Ends;
                scribe.approximate(&step.origin, "It says nothing and leads nowhere, so it becomes an ending.");
            }
            for field in step.exits.iter_mut().flat_map(|exit| &mut exit.saves) {
                self.variables.get(&field.name.value).into_iter().for_each(|declared| field.complete(declared));
            }
            merge_twins(step, scribe);
        }
        self.bypass(scribe);
    }

    /// Leads past the steps that do nothing at all.
    pub fn bypass(&mut self, scribe: &mut Scribe<'_>) {
        let next = |step: &Step| step.passage().filter(|exit| exit.is_bare() && step.calls.is_empty()).map(|it| it.to);
        let mut landings: Vec<Option<usize>> = vec![None; self.steps.len()];
        for first in 0..self.steps.len() {
            let (mut trail, mut at) = (Vec::new(), first);
            // A ring of such steps keeps the one at which it is entered.
            while landings[at].is_none() {
                landings[at] = Some(at);
                trail.push(at);
                at = next(&self.steps[at]).unwrap_or(at);
            }
            let landing = landings[at];
            trail.into_iter().for_each(|index| landings[index] = landing);
        }
        let landings: Vec<usize> = landings.into_iter().flatten().collect();
        let is_kept: Vec<bool> = landings.iter().enumerate().map(|(index, landing)| index == *landing).collect();
        for (index, step) in self.steps.iter().enumerate().filter(|(index, _)| !is_kept[*index]) {
            step.fold_passage(&format!("the way to {}", self.steps[landings[index]].id.value), scribe);
        }
        self.redirect(|to| landings[to]);
        self.keep(&is_kept);
    }

    /// Moves what silent steps set and call onto the exits that lead to them, for a format whose exits can do both.
    /// `can_set` tells whether the exits of a step can set a variable.
    pub fn absorb(&mut self, can_set: fn(&Step) -> bool, scribe: &mut Scribe<'_>) {
        let (arrivals, mut is_kept) = (self.arrivals(), vec![true; self.steps.len()]);
        for index in self.in_order() {
            let can_set = can_set(&self.steps[index]);
            let (mut exits, id) = (take(&mut self.steps[index].exits), self.steps[index].id.value.clone());
            for exit in &mut exits {
                while arrivals[exit.to] == 1
                    && let Some(onward) = self.steps[exit.to].passage()
                    && (onward.sets.is_empty()
                        || can_set && exit.calls.is_empty() && self.steps[exit.to].calls.is_empty())
                {
                    is_kept[exit.to] = false;
                    let step = take(&mut self.steps[exit.to]);
                    step.fold_passage(&format!("part of an exit of {id}"), scribe);
                    exit.calls.extend(step.calls);
                    for onward in step.exits {
                        exit.sets.extend(onward.sets);
                        exit.calls.extend(onward.calls);
                        exit.to = onward.to;
                    }
                }
                if arrivals[exit.to] == 1 && !exit.calls.is_empty() {
                    self.steps[exit.to].calls.splice(..0, take(&mut exit.calls));
                }
            }
            self.steps[index].exits = exits;
        }
        self.keep(&is_kept);
    }

    /// Lets a step with one exit take over those of the branch that follows it, for a format in which the model decides.
    pub fn merge_branches(&mut self, scribe: &mut Scribe<'_>) {
        let (arrivals, mut is_kept) = (self.arrivals(), vec![true; self.steps.len()]);
        for index in 0..self.steps.len() {
            let [exit] = &self.steps[index].exits[..] else { continue };
            let next = &self.steps[exit.to];
            let is_branch = next.pace == Pace::Silent && next.instruction.is_blank() && next.calls.is_empty();
            let is_plain = exit.words.is_blank() && exit.calls.is_empty() && exit.sets.is_empty();
            if !(is_branch && is_plain && exit.to != index && arrivals[exit.to] == 1) {
                continue;
            }
            let (exit, into) = (exit.clone(), format!("the exits of {}", self.steps[index].id.value));
            let mut branch = take(&mut self.steps[exit.to]);
            is_kept[exit.to] = false;
            branch.fold(&into, scribe);
            scribe.became(&exit.origin, FOLDED, &into);
            share_saves(exit.saves, &mut branch.exits, scribe);
            self.steps[index].exits = branch.exits;
        }
        self.keep(&is_kept);
    }

    /// Each step before those that it leads to, loops apart.
    pub fn in_order(&self) -> Vec<usize> {
        let roots = self.start.into_iter().chain(0..self.steps.len());
        let mut order = self.graph().explore(roots, &mut vec![false; self.steps.len()]);
        order.reverse();
        order
    }

    fn redirect(&mut self, to: impl Fn(usize) -> usize) {
        let exits = self.steps.iter_mut().flat_map(|step| &mut step.exits).chain(&mut self.anywhere);
        exits.for_each(|exit| exit.to = to(exit.to));
        self.start = self.start.map(to);
    }

    /// Removes the other steps, to which nothing may lead.
    pub(super) fn keep(&mut self, is_kept: &[bool]) {
        let counted =
            |count: &mut usize, is_kept: &bool| Some(std::mem::replace(count, *count + usize::from(*is_kept)));
        let places: Vec<usize> = is_kept.iter().scan(0, counted).collect();
        let mut is_kept = is_kept.iter();
        self.steps.retain(|_| is_kept.next() == Some(&true));
        self.redirect(|to| places[to]);
    }
}

/// Gives each exit a copy of `saves`. A branch with an exit for each choice must not repeat a long list on every one.
fn share_saves(mut saves: Vec<Field>, exits: &mut [Exit], scribe: &mut Scribe<'_>) {
    let Some((first, others)) = exits.split_first_mut() else { return };
    first.saves.splice(..0, saves.iter().cloned());
    for field in saves.iter_mut().filter(|field| field.choices.len() * others.len() > MOST_COPIED_CHOICES) {
        for choice in take(&mut field.choices) {
            scribe.approximate(
                &choice.origin,
                "There are too many choices to repeat, so only the first exit lists them.",
            );
        }
    }
    others.iter_mut().for_each(|exit| _ = exit.saves.splice(..0, saves.iter().cloned()));
}

/// A silent step whose exits all lead to one place has nothing to decide.
fn merge_twins(step: &mut Step, scribe: &mut Scribe<'_>) {
    let [first, _, ..] = &step.exits[..] else { return };
    let mut merged = Exit::to(first.to);
    if step.pace != Pace::Silent || step.exits.iter().any(|exit| exit.to != merged.to || !exit.is_bare()) {
        return;
    }
    let why = "Every exit of the node leads to the same place, so there is nothing to decide.";
    for exit in take(&mut step.exits) {
        scribe.excuse(&exit.words.origin, why);
        merged.origin.add(exit.origin.roughly(why));
    }
    step.exits.push(Exit { when: When::Done, ..merged });
}

//! The limits of the engine's walk from one node that waits to the next.

use super::conditions::is_in_plain_words;
use super::survey::Survey;
use super::warning;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::routing::{MOST_BRANCHES, MOST_ROUNDS};
use std::collections::VecDeque;

pub const RULES: &[&Rule] = &[&AFTER_SWITCH, &TOO_LONG, &NO_MODEL];

const AFTER_SWITCH: Rule = warning(
    "condition-after-switch",
    "Condition straight after a switch",
    "Turing follows conditions before switches, and not again after them. A condition that a switch leads to waits \
     for the visitor's next message.",
);
const TOO_LONG: Rule = warning(
    "too-many-steps",
    "Too many steps in one turn",
    "In one turn Turing runs at most 16 nodes, and follows at most 8 conditions or 8 switches in a row. It then halts \
     where it is.",
);
const NO_MODEL: Rule = warning(
    "no-model-here",
    "Step that needs a model where there is none",
    "Turing has no model at hand as a flow starts, or after a pause, an approval, a form or a routine. There a \
     condition in plain words is always Yes, and a plan is empty.",
);

pub fn check(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    after_switch(survey, found);
    long_runs(survey, found);
    without_model(survey, found);
}

fn is_action(step: Step<'_>) -> bool {
    use NodeType::{FunctionCall, Persona, PlanningStep, Slot, Webhook, WriteSlot};
    matches!(step.node_type, Some(Slot | WriteSlot | Persona | FunctionCall | Webhook | PlanningStep))
}

fn after_switch(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    for (index, step) in survey.steps().enumerate().filter(|(_, step)| step.is(NodeType::Condition)) {
        let mut entering = survey.graph.entering(index).iter();
        let Some(link) = entering.find(|link| survey.step(link.from).is(NodeType::Switch)) else { continue };
        let switch = survey.step(link.from);
        let message = format!(
            "after the switch {}, Turing halts on {} until the visitor writes again; put another step between them",
            quoted(switch.id()),
            quoted(step.id())
        );
        let path = vec![switch.entry.key(), survey.links[link.edge].0.key(), step.entry.key()];
        found.report(&AFTER_SWITCH, step.entry.key(), message).path(path);
    }
}

/// The most that can have happened in the same turn before a node.
#[derive(Clone, Copy, Default)]
struct Run {
    actions: usize,
    /// Nodes of its own type, directly before it.
    alike: usize,
    /// The conditions that follow an answer are resolved once before the walk, and again in it.
    is_after_answer: bool,
}

fn long_runs(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let mut runs = vec![Run::default(); survey.forks.len()];
    for index in survey.graph.downstream_order(survey.start.into_iter(), |_| true) {
        let (step, run) = (survey.step(index), runs[index]);
        let is_walked = is_action(step) || step.is_branch();
        let most = if run.is_after_answer && step.is(NodeType::Condition) { 2 * MOST_BRANCHES } else { MOST_BRANCHES };
        let limit = match step.node_type {
            _ if is_walked && run.actions == MOST_ROUNDS => {
                Some(format!("runs at most {MOST_ROUNDS} steps in one turn"))
            }
            Some(NodeType::Condition) if run.alike == most => Some(format!("follows at most {most} conditions here")),
            Some(NodeType::Switch) if run.alike == most => Some(format!("follows at most {most} switches in a row")),
            _ => None,
        };
        if let Some(limit) = &limit {
            let message =
                format!("Turing {limit}, so a conversation can halt on {} before it is run", quoted(step.id()));
            found.report(&TOO_LONG, step.entry.key(), message);
        }
        for link in survey.graph.leaving(index) {
            let (is_alike, next) = (survey.step(link.to).node_type == step.node_type, &mut runs[link.to]);
            next.is_after_answer |= step.is_question() || is_alike && run.is_after_answer;
            if is_walked {
                // Going past the limit keeps the rest of the run from being reported too.
                next.actions = next.actions.max(run.actions + usize::from(is_action(step) || limit.is_some()));
                next.alike = next.alike.max(if is_alike { run.alike + 1 } else { 0 });
            }
        }
    }
}

/// When the walk that leaves a node happens, if that is not in answer to a message.
fn occasion(step: Step<'_>, survey: &Survey<'_, '_>) -> Option<&'static str> {
    match step.node_type? {
        NodeType::Start if survey.is_only_triggered => Some("as the flow starts"),
        NodeType::Suspend => Some("after a pause"),
        NodeType::HumanApproval => Some("after an approval"),
        NodeType::ScheduleAgent => Some("when a routine's result arrives"),
        NodeType::FormCapture if !step.is_question() => Some("after a form is sent"),
        _ => None,
    }
}

fn without_model(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let origins = survey.steps().enumerate().filter_map(|(index, step)| Some((index, occasion(step, survey)?)));
    let mut pending: VecDeque<(usize, &str)> = origins.collect();
    let mut came_by = vec![None; survey.forks.len()];
    while let Some((from, when)) = pending.pop_front() {
        for link in survey.graph.leaving(from) {
            let step = survey.step(link.to);
            if !(is_action(step) || step.is_branch()) || came_by[link.to].is_some() {
                continue;
            }
            came_by[link.to] = Some(link);
            pending.push_back((link.to, when));
            let (entry, outcome) = match step.field("conditionExpression").zip(step.text("conditionExpression")) {
                _ if step.is(NodeType::PlanningStep) => (step.entry, "this plan comes out empty"),
                Some((entry, text)) if step.is(NodeType::Condition) && is_in_plain_words(text, survey.slots) => {
                    (entry, "this condition in plain words is always Yes")
                }
                _ => continue,
            };
            let way_back = std::iter::successors(Some(link), |link| came_by[link.from]).take(4 * MOST_ROUNDS);
            let keys = way_back.flat_map(|link| [survey.links[link.edge].0.key(), survey.step(link.from).entry.key()]);
            let mut path: Vec<_> = std::iter::once(step.entry.key()).chain(keys).collect();
            path.reverse();
            found
                .report(&NO_MODEL, entry.key(), format!("Turing has no model at hand {when}, so {outcome}"))
                .path(path);
        }
    }
}

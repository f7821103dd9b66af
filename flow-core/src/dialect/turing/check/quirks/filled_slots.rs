//! Nodes that do nothing because their slot is filled already.

use super::survey::Survey;
use super::{setting, warning};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostic, Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::{Step, written_by};
use rustc_hash::FxHashMap;

pub const RULES: &[&Rule] = &[&QUESTION, &VALUE, &WAIT, &RESTART];

const QUESTION: Rule = warning(
    "question-skipped",
    "Question that is skipped",
    "A question whose slot is filled is not asked, unless it has `overrideExistingValue`. That also holds the second \
     time round a loop.",
);
const VALUE: Rule = warning(
    "value-not-stored",
    "Value that is not stored",
    "`slot`, `writeSlot` and `planningStep` leave a filled slot alone, unless they have `overrideExistingValue`.",
);
const WAIT: Rule = warning(
    "wait-skipped",
    "Approval or routine that reuses an earlier result",
    "An approval or a routine goes on as soon as its slot is filled. If an earlier step filled it, nobody is asked \
     and nothing is waited for.",
);
const RESTART: Rule = warning(
    "restart-keeps-answers",
    "Flow that starts again with its old answers",
    "A flow whose `triggerMode` is `ALWAYS` restarts with the slots of its last run, and skips the questions that \
     they answer.",
);

/// The slot that a node leaves alone once it is filled. One that is cleared somewhere may be empty again.
fn respected<'t>(step: Step<'t>, survey: &Survey<'_, 't>) -> Option<&'t str> {
    let minds = match step.node_type? {
        NodeType::HumanApproval | NodeType::ScheduleAgent => true,
        NodeType::Slot | NodeType::WriteSlot | NodeType::PlanningStep => !step.overrides(),
        _ => step.is_question() && !step.overrides(),
    };
    written_by(step).filter(|name| minds && survey.slots.get(name).is_some_and(|slot| !slot.is_cleared))
}

/// The slot that is sure to be filled after a node.
fn filled_by(step: Step<'_>) -> Option<&str> {
    let is_sure = match step.node_type? {
        NodeType::Slot | NodeType::WriteSlot => step.text("slotValue").is_some_and(|value| !value.starts_with("{{")),
        NodeType::HumanApproval | NodeType::PlanningStep => true,
        _ => step.is_question(),
    };
    written_by(step).filter(|_| is_sure)
}

/// For each node, an earlier one that has filled its slot: on every way there, or for two approvals on any.
fn earlier_fillers(survey: &Survey<'_, '_>, start: usize) -> Vec<Option<usize>> {
    let graph = &survey.graph;
    let (mut fillers, mut seen) = (vec![None; graph.node_count()], vec![false; graph.node_count()]);
    // The nodes of the current path that fill each slot, with their depth.
    let mut filling: FxHashMap<&str, Vec<(usize, usize)>> = FxHashMap::default();
    // With each node, the depth of the last one at which ways join.
    let mut path = vec![(start, 0, graph.leaving(start).iter())];
    seen[start] = true;
    while let Some((node, join, links)) = path.last_mut() {
        let Some(next) = links.find(|link| !seen[link.to]).map(|link| link.to) else {
            filled_by(survey.step(*node)).and_then(|slot| filling.get_mut(slot)).and_then(Vec::pop);
            path.pop();
            continue;
        };
        let (join, depth, step) = (*join, path.len(), survey.step(next));
        let join = if graph.source_count(next) > 1 { depth } else { join };
        let is_approval = |node: usize| survey.step(node).is(NodeType::HumanApproval);
        let last = respected(step, survey).and_then(|slot| filling.get(slot)?.last());
        fillers[next] = last.filter(|(by, at)| *at >= join || is_approval(*by) && is_approval(next)).map(|(by, _)| *by);
        filled_by(step).into_iter().for_each(|slot| filling.entry(slot).or_default().push((next, depth)));
        seen[next] = true;
        path.push((next, join, graph.leaving(next).iter()));
    }
    fillers
}

pub fn check(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let Some(start) = survey.start else { return };
    let (fillers, loops) = (earlier_fillers(survey, start), survey.graph.loops());
    let mut asked_once = Vec::new();
    for (index, step) in survey.steps().enumerate() {
        let Some(slot) = respected(step, survey) else { continue };
        let is_in_loop = survey.graph.leaving(index).iter().any(|link| loops[link.to] == loops[index]);
        let is_fixed = step.takes("slotValue") && step.text("slotValue").is_none_or(|value| !value.contains("{{"));
        match fillers[index].map(|by| survey.step(by)) {
            Some(by) if is_fixed && by.text("slotValue") == step.text("slotValue") => {}
            Some(by) => {
                let cause = format!("{} has filled {} already", quoted(by.id()), quoted(slot));
                skipped(index, survey, &cause, found).path(vec![by.entry.key(), step.entry.key()]);
            }
            None if is_in_loop && !is_fixed => {
                skipped(
                    index,
                    survey,
                    &format!("when the flow comes back here {} is still filled", quoted(slot)),
                    found,
                );
            }
            None if step.is_question() => asked_once.push(step),
            None => {}
        }
    }
    let mode = survey.flow.settings().get("triggerMode").filter(|mode| mode.as_str() == Some("ALWAYS"));
    if let Some(mode) = mode.filter(|_| survey.is_only_triggered && !asked_once.is_empty()) {
        let names = listed(asked_once.iter().map(|step| step.id()));
        let message = format!("when this flow starts again it keeps its old answers, and so skips {names}");
        let fix = Fix::offered("Always ask these questions", asked_once.into_iter().filter_map(overriding));
        found.report(&RESTART, mode.key(), message).fix(fix);
    }
}

fn overriding(step: Step<'_>) -> Option<Repair> {
    Some(setting(step.fields?, "overrideExistingValue", true))
}

fn skipped<'d>(node: usize, survey: &Survey<'_, '_>, cause: &str, found: &'d mut Diagnostics) -> &'d mut Diagnostic {
    let step = survey.step(node);
    let is_before_branch = survey.graph.leaving(node).iter().any(|link| survey.step(link.to).is_branch());
    let (rule, outcome, label) = match step.node_type {
        Some(NodeType::HumanApproval) => (&WAIT, "goes on with that decision and asks nobody", None),
        Some(NodeType::ScheduleAgent) => (&WAIT, "goes on with that value and does not wait for the routine", None),
        _ if step.is_question() && is_before_branch => {
            (&QUESTION, "is skipped, and Turing halts on the branch after it for that turn", Some("Always ask"))
        }
        _ if step.is_question() => (&QUESTION, "is skipped", Some("Always ask")),
        _ => (&VALUE, "leaves it as it is", Some("Overwrite the slot")),
    };
    let fix = label.map(|label| Fix::offered(label, overriding(step)));
    found.report(rule, step.entry.key(), format!("{cause}, so {} {outcome}", quoted(step.id()))).fix(fix)
}

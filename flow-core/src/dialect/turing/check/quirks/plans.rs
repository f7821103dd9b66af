//! Making a plan and working through it.

use super::survey::Survey;
use super::warning;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Rule};
use crate::dialect::turing::catalog::{NodeType, PLAN_SLOT};
use crate::dialect::turing::check::place_of;
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::template::placeholders;
use crate::tree::At;
use rustc_hash::FxHashSet;

pub const RULES: &[&Rule] = &[&UNUSED, &NO_BODY, &NO_PLAN];

const UNUSED: Rule = warning(
    "unused-plan",
    "Plan that nothing uses",
    "No `iteratePlan` or placeholder in the flow reads the plan, so the model makes it for nothing.",
);
const NO_BODY: Rule = warning(
    "plan-without-body",
    "Plan that is worked through with no flow",
    "An `iteratePlan` has no `subFlowId`, so each item is ticked off with nothing done.",
);
const NO_PLAN: Rule = warning(
    "plan-never-made",
    "Plan that nothing makes",
    "An `iteratePlan` reads `__plan`, but no step of the file fills it, so there are no items to work through.",
);

pub fn check(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let of_type = |node_type| survey.steps().filter(move |step| step.is(node_type));
    for step in of_type(NodeType::IteratePlan) {
        let place = |name| place_of(step.fields.unwrap_or(step.entry), name).key();
        if step.text("subFlowId").is_none() {
            let message = "this step names no flow to run, so each item of the plan is ticked off with nothing done";
            found.report(&NO_BODY, place("subFlowId"), message);
        } else if step.plan_slot() == PLAN_SLOT && survey.slots.get(PLAN_SLOT).is_none() {
            let message =
                format!("no step of this file puts a plan in `{PLAN_SLOT}`, so there is nothing to work through");
            found.report(&NO_PLAN, place("outputVariable"), message);
        }
    }
    // One with no instruction is still being written.
    let mut planners = of_type(NodeType::PlanningStep).filter(|step| step.text("aiInstruction").is_some()).peekable();
    if planners.peek().is_none() {
        return;
    }
    let texts = survey.steps().flat_map(|step| step.entry.descendants()).filter_map(At::as_str);
    let mentioned = texts.flat_map(|text| placeholders(text).map(|inside| text[inside].trim()));
    let read: FxHashSet<&str> = of_type(NodeType::IteratePlan).map(Step::plan_slot).chain(mentioned).collect();
    for step in planners.filter(|step| !read.contains(step.plan_slot())) {
        let message = format!(
            "nothing in this flow works through or mentions {}, so the plan is made for nothing",
            quoted(step.plan_slot())
        );
        found.report(&UNUSED, place_of(step.fields.unwrap_or(step.entry), "outputVariable").key(), message);
    }
}

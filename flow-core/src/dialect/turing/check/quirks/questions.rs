//! How a question's answer is checked.

use super::survey::Survey;
use super::{hint, warning};
use crate::check::names::{nearest, quoted};
use crate::check::{Diagnostics, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{Form, trim};
use crate::dialect::turing::graph::{PATTERNS, Step};
use crate::dialect::turing::validation;

pub const RULES: &[&Rule] = &[&NEVER_ADVANCES, &REFUSED_CHIP, &NOT_ENFORCED, &TOO_LONG];

const NEVER_ADVANCES: Rule = warning(
    "question-never-advances",
    "Question that no answer gets past",
    "With the `HEURISTIC` guardrail, a question goes on only once it has saved an answer. One with no \
     `outputVariable` never does.",
);
const REFUSED_CHIP: Rule = warning(
    "suggested-answer-refused",
    "Suggested answer that is refused",
    "The `HEURISTIC` guardrail refuses a single character, and anything that fails the question's rule, even when it \
     is one of the question's own buttons.",
);
const NOT_ENFORCED: Rule = hint(
    "validation-not-enforced",
    "Validation rule that is not enforced",
    "Turing enforces only its eight named rules, tests the check digits of a CPF or CNPJ only with the `HEURISTIC` \
     guardrail, and tests nothing in a submitted form or with `CAPTURE_THEN_GRADE`.",
);
const TOO_LONG: Rule = hint(
    "long-instruction",
    "Instruction over 500 characters",
    "Turing's own check warns of an `aiInstruction` this long. It is still used whole.",
);
const LONGEST_INSTRUCTION: usize = 500;

pub fn check(step: Step<'_>, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    if let Some(entry) = step.field("aiInstruction").filter(|_| step.takes("aiInstruction")) {
        let length = entry.as_str().map_or(0, |text| text.encode_utf16().count());
        if length > LONGEST_INSTRUCTION {
            let message = format!(
                "this instruction has {length} characters, and Turing's check warns of more than {LONGEST_INSTRUCTION}"
            );
            found.report(&TOO_LONG, entry.key(), message);
        }
    }
    if step.is(NodeType::FormCapture) {
        let rules = step.rows("formFields").filter_map(|field| field.get("validationRule"));
        for rule in rules.filter(|rule| rule.as_str().is_some_and(|rule| PATTERNS.contains(&rule))) {
            let message = "Turing saves a submitted form without checking it, so only your own page can enforce this";
            found.report(&NOT_ENFORCED, rule.key(), message);
        }
    }
    if !step.is_question() {
        return;
    }
    unenforced(step, survey, found);
    if !survey.is_heuristic {
        return;
    }
    if step.text("outputVariable").is_none() && step.text("aiInstruction").is_some() {
        let message = format!(
            "{} saves its answer nowhere, and the `HEURISTIC` guardrail goes on only once one is saved, so a conversation gets stuck here",
            quoted(step.id())
        );
        found.report(&NEVER_ADVANCES, step.entry.key(), message);
    }
    for (chip, text) in step.chips().filter_map(|chip| Some((chip, trim(chip.as_str()?)))) {
        let why = match step.pattern() {
            rule if validation::extract(rule, text).is_some() => continue,
            None => "is shorter than two characters".into(),
            Some(rule) => format!("does not pass the rule `{rule}`"),
        };
        found.report(
            &REFUSED_CHIP,
            chip.key(),
            format!("{} {why}, so a visitor who picks it is asked again", quoted(text)),
        );
    }
}

fn unenforced(step: Step<'_>, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let Some((entry, text)) = step.field("validationRule").zip(step.text("validationRule")) else { return };
    let form = survey.flow.form;
    let is_graded = form == Form::Payload && survey.flow.settings().text("captureMode") == Some("CAPTURE_THEN_GRADE");
    let message = match step.pattern() {
        // A misspelt rule, and any unknown one in a spec, has been reported as such.
        None if form == Form::Spec || nearest(text, PATTERNS.iter().copied().chain(["none"])).is_some() => return,
        None => "Turing has no rule of this name, so it tells the model about it but accepts any answer".into(),
        Some(_) if survey.is_heuristic || form == Form::Bare => return,
        Some(_) if is_graded => "with `CAPTURE_THEN_GRADE` the flow goes on even when an answer fails this rule".into(),
        Some(rule @ ("cpf" | "cnpj")) => {
            format!("only the `HEURISTIC` guardrail tests check digits, so any number shaped like a `{rule}` passes")
        }
        Some(_) => return,
    };
    found.report(&NOT_ENFORCED, entry.key(), message);
}

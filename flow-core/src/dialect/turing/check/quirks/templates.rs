//! Placeholders that are ill formed, or stand where Turing fills none in.

use super::slots::Slots;
use super::{setting, warning};
use crate::check::names::quoted;
use crate::check::shared::common::BAD_TEMPLATE;
use crate::check::{Certainty, Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::graph::Step;
use crate::dialect::turing::template::placeholders;
use crate::references::lexer::{is_identifier, is_word_letter};
use crate::text::spliced;
use crate::tree::At;
use std::ops::Range;

pub const RULES: &[&Rule] = &[&NOT_FILLED];

const NOT_FILLED: Rule = warning(
    "placeholder-not-filled",
    "Placeholder that is used as it is written",
    "Turing fills in `{{name}}` only in the value of a `writeSlot`, the input of a tool or routine, and an approval's \
     message. A `slot` node, a suggested answer or an address keeps the braces.",
);

pub fn check(step: Step<'_>, slots: &Slots<'_>, found: &mut Diagnostics) {
    let request = |name| step.field("humanApproval").and_then(|request| request.get(name));
    let (mut filled_in, mut prompts, mut literal) = (Vec::new(), Vec::new(), Vec::new());
    match step.node_type {
        Some(NodeType::WriteSlot) => filled_in.extend(step.field("slotValue")),
        Some(NodeType::Slot) if !step.deletes() => return fixed_value(step, found),
        Some(NodeType::HumanApproval) => {
            filled_in.extend(request("template"));
            literal.extend(request("target"));
        }
        Some(NodeType::FunctionCall | NodeType::ScheduleAgent) => filled_in.extend(step.instructions()),
        Some(NodeType::AiQuestion | NodeType::FormCapture | NodeType::PlanningStep) => {
            prompts.extend(step.instructions());
            literal.extend(step.chips());
            literal.extend(
                step.rows("formFields").flat_map(|row| ["label", "placeholder"].map(|name| row.get(name))).flatten(),
            );
        }
        Some(NodeType::Switch | NodeType::SubFlowSwitch) => {
            literal.extend(step.rows("switchOptions").filter_map(|option| option.get("label")));
        }
        _ => {}
    }
    let own_ids = ["functionName", "routineId", "personaId"].into_iter().filter(|name| step.takes(name));
    literal.extend(own_ids.filter_map(|name| step.field(name)));
    filled_in.into_iter().for_each(|entry| report(entry, faults(entry, slots, true), found));
    prompts.into_iter().for_each(|entry| report(entry, faults(entry, slots, false), found));
    for entry in literal {
        let Some(placeholder) = first_placeholder(entry) else { continue };
        found.report(
            &NOT_FILLED,
            entry.key(),
            format!("Turing does not fill in {placeholder} here, and uses it braces and all"),
        );
    }
}

fn first_placeholder(entry: At<'_>) -> Option<String> {
    let text = entry.as_str()?;
    placeholders(text).next().map(|inside| quoted(&text[inside.start - 2..inside.end + 2]))
}

fn fixed_value(step: Step<'_>, found: &mut Diagnostics) {
    let Some((entry, placeholder)) = step.field("slotValue").and_then(|entry| Some((entry, first_placeholder(entry)?)))
    else {
        return;
    };
    let retyped = NodeType::WriteSlot.kind().id;
    let repeated = step.field("type").filter(|inner| inner.parent().map(At::key) != Some(step.entry.key()));
    let repairs = std::iter::once(setting(step.entry, "type", retyped))
        .chain(repeated.map(|inner| Repair::set(inner, retyped)))
        .chain(step.field("slotOperation").map(|operation| Repair::Remove(operation.key())));
    let message = format!("a `slot` node stores {placeholder} braces and all; only a `writeSlot` fills it in");
    found.report(&NOT_FILLED, entry.key(), message).fix(Fix::offered("Make it a “Write a slot” node", repairs));
}

pub struct Fault {
    range: Range<usize>,
    outcome: &'static str,
    /// The slot that was meant.
    meant: Option<(String, Certainty)>,
}

/// The model makes sense of much in a prompt that the engine would not fill in.
pub fn faults(entry: At<'_>, slots: &Slots<'_>, is_filled_in: bool) -> Vec<Fault> {
    let (text, mut faults, mut done) = (entry.as_str().unwrap_or_default(), Vec::new(), 0);
    for (open, _) in text.match_indices('{') {
        if open < done {
            continue;
        }
        let braces = text[open..].bytes().take_while(|byte| *byte == b'{').count();
        let rest = &text[open + braces..];
        let inside = &rest[..rest.find(['{', '}']).unwrap_or(rest.len())];
        let closers = rest[inside.len()..].bytes().take(braces).take_while(|byte| *byte == b'}').count();
        let padded = inside.trim_start();
        let word = &padded[..padded.find(|letter| !is_word_letter(letter)).unwrap_or(padded.len())];
        let (is_bare, is_slot) = (is_identifier(word) && word == inside.trim(), slots.has(word));
        let end = open + braces + inside.len() + closers;
        done = end;
        let meant = |certainty| is_identifier(word).then(|| (format!("{{{{{word}}}}}"), certainty));
        let (range, outcome, meant) = match (braces, closers) {
            (1, 1) if is_filled_in && is_bare && is_slot => {
                let start = open - usize::from(text[..open].ends_with('$'));
                let certainty = if start == open { Certainty::Sure } else { Certainty::Offered };
                let outcome = "needs two braces on each side, so it is not filled in";
                (start..end, outcome, meant(certainty))
            }
            (1, _) => continue,
            (2, 2) if !is_filled_in || is_bare || slots.has(inside.trim()) => continue,
            (2, 2) if inside.trim().is_empty() => (open..end, "names no slot, so it keeps its braces", None),
            (2, 2) => {
                let outcome = "comes out empty: Turing takes all of it as a slot's name, and knows no paths or filters";
                (open..end, outcome, meant(Certainty::Offered).filter(|_| is_slot))
            }
            (_, 2..) if !is_filled_in => continue,
            (_, 2..) => (
                open..end,
                "has too many braces, so it is not filled in",
                meant(Certainty::Offered).filter(|_| is_bare),
            ),
            _ => {
                let end = if is_bare && closers == 1 {
                    end
                } else {
                    open + braces + inside.len() - padded.len() + word.len()
                };
                let certainty = if is_slot { Certainty::Sure } else { Certainty::Offered };
                (open..end, "is never closed with `}}`, so it does not stand for the slot's value", meant(certainty))
            }
        };
        faults.push(Fault { range, outcome, meant });
    }
    faults
}

fn report(entry: At<'_>, faults: Vec<Fault>, found: &mut Diagnostics) {
    let (Some(text), Some(first)) = (entry.as_str(), faults.first()) else { return };
    let changes: Option<Vec<_>> =
        faults.iter().map(|fault| Some((fault.range.clone(), fault.meant.as_ref()?))).collect();
    let fix = changes.map(|changes| {
        let label = format!("Write it as {}", quoted(&changes[0].1.0));
        let is_sure = changes.iter().all(|(_, (_, certainty))| *certainty == Certainty::Sure);
        let repairs =
            [Repair::reword(entry, spliced(text, changes.into_iter().map(|(range, (new, _))| (range, new.as_str()))))];
        if is_sure { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) }
    });
    let message = format!("{} {}", quoted(&text[first.range.clone()]), first.outcome);
    found.report(&BAD_TEMPLATE, entry.key(), message).severity(Severity::Warning).fix(fix);
}

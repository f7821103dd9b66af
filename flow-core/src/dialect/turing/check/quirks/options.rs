//! The options of switches, and what they match.

use super::slots::Slot;
use super::survey::Survey;
use super::{hint, removal, setting, warning};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{filled, trim};
use crate::dialect::turing::graph::{Link, Step, written_by};
use crate::dialect::turing::matching;
use crate::dialect::turing::routing::Fork;
use crate::tree::At;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

pub const RULES: &[&Rule] = &[&NO_EDGE, &NO_FALLBACK, &STAR, &REPEATED, &LOOSE_MATCH, &CLEARS, &NO_FLOW, &UNLABELLED];

const NO_EDGE: Rule = warning(
    "option-without-edge",
    "Option with no edge",
    "A switch's option has no edge. A conversation that matches it takes the edge for anything else, or stays on the \
     switch if there is none.",
);
const NO_FALLBACK: Rule = warning(
    "switch-without-fallback",
    "Switch with no edge for anything else",
    "When the slot is empty or matches no option, and no edge has a blank handle, the conversation stays on the switch.",
);
const STAR: Rule = warning(
    "star-option",
    "Option labelled *",
    "The label `*` is no wildcard. It matches only a value with a star in it, or when the model happens to pick it.",
);
const REPEATED: Rule = warning(
    "repeated-option",
    "Option that repeats another",
    "Labels are compared in any letter case and the first wins, so the later of two equal options is never chosen.",
);
const LOOSE_MATCH: Rule = warning(
    "loose-option-match",
    "Answer that matches an option by accident",
    "A switch also matches a label inside a word, so the answer `I don't know` takes the option `no`.",
);
const CLEARS: Rule = warning(
    "switch-clears-slot",
    "Switch that empties its slot first",
    "With `overrideExistingValue`, a switch deletes its slot before it looks at it, so no option ever matches.",
);
const NO_FLOW: Rule = hint(
    "option-without-flow",
    "Option that runs no flow",
    "An option of a `subFlowSwitch` has no `subFlowId`, so matching it is the same as matching nothing.",
);
const UNLABELLED: Rule = hint(
    "unlabelled-edge",
    "Switch edge with no handle or label",
    "Such an edge is the switch's way on for anything else. It works, but Turing's own check warns of it.",
);

pub fn check(index: usize, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let (fork, step) = (&survey.forks[index], survey.step(index));
    // Without its slot, a switch is still being written.
    let Some(name) = step.text("switchVariable").filter(|_| step.node_type.is_some_and(NodeType::has_options)) else {
        return;
    };
    let slot = survey.slots.get(trim(name));
    let labels = labels(step, found);
    slot.into_iter().for_each(|slot| loose_matches(&labels, slot, found));
    if step.is(NodeType::SubFlowSwitch) {
        for option in step.rows("switchOptions").filter(|option| filled(*option, "subFlowId").is_none()) {
            found.report(&NO_FLOW, option.key(), "this option names no flow, so nothing is run when it matches");
        }
    } else if let Some(entry) = step.field("overrideExistingValue").filter(|_| step.overrides()) {
        let message = format!("this switch deletes {} before it looks at it, so no option ever matches", quoted(name));
        found.report(&CLEARS, entry.key(), message).fix(Fix::offered("Keep the slot", [Repair::set(entry, false)]));
    } else if !fork.links.is_empty() && !survey.has_stray_edge {
        let fixed = fixed_value(index, trim(name), survey).map(|value| Slot { values: vec![value], ..Slot::default() });
        edges(fork, &labels, fixed.as_ref().or(slot), found);
    }
}

/// The value that the slot is sure to have at a node, because the only way there has just stored it.
fn fixed_value<'t>(node: usize, slot: &str, survey: &Survey<'_, 't>) -> Option<&'t str> {
    const FURTHEST: usize = 32;
    let source = |node: &usize| match survey.graph.entering(*node) {
        [first, .., last] if first.from != last.from => None,
        links => links.first().map(|link| link.from),
    };
    let before = std::iter::successors(Some(node), source).take(FURTHEST).map(|node| survey.step(node));
    let mut before = before.take_while(|step| step.sub_flows().next().is_none());
    let writer = before.find(|step| written_by(*step) == Some(slot))?;
    writer.text("slotValue").filter(|value| writer.overrides() && !writer.deletes() && !value.contains("{{"))
}

/// Each distinct label as the engine compares it, with its entry.
fn labels<'t>(step: Step<'t>, found: &mut Diagnostics) -> Vec<(String, At<'t>)> {
    let (mut seen, mut labels) = (FxHashSet::default(), Vec::new());
    for option in step.rows("switchOptions") {
        let Some((entry, label)) = option.get("label").zip(filled(option, "label")) else { continue };
        let folded = trim(label).to_lowercase();
        if seen.insert(folded.clone()) {
            labels.push((folded, entry));
        } else {
            let message = format!("an earlier option also matches {}, so this one is never chosen", quoted(label));
            found.report(&REPEATED, entry.key(), message);
        }
    }
    labels
}

/// The label that a value matches without the model's help.
fn matched<'l, 't>(labels: &'l [(String, At<'t>)], value: &str) -> Option<&'l (String, At<'t>)> {
    labels.get(matching::option(labels.iter().map(|(label, _)| label.as_str()), value)?)
}

fn loose_matches(labels: &[(String, At<'_>)], slot: &Slot<'_>, found: &mut Diagnostics) {
    for written in &slot.values {
        let value = trim(written).to_lowercase();
        let Some((label, entry)) = matched(labels, &value).filter(|_| !value.is_empty()) else { continue };
        let (long, short) = if label.len() > value.len() { (label, &value) } else { (&value, label) };
        // A label such as `refund` is meant to match `refunds`. Scripts without letter case may have no spaces.
        let is_meant = |(at, _): (usize, &str)| {
            !long[..at].ends_with(char::is_lowercase)
                && (short.len() > 3 || !long[at + short.len()..].starts_with(char::is_lowercase))
        };
        if !long.match_indices(short.as_str()).any(is_meant) {
            let message = format!(
                "the value {} takes this option, only because the letters {} are in both",
                quoted(written),
                quoted(short)
            );
            found.report(&LOOSE_MATCH, entry.key(), message);
        }
    }
}

fn edges(fork: &Fork<'_>, labels: &[(String, At<'_>)], slot: Option<&Slot<'_>>, found: &mut Diagnostics) {
    let (step, links) = (fork.step, || fork.links.iter().map(|(_, link)| *link));
    let wildcard = links().find(|link| link.handle().is_none());
    let wired: FxHashMap<String, Link<'_>> =
        links().rev().filter_map(|link| Some((link.handle()?.to_lowercase(), link))).collect();
    let ids: FxHashSet<String> = step.options().map(|(id, _)| id.to_lowercase()).collect();
    // An edge that names no option has been reported, and is most likely the one that is missing.
    if !wired.keys().all(|handle| ids.contains(handle)) || ids.len() != step.rows("switchOptions").count() {
        return;
    }
    let mut is_explained = false;
    for (id, option) in step.options() {
        let (label, link) = (filled(option, "label").unwrap_or(id), wired.get(&id.to_lowercase()));
        if let Some(entry) = option.get("label").filter(|_| trim(label) == "*") {
            let message = "`*` is no wildcard: other values take this option only if the model happens to pick it";
            let handle = link.filter(|_| wildcard.is_none()).and_then(|link| link.0.get("sourceHandle"));
            let repairs = handle.map(|handle| [Repair::set(handle, Json::Null), Repair::Remove(option.key())]);
            let fix = repairs.map(|repairs| Fix::offered("Make it the edge for anything else", repairs));
            found.report(&STAR, entry.key(), message).fix(fix);
        } else if link.is_none() {
            let (severity, outcome) = match wildcard {
                Some(_) => (Severity::Hint, "takes the edge for anything else"),
                None => (Severity::Warning, "gets stuck on the switch"),
            };
            let message =
                format!("the option {} has no edge, so a conversation that matches it {outcome}", quoted(label));
            found.report(&NO_EDGE, option.key(), message).severity(severity).fix(removal("Delete this option", option));
        } else {
            continue;
        }
        is_explained = true;
    }
    match wildcard {
        None if !is_explained => fallback(step, labels, slot, found),
        Some(link) if filled(link.0, "label").is_none() => {
            let message =
                "this edge is taken for anything else, but has no label to say so, and Turing's check warns of it";
            let fix = Fix::offered("Label it “Anything else”", [setting(link.0, "label", "Anything else")]);
            found.report(&UNLABELLED, link.0.key(), message).fix(fix);
        }
        _ => {}
    }
}

fn fallback(step: Step<'_>, labels: &[(String, At<'_>)], slot: Option<&Slot<'_>>, found: &mut Diagnostics) {
    let values = slot.map_or(&[][..], |slot| &slot.values);
    let is_unmatched = |value: &&str| matched(labels, &trim(value).to_lowercase()).is_none();
    let unmatched: Vec<&str> = values.iter().copied().filter(is_unmatched).collect();
    let is_covered = !values.is_empty() && unmatched.is_empty();
    if is_covered && slot.is_some_and(|slot| !slot.is_open && !slot.is_cleared) {
        return;
    }
    let example = if unmatched.is_empty() { String::new() } else { format!(", such as {},", listed(unmatched)) };
    let message = format!(
        "{} has no edge for anything else, so a value that matches no option{example} leaves the conversation stuck there",
        quoted(step.id())
    );
    found.report(&NO_FALLBACK, step.entry.key(), message).severity(if is_covered {
        Severity::Hint
    } else {
        Severity::Warning
    });
}

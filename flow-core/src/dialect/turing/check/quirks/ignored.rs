//! Fields of a node that have no effect where they stand.

use super::survey::Survey;
use super::{hint, removal, setting, warning};
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::{NodeType, PALETTE};
use crate::dialect::turing::file::{Form, filled, given, trim};
use crate::dialect::turing::graph::Step;
use crate::edit::Address;
use crate::tree::At;

pub const RULES: &[&Rule] = &[&IGNORED, &MISPLACED, &TWO_TYPES, &DROPPED];

pub const IGNORED: Rule = hint(
    "setting-has-no-effect",
    "Setting that has no effect",
    "Turing does not read this field on this type of node, or another setting overrules it.",
);
const MISPLACED: Rule = warning(
    "misplaced-field",
    "Field in the wrong place",
    "Turing reads a node's fields only inside `data`, or in a spec only on the node itself, and an approval's only \
     inside `humanApproval`.",
);
const TWO_TYPES: Rule = warning(
    "type-mismatch",
    "Node with two types",
    "`data.type` only repeats the node's `type`. Where they differ, the engine goes by the outer one.",
);
const DROPPED: Rule = hint(
    "lost-in-transpiling",
    "Node or field that Turing's transpiler lacks",
    "The engine knows it, but Turing's own transpiler drops the field or fails on the node. Turnwise's keeps both.",
);

/// What the flat layout in Turing's documentation calls the fields of an approval's request, and what the engine does.
const REQUEST_NAMES: &[(&str, &str)] = &[
    ("promptText", "template"),
    ("template", "template"),
    ("channel", "channel"),
    ("target", "target"),
    ("approvalSlot", "approvalSlot"),
    ("timeoutSeconds", "timeoutSeconds"),
    ("timeoutBehavior", "timeoutBehavior"),
];

/// Names that are only ever shown, or that an editor fills in by itself.
const HARMLESS: &[&str] = &["subFlowName", "personaName", "routineName"];

pub fn check(step: Step<'_>, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let (Some(fields), Some(node_type)) = (step.fields, step.node_type) else { return };
    let (is_spec, own_type) = (survey.flow.form == Form::Spec, node_type.kind().id);
    let astray = if is_spec { step.entry.map("data") } else { step.entry.entries() };
    for entry in astray.filter(|entry| step.takes(entry.name()) && has_content(*entry)) {
        let place = if is_spec { "on the node itself" } else { "inside `data`" };
        misplaced(entry, Address::new(fields.key(), &[entry.name()]), place, found);
    }
    if let Some(inner) = step.field("type").filter(|inner| inner.as_str().is_some_and(|name| name != own_type)) {
        let name = inner.as_str().unwrap_or_default();
        let message = format!("Turing runs this node as a `{own_type}`, and ignores the {} here", quoted(name));
        let retyped = Fix::offered(format!("Make it a {}", quoted(name)), [setting(step.entry, "type", name)]);
        let fault = found.report(&TWO_TYPES, inner.key(), message);
        fault.fix(Fix::offered(format!("Change it to `{own_type}`"), [Repair::set(inner, own_type)]));
        // The fields of the other type have the same cause.
        if NodeType::named(name).is_some() {
            fault.fix(retyped);
            return;
        }
    }
    for entry in fields.entries().filter(|entry| has_content(*entry) && !HARMLESS.contains(&entry.name())) {
        let name = entry.name();
        let request = REQUEST_NAMES.iter().find(|(flat, _)| *flat == name && step.is(NodeType::HumanApproval));
        if let Some((_, nested)) = request {
            let place = format!("as `humanApproval.{nested}`");
            misplaced(entry, Address::new(fields.key(), &["humanApproval", nested]), &place, found);
        } else if !step.takes(name) {
            foreign(entry, own_type, found);
        } else if let Some(reason) = overruled(step, entry, survey) {
            no_effect(entry, reason, found);
        } else if is_spec && node_type.is_in_dsl() && name != "label" && !node_type.copied().contains(&name) {
            let message = format!("Turing's own transpiler drops `{name}` here, so convert this flow with Turnwise");
            found.report(&DROPPED, entry.key(), message);
        }
    }
    if let Some(entry) = step.entry.get("type").filter(|_| is_spec && !node_type.is_in_dsl()) {
        let message = format!("Turing's own transpiler fails on a `{own_type}`, so convert this flow with Turnwise");
        found.report(&DROPPED, entry.key(), message);
    }
    inner_fields(step, found);
}

fn has_content(entry: At<'_>) -> bool {
    entry.first_child().is_some() || entry.as_shown().is_some_and(|text| !["", "false"].contains(&trim(text)))
}

pub fn no_effect(entry: At<'_>, reason: &str, found: &mut Diagnostics) {
    let message = format!("`{}` has no effect: {reason}", entry.name());
    found.report(&IGNORED, entry.key(), message).fix(removal("Remove it", entry));
}

fn misplaced(entry: At<'_>, home: Address, place: &str, found: &mut Diagnostics) {
    let (held, value) = (home.find(entry).filter(|held| has_content(*held)), entry.to_json());
    if held.is_some_and(|held| held.to_json() == value) {
        return;
    }
    let outcome = if held.is_some() { "and the value there hides this one" } else { "so it is ignored here" };
    let fix = Fix::offered("Move it there", [Repair::Set { at: home, value }, Repair::Remove(entry.key())]);
    found.report(&MISPLACED, entry.key(), format!("Turing reads `{}` only {place}, {outcome}", entry.name())).fix(fix);
}

/// A field that belongs to other types of node.
fn foreign(entry: At<'_>, own_type: &str, found: &mut Diagnostics) {
    let mut fields = PALETTE.iter().flat_map(|kind| kind.fields);
    let Some(field) = fields.find(|field| field.name == entry.name()) else { return };
    if field.default.is_none() || field.default != entry.as_shown() {
        let message = format!("a `{own_type}` node ignores `{}`", field.name);
        found.report(&IGNORED, entry.key(), message).severity(Severity::Warning).fix(removal("Remove it", entry));
    }
}

/// Why a field of the node's own type does nothing.
fn overruled(step: Step<'_>, entry: At<'_>, survey: &Survey<'_, '_>) -> Option<&'static str> {
    let has_own_slot = || step.field("humanApproval").and_then(|request| filled(request, "approvalSlot"));
    Some(match (entry.name(), entry.as_str()) {
        ("onJudgeReject", Some("advance_with_literal" | "block")) if survey.is_heuristic => {
            "the `HEURISTIC` guardrail has no judge"
        }
        ("onJudgeReject", Some("block")) => "`block` asks again, just as the default does",
        ("requiredTools", _) if step.text("toolsEnabled") == Some("false") => "`toolsEnabled` hides every tool here",
        ("slotValue", _) if step.deletes() => "this node clears its slot",
        ("mcpServerId", _) if matches!(step.text("toolSource"), None | Some("NATIVE")) => {
            "this node calls a built-in tool"
        }
        ("outputVariable", name) if has_own_slot().is_some_and(|own| Some(own) != name) => {
            "the decision goes to the request's `approvalSlot`"
        }
        ("nodeExperimentKey", _) if step.rows("nodeVariants").next().is_none() => "this node has no variants",
        _ => return None,
    })
}

fn inner_fields(step: Step<'_>, found: &mut Diagnostics) {
    let calls = step.sub_flow_calls().filter(|_| step.is(NodeType::Switch));
    for entry in calls.filter_map(|option| option.get("subFlowId")).filter(|entry| has_content(*entry)) {
        let message = "only a `subFlowSwitch` runs the flow of an option; a `switch` ignores it";
        found.report(&IGNORED, entry.key(), message).severity(Severity::Warning).fix(removal("Remove it", entry));
    }
    let request = step.field("humanApproval").filter(|request| filled(*request, "timeoutSeconds") == Some("0"));
    if let Some(entry) = request.and_then(|request| given(request, "timeoutBehavior")) {
        no_effect(entry, "a time limit of 0 waits for ever", found);
    }
}

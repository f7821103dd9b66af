//! Nodes that the runtime takes for another kind than their author did.

use super::dropped::IGNORED_FIELD;
use crate::check::names::quoted;
use crate::check::{Diagnostics, Fix, Repair, Rule, Severity};
use crate::dialect::superdialog::facts::filled;
use crate::dialect::superdialog::loaded::{Class, Loaded, Step, order_to_proceed, put, text};
use crate::dialect::superdialog::{Form, catalog, hand_built, speech, spellings};
use crate::edit::Address;

pub const ENDING_THAT_GOES_ON: Rule = Rule {
    code: "ending-that-goes-on",
    severity: Severity::Warning,
    title: "Ending that does not end",
    about: "`node_type: final` does not end a conversation. Only `is_final` does.",
};

pub const UNUSED_WORDING: Rule = Rule {
    code: "unused-wording",
    severity: Severity::Warning,
    title: "Wording that is never used",
    about: "A router never speaks its scripted line. A scripted line displaces the instruction beside it, and in a \
            React Flow export `responseMode` discards one of the two.",
};

pub const IMPLIED_ROUTER: Rule = Rule {
    code: "implied-router",
    severity: Severity::Hint,
    title: "Instruction whose words silence the node",
    about: "A phrase such as \"do not output any text\", anywhere in an instruction, makes the node a router that \
            never speaks or waits. `node_type` settles it either way.",
};

pub const IMPLIED_AUTO_PROCEED: Rule = Rule {
    code: "implied-auto-proceed",
    severity: Severity::Warning,
    title: "Instruction whose words skip the reply",
    about: "A phrase such as \"proceed directly\", anywhere in an instruction and whatever surrounds it, makes the \
            node move on without a reply unless its speech ends in a question mark.",
};

pub const IGNORED_AUTO_PROCEED: Rule = Rule {
    code: "ignored-auto-proceed",
    severity: Severity::Warning,
    title: "Node that waits although it should move on",
    about: "`auto_proceed` works only on an instruction node, and not as the conversation opens. Elsewhere the node \
            waits for the caller.",
};

pub fn check(flow: &Loaded<'_>, found: &mut Diagnostics) {
    for (index, step) in flow.steps.iter().enumerate().filter(|(_, step)| step.class != Class::Anywhere) {
        if has_sound_type(flow, step, found) {
            auto_proceed(flow, step, flow.start == Some(index), found);
            implied_router(flow, step, found);
        }
        wording(flow, step, found);
    }
}

fn has_sound_type(flow: &Loaded<'_>, step: &Step<'_>, found: &mut Diagnostics) -> bool {
    let entry = flow.native(step.at, "node_type");
    let is_known = |value: &str| catalog::NODE_TYPES.iter().any(|choice| choice.value == value);
    match (entry, text(entry)) {
        _ if step.class == Class::Final => true,
        (Some(entry), "final") => {
            let flag = hand_built::TERMINAL.find(step.at).filter(|_| flow.form == Form::HandBuilt);
            let repairs = [put(step.at, flag.map_or("is_final", |flag| flag.name()), true)];
            let label = "End the conversation here";
            let fix = if step.exits.is_empty() { Fix::sure(label, repairs) } else { Fix::offered(label, repairs) };
            let message = "the conversation does not end here: that takes `is_final`, not `node_type: final`";
            found.report(&ENDING_THAT_GOES_ON, entry.key(), message).fix(fix);
            false
        }
        (Some(entry), value) if !value.is_empty() && !is_known(value) => {
            let message = format!("{} is no `node_type`, so this node always speaks and then waits", quoted(value));
            found.unknown_value(entry, catalog::NODE_TYPES, &message).severity(Severity::Warning);
            false
        }
        (None, _) if step.class != Class::Router => {
            let stray = flow.native(step.at, "type").filter(|stray| stray.as_str() == Some("router"));
            if let Some(stray) = stray {
                let repair = match step.at.get("node_type") {
                    Some(empty) => Repair::set(empty, "router"),
                    None => Repair::Rename { entry: stray.key(), name: "node_type".into() },
                };
                let message = "`type` is never read, so this node speaks and waits; a router needs `node_type`";
                found.report(&IGNORED_FIELD, stray.key(), message).fix(Fix::sure("Make it a router", [repair]));
            }
            stray.is_none()
        }
        _ => true,
    }
}

fn auto_proceed(flow: &Loaded<'_>, step: &Step<'_>, is_start: bool, found: &mut Diagnostics) {
    let flag = flow.native(step.at, "auto_proceed").filter(|_| flow.is_switched(step.at, "auto_proceed", true));
    match (flag, step.instruction) {
        (Some(flag), _) if step.class == Class::Static && !step.exits.is_empty() && !is_start => {
            let message = "this node waits for the caller all the same: only an instruction node moves on by itself";
            found
                .report(&IGNORED_AUTO_PROCEED, flag.key(), message)
                .fix(Fix::offered("Move on after the line", [put(step.at, "node_type", "instruction")]))
                .fix(Fix::offered("Wait for the caller", [Repair::Remove(flag.key())]));
        }
        (Some(flag), _) if is_start && matches!(step.class, Class::Static | Class::Instruction) => {
            let message = "as the conversation opens, the first node waits for the caller all the same";
            let fix = Fix::offered("Wait for the caller", [Repair::Remove(flag.key())]);
            found.report(&IGNORED_AUTO_PROCEED, flag.key(), message).fix(fix);
        }
        (None, Some(instruction)) if step.moves_on && !is_start => {
            let written = text(Some(instruction));
            let phrase = order_to_proceed(written).unwrap_or_default();
            let message = format!(
                "the words “{phrase}” make this node move on without a reply whenever its speech does not end in a \
                 question mark; reword them if it should wait"
            );
            // Whoever writes that no response is needed means just that.
            let is_meant = written.to_ascii_lowercase().contains("response needed");
            let fix = flow
                .put_native(step.at, "auto_proceed", true)
                .map(|repair| Fix::offered("It should move on", [repair]));
            let fault = found.report(&IMPLIED_AUTO_PROCEED, instruction.key(), message).fix(fix);
            fault.severity(if is_meant { Severity::Hint } else { Severity::Warning });
        }
        _ => {}
    }
}

fn implied_router(flow: &Loaded<'_>, step: &Step<'_>, found: &mut Diagnostics) {
    let is_implied = step.class == Class::Router && text(flow.native(step.at, "node_type")).is_empty();
    let Some(instruction) = step.instruction.filter(|_| is_implied) else { return };
    let has_line = speech::scripted_line(text(Some(instruction))).is_some();
    // An export has no other way to give a router an instruction.
    if flow.form == Form::ReactFlow && !has_line {
        return;
    }
    let message = "an order to be silent in this instruction makes the node a router, which never speaks or waits";
    let make = |label, kind| flow.put_native(step.at, "node_type", kind).map(|repair| Fix::offered(label, [repair]));
    let fault = found.report(&IMPLIED_ROUTER, instruction.key(), message);
    fault.fix(make("Let it speak", "instruction")).fix(make("Mark it as a router", "router"));
    if has_line {
        fault.severity(Severity::Warning);
    }
}

fn wording(flow: &Loaded<'_>, step: &Step<'_>, found: &mut Diagnostics) {
    let remove = |label, entry: crate::tree::At<'_>| Fix::offered(label, [Repair::Remove(entry.key())]);
    match (step.class, step.instruction, step.script) {
        (Class::Router, _, Some(script)) => {
            let speak = [put(step.at, "node_type", "instruction"), put(step.at, "auto_proceed", true)];
            found
                .report(&UNUSED_WORDING, script.key(), "a router is silent, so this line is never spoken")
                .fix(Fix::offered("Speak it and then move on", speak))
                .fix(remove("Remove the line", script));
        }
        (Class::Final, Some(instruction), Some(_)) => {
            let message = "this instruction is never used: the scripted line is spoken and the conversation ends";
            found
                .report(&UNUSED_WORDING, instruction.key(), message)
                .severity(Severity::Hint)
                .fix(remove("Remove the instruction", instruction));
        }
        (_, Some(instruction), Some(script)) if step.exits.len() > 1 => {
            let message = "beside a scripted line, this instruction is not shown to the model that picks the exit; it \
                           only shapes a reply when no exit is taken";
            found
                .report(&UNUSED_WORDING, instruction.key(), message)
                .severity(Severity::Hint)
                .fix(remove("Remove the line", script));
        }
        (_, kept, _) if flow.form == Form::ReactFlow => {
            let (instruction, script) = (spellings::INSTRUCTION.read(step.at), spellings::STATIC_TEXT.read(step.at));
            let lost = if kept.is_some() { script.filter(|_| step.script.is_none()) } else { instruction };
            let Some(lost) = lost.filter(|lost| filled(Some(*lost)).is_some()) else { return };
            let is_chosen = spellings::RESPONSE_MODE.find(step.at).is_some();
            let message = "SuperDialog drops this wording: `responseMode` keeps only the scripted line, or with `llm` \
                           only the instruction";
            let keep = Repair::Set { at: Address::new(step.at.key(), &["data", "responseMode"]), value: "both".into() };
            let fault = found.report(&UNUSED_WORDING, lost.key(), message);
            fault.severity(if is_chosen { Severity::Hint } else { Severity::Warning });
            fault
                .fix(remove("Remove it", lost))
                .fix((step.class != Class::Final).then(|| Fix::offered("Keep both", [keep])));
        }
        _ => {}
    }
}

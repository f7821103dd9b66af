//! A flow's settings that do not arrive, or do less than they say.

use super::ignored::no_effect;
use super::survey::Survey;
use super::{hint, setting, warning};
use crate::check::names::{listed, quoted};
use crate::check::{Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::catalog::settings::{ENABLED, GUARDRAIL, TRIGGER_MODE, server_only};
use crate::dialect::turing::file::{Form, filled, given};

pub const RULES: &[&Rule] = &[&DROPPED, &TWO_DEFAULTS, &STRUCTURED, &ABANDONED];

const DROPPED: Rule = warning(
    "setting-not-imported",
    "Setting that an import drops",
    "`enabled`, `captureMode`, slot inheritance and experiments reach the server only in an import payload.",
);
const TWO_DEFAULTS: Rule = hint(
    "default-depends-on-tool",
    "Setting whose default depends on how it is deployed",
    "Without `guardrailMethod` and `triggerMode`, Turing's editor imports a flow as `LLM_JUDGE` and `ONCE`, and \
     `turing deploy` as `HEURISTIC` and `ALWAYS`.",
);
const STRUCTURED: Rule = hint(
    "structured-output-unused",
    "Guardrail that falls back on the judge",
    "`STRUCTURED_OUTPUT` looks for its verdict in a reply that has not been written yet, so it acts as `LLM_JUDGE`.",
);
const ABANDONED: Rule = hint(
    "first-end-takes-leavers",
    "End at which visitors who give up are recorded",
    "When the judge finds that a visitor has given up, Turing jumps to the first `end` in the file, whatever it \
     stands for.",
);

/// Parts of the names of ends that suit a visitor who gave up.
const LEAVING: &[&str] = &["abandon", "cancel", "desist", "give", "gave", "quit", "leave", "left", "declin"];

pub fn check(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let (form, settings) = (survey.flow.form, survey.flow.settings());
    if form == Form::Payload {
        if let Some(weight) = given(settings, "trafficWeight").filter(|_| filled(settings, "experimentKey").is_none()) {
            no_effect(weight, "this flow names no experiment", found);
        }
    } else {
        for entry in server_only().filter_map(|name| given(settings, name)) {
            let message = format!("Turing reads `{}` only from an import payload, and drops it here", entry.name());
            found.report(&DROPPED, entry.key(), message);
        }
        if let Some(entry) = settings.get(ENABLED.name).filter(|entry| matches!(entry.as_shown(), Some("0" | "false")))
        {
            found.report(&DROPPED, entry.key(), "Turing ignores `enabled` here, and imports the flow turned on");
        }
    }
    let unset = || [GUARDRAIL, TRIGGER_MODE].into_iter().filter(|field| given(settings, field.name).is_none());
    if matches!(form, Form::Wire | Form::Legacy) && survey.is_only_triggered && unset().next().is_some() {
        let names = listed(unset().map(|field| field.name));
        let message = format!(
            "without {names}, this flow runs one way if Turing's editor imports it and another if `turing deploy` does"
        );
        let repairs = unset().map(|field| setting(settings, field.name, field.default));
        found.report(&TWO_DEFAULTS, settings.key(), message).fix(Fix::offered("Write the editor's defaults", repairs));
    }
    let Some(guardrail) = given(settings, GUARDRAIL.name).filter(|_| survey.steps().any(|step| step.is_question()))
    else {
        return;
    };
    if guardrail.as_str() == Some("STRUCTURED_OUTPUT") {
        let message = "answers are checked before the reply is written, so this still calls the judging model";
        let fix = Fix::offered("Change it to `LLM_JUDGE`", [Repair::set(guardrail, "LLM_JUDGE")]);
        found.report(&STRUCTURED, guardrail.key(), message).fix(fix);
    }
    if !survey.is_heuristic {
        leavers(survey, found);
    }
}

/// Reported only where a later end is plainly the one for them.
fn leavers(survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    let ends = || survey.steps().filter(|step| step.is(NodeType::End));
    let meant = ends().find(|end| {
        let name = format!("{} {}", end.id(), end.text("label").unwrap_or_default()).to_lowercase();
        LEAVING.iter().any(|part| name.contains(part))
    });
    if let Some((first, meant)) =
        ends().next().zip(meant).filter(|(first, meant)| first.entry.key() != meant.entry.key())
    {
        let message = format!(
            "a visitor who gives up is recorded at {}, the first end in the file, and not at {}",
            quoted(first.id()),
            quoted(meant.id())
        );
        let repair = Repair::Reorder { entry: meant.entry.key(), after: first.entry.previous().map(|node| node.key()) };
        found
            .report(&ABANDONED, first.entry.key(), message)
            .fix(Fix::offered(format!("List {} first", quoted(meant.id())), [repair]));
    }
}

//! The fields of a form.

use super::survey::Survey;
use super::{removal, warning};
use crate::check::names::{quoted, repeats};
use crate::check::{Diagnostics, Fix, Repair, Rule};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::{filled, trim};
use crate::dialect::turing::graph::Step;
use crate::edit::Address;
use rustc_hash::FxHashSet;
use serde_json::json;

pub const RULES: &[&Rule] = &[&REPEATED, &UNDECLARED, &SKIPPED];

const REPEATED: Rule = warning(
    "repeated-form-field",
    "Two form fields that save to one slot",
    "Two fields of a form have the same name, so one answer overwrites the other.",
);
const UNDECLARED: Rule = warning(
    "undeclared-form-field",
    "Form field whose slot is not declared",
    "Neither the transpiler nor an import creates a slot for a form field. Checked where the file declares any slot.",
);
const SKIPPED: Rule = warning(
    "form-never-shown",
    "Form with no required field",
    "A form is done once its required fields are filled, so one that has none is skipped.",
);

pub fn check(step: Step<'_>, survey: &Survey<'_, '_>, found: &mut Diagnostics) {
    if !step.is(NodeType::FormCapture) {
        return;
    }
    let fields = || step.rows("formFields");
    let names = || fields().filter_map(|field| Some((trim(filled(field, "name")?), field.get("name")?)));
    for (name, entry) in repeats(names()) {
        let message = format!("an earlier field also saves to {}, so one answer overwrites the other", quoted(name));
        found
            .report(&REPEATED, entry.key(), message)
            .fix(entry.parent().map(|field| removal("Delete this field", field)));
    }
    let mut seen = FxHashSet::default();
    for (name, entry) in names().filter(|(name, _)| survey.slots.has_declarations && seen.insert(*name)) {
        if survey.slots.get(name).is_none_or(|slot| !slot.is_declared) {
            let message =
                format!("{} is not among the declared slots, so importing the flow does not create it", quoted(name));
            let to = Address::new(survey.flow.entry.key(), &["slots"]);
            let repair = Repair::Append { to, name: None, value: json!({ "name": name }) };
            found.report(&UNDECLARED, entry.key(), message).fix(Fix::offered("Declare the slot", [repair]));
        }
    }
    if let Some(first) = fields().next().and_then(|field| field.get("required"))
        && fields().all(|field| filled(field, "required") == Some("false"))
        && !step.overrides()
    {
        let message = "no field of this form is required, so Turing counts it as done and never shows it";
        found
            .report(&SKIPPED, first.key(), message)
            .fix(Fix::offered("Make this field required", [Repair::set(first, true)]));
    }
}

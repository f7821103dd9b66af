//! Required fields, and a walk through every field that the catalog knows.

use super::{Objector, Review, place_of, values};
use crate::catalog::{Control, Field, Presence};
use crate::check::shared::common::MISSING_FIELD;
use crate::check::{Fix, Repair};
use crate::dialect::turing::catalog::{EDGE, settings};
use crate::dialect::turing::file::{ChatFlow, filled, given, trim};
use crate::dialect::turing::graph::Link;
use crate::edit::Address;
use crate::tree::At;
use serde_json::Value as Json;

/// A map of fields, and who minds a fault in it.
#[derive(Clone, Copy)]
pub struct Holder<'t> {
    pub entry: At<'t>,
    pub noun: &'static str,
    pub minds_absence: Objector,
    pub minds_value: Objector,
}

impl<'t> Holder<'t> {
    /// Fields without which nothing works.
    pub fn essential(entry: At<'t>, noun: &'static str) -> Self {
        Self { entry, noun, minds_absence: Objector::Everyone, minds_value: Objector::Everyone }
    }

    /// A row or group within this holder.
    pub fn inner(self, entry: At<'t>, noun: &'static str) -> Self {
        Self { entry, noun, minds_absence: Objector::SpecTypes, ..self }
    }
}

pub fn of_settings(flow: ChatFlow<'_>, review: &mut Review<'_>) {
    for (_, owner, fields) in settings::of(flow) {
        check(Holder::essential(owner, "flow"), fields, review);
    }
}

pub fn of_edge(link: Link<'_>, review: &mut Review<'_>) {
    check(Holder::essential(link.0, "edge"), EDGE, review);
}

pub fn check(holder: Holder<'_>, fields: &[Field], review: &mut Review<'_>) {
    for field in fields {
        if field.presence == Presence::Required {
            require(holder, field, review);
        }
        if let Some(entry) = given(holder.entry, field.name) {
            values::check(holder, field, entry, review);
        }
    }
}

pub fn require(holder: Holder<'_>, field: &Field, review: &mut Review<'_>) {
    let (Holder { entry, noun, minds_absence, .. }, name) = (holder, field.name);
    let (objector, message) = match (given(entry, name).map(At::as_str), field.control) {
        (None, _) if field.default.is_some() && !review.is_spec() => return,
        // One that stands beside `data` is reported as misplaced.
        (None, _) if entry.name() == "data" && entry.parent().and_then(|node| filled(node, name)).is_some() => return,
        (None, _) => (minds_absence, format!("this {noun} has no `{name}`")),
        (Some(Some("")), Control::NodeId | Control::NodeRef | Control::Choice(_)) => {
            (minds_absence, format!("this {noun}'s `{name}` is empty"))
        }
        // Storing nothing is a way to use a slot.
        (Some(Some(text)), Control::Line | Control::Prose | Control::Code | Control::FlowRef)
            if trim(text).is_empty() && name != "slotValue" =>
        {
            (Objector::Nobody, format!("“{}” (`{name}`) is not filled in yet", field.label))
        }
        _ => return,
    };
    let default = |value| {
        let repair = Repair::Set { at: Address::new(entry.key(), &[name]), value: Json::from(value) };
        Fix::offered(format!("Set it to `{value}`"), [repair])
    };
    review.report(objector, &MISSING_FIELD, place_of(entry, name), message).fix(field.default.map(default));
}

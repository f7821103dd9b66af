//! What a node must hold, given its type.

use super::fields::{self, Holder};
use super::{Objector, Review, place_of, structure};
use crate::check::shared::common::{MISSING_FIELD, WRONG_TYPE};
use crate::dialect::positions;
use crate::dialect::turing::catalog::IDENTITY;
use crate::dialect::turing::file::given;
use crate::dialect::turing::graph::Step;

pub fn check(step: Step<'_>, review: &mut Review<'_>) {
    if !step.entry.is_map() {
        return;
    }
    fields::check(Holder::essential(step.entry, "node"), IDENTITY, review);
    let position = given(step.entry, "position").filter(|_| !review.is_spec());
    if let Some(position) = position.filter(|_| positions::of(step.entry).is_none()) {
        let message = "`position` must hold the numbers `x` and `y`, or Turing's editor cannot place the node";
        review.report(Objector::Nobody, &WRONG_TYPE, position, message.into());
    }
    let Some(node_type) = step.node_type else { return };
    let Some(entry) = step.fields else {
        return match given(step.entry, "data") {
            Some(data) => structure::wrong_type(data, "a map", review.found),
            None => {
                let message = "this node has no `data`, the only place where Turing looks for its label and fields";
                review.report(Objector::Nobody, &MISSING_FIELD, place_of(step.entry, "data"), message.into());
            }
        };
    };
    let holder = Holder { entry, noun: "node", minds_absence: Objector::SpecTypes, minds_value: Objector::SpecValues };
    let known = node_type.kind().fields;
    fields::check(holder, known, review);
    let needed = node_type.also_needs(|name| step.text(name));
    if let Some(field) = needed.and_then(|name| known.iter().find(|field| field.name == name)) {
        fields::require(holder, field, review);
    }
}

//! Experiments on a node's instruction.

use super::{hint, warning};
use crate::check::{Diagnostics, Rule};
use crate::dialect::turing::file::filled;
use crate::dialect::turing::graph::Step;
use crate::tree::At;

pub const RULES: &[&Rule] = &[&NO_EXPERIMENT, &NO_WEIGHT];

const NO_EXPERIMENT: Rule = warning(
    "variants-without-experiment",
    "Variants with no experiment",
    "A node's variants are used only while it has a `nodeExperimentKey`.",
);
const NO_WEIGHT: Rule = hint(
    "variant-without-weight",
    "Variant that no conversation gets",
    "A weight that is absent or negative counts as 0, so that variant is never chosen while another has a weight.",
);

pub fn check(step: Step<'_>, found: &mut Diagnostics) {
    let variants = || step.rows("nodeVariants");
    let Some(list) = step.field("nodeVariants").filter(|_| step.takes("nodeVariants") && variants().next().is_some())
    else {
        return;
    };
    if step.text("nodeExperimentKey").is_none() {
        found.report(&NO_EXPERIMENT, list.key(), "this node names no experiment, so its variants are never used");
        return;
    }
    let weight = |variant: At<'_>| filled(variant, "weight").and_then(|weight| weight.parse::<f64>().ok());
    if variants().any(|variant| weight(variant).is_some_and(|weight| weight > 0.0)) {
        // A written 0 is how a variant is paused.
        for variant in variants().filter(|variant| weight(*variant).is_none_or(|weight| weight < 0.0)) {
            found.report(&NO_WEIGHT, variant.key(), "this variant's weight counts as 0, so no conversation gets it");
        }
    }
}

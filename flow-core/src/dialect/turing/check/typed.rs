//! What the DSL's types refuse in a flow that is written as code, beyond what the other checks do.

use super::fields::{self, Holder};
use super::{Purpose, Review};
use crate::catalog::{Control, Field};
use crate::check::Diagnostics;
use crate::check::names::{did_you_mean, listed, quoted};
use crate::check::shared::keys::UNKNOWN_KEY;
use crate::dialect::turing::catalog::{EDGE, IDENTITY, settings};
use crate::dialect::turing::file::{ChatFlow, File, Form};
use crate::tree::{At, Key};
use rustc_hash::FxHashSet;

pub fn check(file: &File<'_>, found: &mut Diagnostics) {
    let mut unknown = Vec::new();
    for &flow in file.flows.iter().filter(|flow| flow.form == Form::Spec) {
        let fields_of = |form| -> Vec<Field> {
            settings::of(ChatFlow { form, ..flow }).into_iter().flat_map(|(.., fields)| fields).copied().collect()
        };
        // The transpiler keeps the server's own settings, so they may be written, but rightly.
        let (own, mut more) = (fields_of(Form::Spec), fields_of(Form::Payload));
        more.retain(|field| own.iter().all(|known| known.name != field.name));
        let review = &mut Review { form: flow.form, purpose: Purpose::Build, found };
        fields::check(Holder::essential(flow.entry, "flow"), &more, review);

        find(flow.entry, &[&own, &more], &["nodes", "edges"], &mut unknown);
        for (step, node_type) in flow.steps().filter_map(|step| Some((step, step.node_type?))) {
            find(step.entry, &[IDENTITY, node_type.kind().fields], &[], &mut unknown);
        }
        flow.links().for_each(|link| find(link.0, &[EDGE], &[], &mut unknown));
    }
    // Such as the warning that a field belongs to another type of node.
    let places: FxHashSet<Key> = unknown.iter().map(|(entry, _)| entry.key()).collect();
    found.0.retain(|fault| !places.contains(&fault.at));
    for (entry, known) in unknown {
        let advice = match found.guess(entry.name(), known.iter().copied()) {
            None => format!("; the keys are {}", listed(known)),
            guess => did_you_mean(guess),
        };
        found.report(&UNKNOWN_KEY, entry.key(), format!("{} is not a key here{advice}", quoted(entry.name())));
    }
}

/// Adds each entry of `map`, or within it, that no field describes, with the names that could stand there.
fn find<'t>(map: At<'t>, groups: &[&[Field]], others: &[&'static str], into: &mut Vec<(At<'t>, Vec<&'static str>)>) {
    let fields = || groups.iter().copied().flatten();
    for entry in map.entries().filter(|entry| !others.contains(&entry.name())) {
        match fields().find(|field| field.name == entry.name()).map(|field| field.control) {
            Some(Control::Group(inner)) => find(entry, &[inner], &[], into),
            Some(Control::Rows(rows)) => {
                // Both kinds of switch have one type of option.
                let others: &[&str] = if entry.name() == "switchOptions" { &["subFlowId", "subFlowName"] } else { &[] };
                entry.items().for_each(|row| find(row, &[rows.fields], others, into));
            }
            Some(_) => {}
            None => into.push((entry, others.iter().copied().chain(fields().map(|field| field.name)).collect())),
        }
    }
}

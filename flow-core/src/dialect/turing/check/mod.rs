//! The faults that stop a flow from being transpiled, loaded or started, and in `quirks` those that do not.

mod branches;
mod bundle;
mod fields;
mod ids;
mod lengths;
mod node_fields;
mod quirks;
mod starting;
mod structure;
pub mod typed;
mod values;
mod wiring;

pub use bundle::is_server_id;

use super::file::{File, Form};
use super::routing::forks;
use crate::check::{Diagnostic, Diagnostics, Rule, Severity};
use crate::tree::At;
use std::sync::LazyLock;

pub static RULES: LazyLock<Vec<&Rule>> = LazyLock::new(|| {
    [&[wiring::RULES, branches::RULES, structure::RULES, lengths::RULES], quirks::RULES].concat().concat()
});

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The file goes to Turing in the form that it has.
    Lint,
    /// It goes through the transpiler, whatever its form.
    Transpile,
    /// As `Transpile`, after a compiler has held a spec to its types.
    Build,
}

pub fn all(file: &File<'_>, purpose: Purpose, found: &mut Diagnostics) {
    structure::bundle_items(file, found);
    bundle::check(file, purpose, found);
    for &flow in &file.flows {
        let review = &mut Review { form: flow.form, purpose, found };
        if !structure::has_settings(flow, review.found) {
            continue;
        }
        fields::of_settings(flow, review);
        lengths::check(flow, review);
        let graph = structure::graph(flow, review.found);
        flow.steps().for_each(|step| node_fields::check(step, review));
        flow.links().for_each(|link| fields::of_edge(link, review));
        if graph.has_nodes {
            let forks = forks(flow);
            let repeated = wiring::check(flow, &forks, graph.has_edges, review);
            // The edges of nodes that share an id cannot be told apart.
            forks.iter().filter(|fork| !repeated.contains(fork.step.id())).for_each(|f| branches::check(f, review));
        }
        ids::check(flow, review);
    }
    if purpose == Purpose::Lint {
        quirks::check(file, found);
    }
}

/// Only the faults that leave nodes or edges unreadable.
pub fn structure(file: &File<'_>, found: &mut Diagnostics) {
    structure::bundle_items(file, found);
    for &flow in &file.flows {
        if structure::has_settings(flow, found) {
            structure::graph(flow, found);
        }
    }
}

/// Who objects to a fault. Turing's server checks far less than its transpiler, so that decides how grave it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Objector {
    /// No form of the flow works with it.
    Everyone,
    /// Only a flow that is transpiled is stopped by it.
    Transpiler,
    /// A value that the types of an authoring spec forbid. The engine falls back on a default.
    SpecValues,
    /// A field that the types of an authoring spec demand. The transpiler does without it.
    SpecTypes,
    /// The transpiler passes it on, and the server refuses it.
    Server,
    Nobody,
}

/// The checking of one flow.
struct Review<'d> {
    form: Form,
    purpose: Purpose,
    found: &'d mut Diagnostics,
}

impl Review<'_> {
    fn is_spec(&self) -> bool {
        self.form == Form::Spec
    }

    fn report(&mut self, objector: Objector, rule: &'static Rule, at: At<'_>, message: String) -> &mut Diagnostic {
        let severity = self.severity(objector);
        self.found.report(rule, at.key(), message).severity(severity)
    }

    fn severity(&self, objector: Objector) -> Severity {
        let is_error = match objector {
            Objector::Everyone => true,
            Objector::Transpiler => self.is_spec() || self.purpose != Purpose::Lint,
            Objector::SpecValues => self.is_spec(),
            Objector::SpecTypes => self.is_spec() && self.purpose != Purpose::Transpile,
            Objector::Server => self.purpose == Purpose::Lint,
            Objector::Nobody => false,
        };
        if is_error { Severity::Error } else { Severity::Warning }
    }
}

/// The field of `owner` to point at, or `owner` while it is absent.
fn place_of<'t>(owner: At<'t>, name: &str) -> At<'t> {
    owner.get(name).unwrap_or(owner)
}

//! What several shared rules need, worked out once.

use crate::check::Waiver;
use crate::document::Document;
use crate::references::{Mention, mentions};
use crate::view::Flow;
use std::collections::BTreeSet;

pub struct Context<'d> {
    pub document: &'d Document,
    pub waivers: &'d BTreeSet<Waiver>,
    /// In the order of the document's flows.
    pub scopes: Vec<Scope<'d>>,
}

/// Flows that share their variables and tools.
pub struct Scope<'d> {
    pub flows: Vec<&'d Flow>,
    pub mentions: Vec<Mention>,
}

impl<'d> Context<'d> {
    pub fn new(document: &'d Document, waivers: &'d BTreeSet<Waiver>) -> Self {
        let scope = |flows: &'d [Flow]| {
            let flows: Vec<&Flow> = flows.iter().collect();
            Scope { mentions: mentions(document.root(), &flows), flows }
        };
        let scopes = document.view().flows().chunk_by(|flow, _| flow.shape.grammar().shares_names).map(scope);
        Self { document, waivers, scopes: scopes.collect() }
    }
}

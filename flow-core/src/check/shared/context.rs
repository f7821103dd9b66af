//! What several shared rules need, worked out once.

use crate::check::Waiver;
use crate::document::Document;
use crate::references::Scope;
use std::collections::BTreeSet;

pub struct Context<'d> {
    pub document: &'d Document,
    pub waivers: &'d BTreeSet<Waiver>,
    /// In the order of the document's flows.
    pub scopes: Vec<Scope<'d>>,
}

impl<'d> Context<'d> {
    pub fn new(document: &'d Document, waivers: &'d BTreeSet<Waiver>) -> Self {
        Self { document, waivers, scopes: document.scopes().collect() }
    }
}

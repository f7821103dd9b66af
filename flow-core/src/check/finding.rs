//! Giving what rules report its place in the text and on the canvas.

use super::{Advice, Diagnostic, Diagnostics, Severity};
use crate::document::{Document, Module};
use crate::run::Unrunnable;
use crate::syntax::{Lines, Position, WriteError};
use crate::tree::{At, Key};
use crate::view::{Edge, Flow, Node};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A fault as people and programs get it, with its place in the exported text and on the canvas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub position: Position,
    /// In a computed document, the code that `position` is in.
    #[serde(skip)]
    pub module: Option<Arc<Module>>,
    pub at: Key,
    pub flow: Option<Owner>,
    /// The node that holds the fault, or that the faulty edge leaves.
    pub node: Option<Owner>,
    pub edge: Option<Key>,
    #[serde(flatten)]
    pub advice: Advice,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Owner {
    pub key: Key,
    /// Its id in the file; for a flow without one, its name.
    pub id: String,
}

impl Document {
    pub(crate) fn locate(&self, mut found: Diagnostics) -> Result<Vec<Finding>, WriteError> {
        if found.0.is_empty() {
            return Ok(Vec::new());
        }
        super::shared::secrets::withhold(self.root(), &mut found);
        let (text, tree) = self.as_exported()?;
        let lines = Lines::new(&text);
        let places = self.places();
        let locate = |Diagnostic { code, severity, message, at, advice }| {
            let entry = tree.get(at).unwrap_or(tree.root());
            let span = entry.span();
            let offset = if entry.value().is_container() || entry.is_null() { span.start } else { span.value_start };
            let place = entry.ancestors().find_map(|at: At<'_>| places.get(&at.key()));
            let (flow, node) = (place.map(Place::flow_owner), place.and_then(Place::node_owner));
            let (position, edge) = (lines.position(offset as usize), place.and_then(|place| Some(place.edge?.key)));
            Finding { code: code.into(), severity, message, position, module: None, at, flow, node, edge, advice }
        };
        let mut findings: Vec<Finding> = found.0.into_iter().map(locate).collect();
        if let Some(origins) = &self.content.origins {
            super::origin::trace(&mut findings, tree.root(), &**origins);
        }
        findings.sort_by_key(|finding| finding.position);
        Ok(findings)
    }

    /// Why the file cannot run, with its place.
    pub fn finding_of(&self, Unrunnable { why, key }: &Unrunnable) -> Option<Finding> {
        let (message, at) = (why.clone(), key.unwrap_or(Key::ROOT));
        let mut found = Diagnostics::default();
        found.0.push(Diagnostic {
            code: "unrunnable",
            severity: Severity::Error,
            message,
            at,
            advice: Advice::default(),
        });
        self.locate(found).ok()?.pop()
    }

    /// The place of each entry that is a flow, a node or an edge.
    pub(crate) fn places(&self) -> FxHashMap<Key, Place<'_>> {
        let mut places = FxHashMap::default();
        for flow in self.view().flows() {
            places.insert(flow.key, Place { flow, node: None, edge: None });
            places.extend(flow.nodes().iter().map(|node| (node.key, Place { flow, node: Some(node), edge: None })));
            places.extend(flow.edges().iter().map(|e| (e.key, Place { flow, node: flow.source_of(e), edge: Some(e) })));
        }
        places
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Place<'v> {
    pub flow: &'v Flow,
    /// For an edge, the node that it leaves.
    pub node: Option<&'v Node>,
    pub edge: Option<&'v Edge>,
}

impl Place<'_> {
    /// The entry of its edge, or else of its node, or else of its flow.
    pub fn key(&self) -> Key {
        self.edge.map(|edge| edge.key).or(self.node.map(|node| node.key)).unwrap_or(self.flow.key)
    }

    pub fn flow_owner(&self) -> Owner {
        Owner { key: self.flow.key, id: self.flow.id_or_name().into() }
    }

    pub fn node_owner(&self) -> Option<Owner> {
        self.node.map(|node| Owner { key: node.key, id: node.id.to_string() })
    }
}

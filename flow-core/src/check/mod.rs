//! Faults, and where they are.

pub(crate) mod names;
pub(crate) mod pydantic;

use crate::document::Document;
use crate::syntax::{Lines, Position, WriteError};
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Upstream would refuse the flow, or a conversation would certainly break.
    Error,
    Warning,
    Hint,
}

/// A fault as a rule reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The entry at fault, or for a missing one the map that lacks it.
    pub at: Key,
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn error(&mut self, code: &'static str, at: Key, message: impl Into<String>) {
        self.0.push(Diagnostic { code, severity: Severity::Error, message: message.into(), at });
    }

    pub fn warning(&mut self, code: &'static str, at: Key, message: impl Into<String>) {
        self.0.push(Diagnostic { code, severity: Severity::Warning, message: message.into(), at });
    }

    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|found| found.severity == Severity::Error)
    }
}

/// A fault as people and programs get it, with its place in the exported text and on the canvas.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Finding {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub position: Position,
    pub at: Key,
    pub flow: Option<Owner>,
    /// The node that holds the fault, or that the faulty edge leaves.
    pub node: Option<Owner>,
    pub edge: Option<Key>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Owner {
    pub key: Key,
    /// Its id in the file; for a flow without one, its name.
    pub id: String,
}

impl Document {
    /// Every fault, in the order of the text.
    pub fn lint(&self) -> Result<Vec<Finding>, WriteError> {
        let mut found = Diagnostics::default();
        self.dialect().check(self.root(), self.view(), &mut found);
        self.locate(found)
    }

    /// What upstream would refuse or drop in the exported file, apart from its faults.
    pub fn export_warnings(&self) -> Vec<String> {
        let mut warnings = self.dialect().export_warnings(self.root(), self.view(), self.syntax());
        warnings.extend(self.dialect().text_warning(&self.content.source.text, self.syntax()));
        warnings
    }

    pub(crate) fn locate(&self, found: Diagnostics) -> Result<Vec<Finding>, WriteError> {
        if found.0.is_empty() {
            return Ok(Vec::new());
        }
        let (text, tree) = self.written()?;
        let lines = Lines::new(&text);
        let places = self.places();
        let locate = |Diagnostic { code, severity, message, at }| {
            let entry = tree.get(at).unwrap_or(tree.root());
            let span = entry.span();
            let offset = if entry.value().is_container() || entry.is_null() { span.start } else { span.value_start };
            let place = entry.ancestors().find_map(|at: At<'_>| places.get(&at.key()));
            let flow = place.map(|Place { flow, .. }| Owner {
                key: flow.key,
                id: if flow.id.is_empty() { flow.name.clone() } else { flow.id.to_string() },
            });
            let node = place.and_then(|place| place.node).map(|node| Owner { key: node.key, id: node.id.to_string() });
            let (position, edge) = (lines.position(offset as usize), place.and_then(|place| place.edge));
            Finding { code: code.into(), severity, message, position, at, flow, node, edge }
        };
        let mut findings: Vec<Finding> = found.0.into_iter().map(locate).collect();
        findings.sort_by_key(|finding| finding.position);
        Ok(findings)
    }

    fn places(&self) -> FxHashMap<Key, Place<'_>> {
        let mut places = FxHashMap::default();
        for flow in self.view().flows() {
            places.insert(flow.key, Place { flow, node: None, edge: None });
            places.extend(flow.nodes().iter().map(|node| (node.key, Place { flow, node: Some(node), edge: None })));
            places.extend(
                flow.edges().iter().map(|e| (e.key, Place { flow, node: flow.source_of(e), edge: Some(e.key) })),
            );
        }
        places
    }
}

struct Place<'v> {
    flow: &'v Flow,
    node: Option<&'v Node>,
    edge: Option<Key>,
}

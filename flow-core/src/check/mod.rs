//! Faults, and where they are.

mod fix;
pub(crate) mod names;
pub(crate) mod pydantic;
mod rule;
pub(crate) mod shared;
mod waiver;

pub use fix::{Certainty, Fix, Repair};
pub use rule::{Rule, Severity};
pub use waiver::Waiver;

use crate::document::Document;
use crate::syntax::{Lines, Position, WriteError};
use crate::tree::{At, Key};
use crate::view::{Flow, Node};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// A fault as a rule reports it.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: &'static str,
    pub severity: Severity,
    pub message: String,
    /// The entry at fault, or for a missing one the map that lacks it.
    pub at: Key,
    pub advice: Advice,
}

/// What helps someone to understand a fault and be rid of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Advice {
    /// The best first.
    pub fixes: Vec<Fix>,
    /// The nodes and edges on which the fault shows, in running order. They may lie in several flows.
    pub path: Vec<Key>,
    /// The variable that the fault is about, if its being supplied by the host would explain it.
    pub unset_variable: Option<String>,
}

impl Diagnostic {
    pub fn severity(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.advice.fixes.extend(fix.into());
        self
    }

    pub fn path(&mut self, path: Vec<Key>) -> &mut Self {
        self.advice.path = path;
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    pub fn report(&mut self, rule: &'static Rule, at: Key, message: impl Into<String>) -> &mut Diagnostic {
        let Rule { code, severity, .. } = *rule;
        self.0.push_mut(Diagnostic { code, severity, message: message.into(), at, advice: Advice::default() })
    }

    pub fn error(&mut self, code: &'static str, at: Key, message: impl Into<String>) {
        self.0.push(Diagnostic {
            code,
            severity: Severity::Error,
            message: message.into(),
            at,
            advice: Advice::default(),
        });
    }

    pub fn warning(&mut self, code: &'static str, at: Key, message: impl Into<String>) {
        self.0.push(Diagnostic {
            code,
            severity: Severity::Warning,
            message: message.into(),
            at,
            advice: Advice::default(),
        });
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

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub silenced: Vec<Finding>,
}

impl Document {
    /// Every fault that has not been silenced, in the order of the text.
    pub fn lint(&self) -> Result<Vec<Finding>, WriteError> {
        Ok(self.checked(self.waivers())?.findings)
    }

    /// As `lint`, under `waivers` in place of the document's own.
    pub fn checked(&self, waivers: &BTreeSet<Waiver>) -> Result<Checked, WriteError> {
        let mut found = Diagnostics::default();
        self.dialect().check(self.root(), self.view(), &mut found);
        shared::check(self, waivers, &mut found);
        let is_silenced = |finding: &Finding| {
            let mut scopes = finding.node.iter().chain(&finding.flow).map(|owner| owner.key).chain([Key::ROOT]);
            scopes.any(|within| waivers.contains(&Waiver::Silenced { within, rule: finding.code.clone() }))
        };
        let (silenced, findings) = self.locate(found)?.into_iter().partition(is_silenced);
        Ok(Checked { findings, silenced })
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
        let locate = |Diagnostic { code, severity, message, at, advice }| {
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
            Finding { code: code.into(), severity, message, position, at, flow, node, edge, advice }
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

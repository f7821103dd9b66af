//! The transpiler as programs and `turnwise build` call it.

use super::check::{self, Purpose};
use super::file::File;
use super::{Turing, convert};
use crate::check::{Diagnostics, Finding, Paths, Severity, shared};
use crate::convert::File as Output;
use crate::dialect::Dialect;
use crate::document::Document;
use crate::syntax::{self, ReadError, Syntax, WriteError};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;
use std::collections::BTreeSet;
use std::fmt;

#[derive(Debug, thiserror::Error)]
pub enum TranspileError {
    /// It is no flow at all, or is beyond a limit.
    #[error("{}", .0.message)]
    Unreadable(#[from] ReadError),
    #[error("this is a {0} flow, not a Turing one")]
    OtherFormat(&'static str),
    #[error("this is a list of flows, where one flow is expected")]
    NotOneFlow,
    #[error("a bundle is a list of one or more flows")]
    NotABundle,
    /// Never empty.
    #[error("{}", Vec::from_iter(.0.iter().map(SpecFault::to_string)).join("\n"))]
    Faults(Vec<SpecFault>),
    #[error(transparent)]
    Write(#[from] WriteError),
}

#[derive(Debug)]
pub struct SpecFault {
    /// The value at fault, such as `nodes[3].type`, or the map that lacks one. Empty for the flow itself.
    pub path: String,
    pub finding: Finding,
}

impl fmt::Display for SpecFault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, finding } = self;
        write!(out, "{path}{}{}", if path.is_empty() { "" } else { ": " }, finding.message)
    }
}

#[derive(Debug)]
pub struct Transpiled {
    /// A wire flow, or for a bundle a list of them.
    pub wire: Json,
    /// What was not carried over, or was made up, one sentence each.
    pub notes: Vec<String>,
}

/// The wire form of one flow, which Turing's editor imports.
///
/// ```
/// use flow_core::turing::{TranspileError, transpile_flow};
/// use serde_json::json;
///
/// let mut spec = json!({
///     "name": "Farewell",
///     "nodes": [{ "id": "in", "type": "start" }, { "id": "out", "type": "end" }],
///     "edges": [{ "source": "in", "target": "out" }],
/// });
/// assert_eq!(transpile_flow(&spec)?["graph"]["edges"][0]["id"], "e1");
///
/// spec["triggerMode"] = json!("ONCEE");
/// let Err(TranspileError::Faults(faults)) = transpile_flow(&spec) else { panic!("it has a fault") };
/// assert_eq!(faults[0].path, "triggerMode");
/// assert!(faults[0].finding.message.ends_with("did you mean `ONCE`?"));
/// # Ok::<(), TranspileError>(())
/// ```
pub fn transpile_flow(spec: &Json) -> Result<Json, TranspileError> {
    if spec.is_array() {
        return Err(TranspileError::NotOneFlow);
    }
    Ok(transpile(&Document::open(&spec.to_string())?)?.wire)
}

/// The wire forms of flows that run one another. Each needs an `id`, and each `subFlowId` must be among those.
pub fn transpile_bundle(specs: &[Json]) -> Result<Vec<Json>, TranspileError> {
    if specs.is_empty() {
        return Err(TranspileError::NotABundle);
    }
    match transpile(&Document::open(&Json::from(specs).to_string())?)?.wire {
        Json::Array(flows) => Ok(flows),
        _ => Err(TranspileError::NotABundle),
    }
}

/// The wire form of a file of any shape, once it has passed what Turing's transpiler and its types demand.
pub fn transpile(document: &Document) -> Result<Transpiled, TranspileError> {
    if document.dialect().id() != Turing.id() {
        return Err(TranspileError::OtherFormat(document.dialect().label()));
    }
    let (root, is_code) = (document.root(), document.is_code());
    let rules = |document: &Document| {
        let (file, mut found) = (File::of(document.root()), Diagnostics::default());
        check::all(&file, Purpose::Build, &mut found);
        if is_code {
            check::typed::check(&file, &mut found);
        }
        found
    };
    if rules(document).has_errors() {
        // A misspelt key is then reported in place of all that follows from it.
        let mut found = shared::fields::check(document, &BTreeSet::new(), &rules);
        found.0.retain(|fault| fault.severity == Severity::Error);
        let paths = Paths::under(root);
        let fault = |finding: Finding| SpecFault { path: paths.of(document.get(finding.at).unwrap_or(root)), finding };
        return Err(TranspileError::Faults(document.locate(found)?.into_iter().map(fault).collect()));
    }
    let (wire, notes) = convert::to_wire(&File::of(root));
    Ok(Transpiled { wire, notes: shared::secrets::before_export(root, notes) })
}

impl Transpiled {
    /// What a build writes for the input `<stem>.flow.*`. A bundle stays one file, since Turing's editor links only
    /// the flows that it imports together. An `index` gives a file for each flow, named after it.
    pub fn files(&self, stem: &str) -> Vec<Output> {
        let output = |stem: &str, wire: &Json| Output {
            name: format!("{stem}{}.json", convert::WIRE.suffix),
            text: syntax::print(wire, Syntax::Json),
        };
        if !["", "index"].contains(&stem) {
            return vec![output(stem, &self.wire)];
        }
        let mut taken = FxHashSet::default();
        let named = |flow: &Json| {
            let slug = slug(flow["name"].as_str().unwrap_or_default());
            let mut stems = std::iter::once(slug.clone()).chain((2..).map(|number| format!("{slug}-{number}")));
            output(&stems.find(|stem| taken.insert(stem.clone())).unwrap_or_default(), flow)
        };
        self.wire.as_array().map_or(std::slice::from_ref(&self.wire), Vec::as_slice).iter().map(named).collect()
    }
}

fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "flow".into() } else { words.join("-") }
}

//! The files of one deploy, read and checked together.

use super::Fault;
use super::links::{Reference, references};
use super::payload::{Payload, check_choices};
use crate::check::names::quoted;
use crate::check::shared::common::{DUPLICATE_ID, UNKNOWN_TARGET};
use crate::check::{Diagnostics, Finding, Severity};
use crate::dialect::Dialect;
use crate::dialect::turing::Turing;
use crate::dialect::turing::file::{File, trim};
use crate::document::Document;
use crate::filenames::stem_of;
use crate::naming::unused_name;
use crate::run::Unrunnable;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;
use std::sync::Arc;

/// The most characters that the server's database takes for a flow's name.
const LONGEST_NAME: usize = 100;

#[derive(Clone)]
pub struct Source {
    /// What the report calls the file. A bare graph is named after it.
    pub name: String,
    pub document: Arc<Document>,
}

/// Whether the document is of the format that can be deployed.
pub fn takes(document: &Document) -> bool {
    document.dialect().id() == Turing.id()
}

pub struct Release {
    pub(super) sources: Vec<Source>,
    pub(super) flows: Vec<Member>,
    /// One for each name, which the server compares in any letter case.
    pub(super) personas: Vec<Persona>,
}

pub(super) struct Member {
    pub source: usize,
    pub id: Option<String>,
    /// Stands for it until the server has given it an id. Unlike `id`, no other flow has it.
    pub handle: String,
    pub payload: Payload,
    pub references: Vec<Reference>,
    /// The personas that it declares, each with the id that it gives them.
    pub personas: Vec<(Option<String>, usize)>,
}

pub(super) struct Persona {
    pub name: String,
    pub handle: String,
    pub declaration: Json,
}

impl Release {
    /// Fails with every error of every file.
    pub fn of(sources: Vec<Source>) -> Result<Self, Vec<Fault>> {
        let (mut reader, mut faults) = (Reader::default(), Vec::new());
        for (source, Source { document, .. }) in sources.iter().enumerate() {
            let mut findings = errors(document);
            if takes(document) {
                let mut found = reader.read(&sources, source);
                let told: FxHashSet<_> = findings.iter().map(|finding| finding.at).collect();
                found.0.retain(|fault| !told.contains(&fault.at));
                findings.extend(located(document, found));
            }
            faults.extend(findings.into_iter().map(|finding| Fault { source, finding }));
        }
        match faults.is_empty() {
            true => Ok(Self { sources, flows: reader.flows, personas: reader.personas }),
            false => Err(faults),
        }
    }
}

fn errors(document: &Document) -> Vec<Finding> {
    if !takes(document) {
        let format = document.dialect().label();
        return of_whole(document, format!("this is a {format} flow, and only Turing flows can be deployed"));
    }
    // A sub-flow that a bundle lacks may be in another file, or on the server.
    let is_call = |finding: &Finding| {
        finding.code == UNKNOWN_TARGET.code && document.get(finding.at).is_some_and(|at| at.name() == "subFlowId")
    };
    match document.lint() {
        Ok(all) => all.into_iter().filter(|it| it.severity == Severity::Error && !is_call(it)).collect(),
        Err(error) => of_whole(document, error.to_string()),
    }
}

pub(super) fn located(document: &Document, found: Diagnostics) -> Vec<Finding> {
    document.locate(found).unwrap_or_else(|error| of_whole(document, error.to_string()))
}

fn of_whole(document: &Document, why: String) -> Vec<Finding> {
    document.finding_of(&Unrunnable { why, key: None }).into_iter().collect()
}

#[derive(Default)]
struct Reader {
    flows: Vec<Member>,
    personas: Vec<Persona>,
    sources_by_flow: FxHashMap<String, usize>,
    personas_by_name: FxHashMap<String, usize>,
    flow_handles: FxHashSet<String>,
    persona_handles: FxHashSet<String>,
}

impl Reader {
    fn read(&mut self, sources: &[Source], source: usize) -> Diagnostics {
        let (Source { name: file, document }, mut found) = (&sources[source], Diagnostics::default());
        let made_up_name: String = stem_of(file).chars().take(LONGEST_NAME).collect();
        for flow in File::of(document.root()).flows {
            check_choices(flow, &mut found);
            let name = flow.name().unwrap_or(&made_up_name);
            if let Some(earlier) = self.sources_by_flow.insert(name.to_owned(), source) {
                let message = format!(
                    "{} already has a flow called {}, and a deploy tells flows apart by their names",
                    quoted(&sources[earlier].name),
                    quoted(name)
                );
                found.report(&DUPLICATE_ID, flow.settings().get("name").unwrap_or(flow.entry).key(), message);
            }
            match Payload::of(flow, name) {
                Ok(payload) => {
                    let personas = payload.personas.iter().map(|declaration| self.declare(declaration)).collect();
                    let handle = handle(flow.id().unwrap_or(name), &mut self.flow_handles);
                    let (id, references) = (flow.id().map(str::to_owned), references(flow, &payload.graph));
                    self.flows.push(Member { source, id, handle, payload, references, personas });
                }
                Err(faults) => found.0.extend(faults.0),
            }
        }
        found
    }

    fn declare(&mut self, declaration: &Json) -> (Option<String>, usize) {
        let id = declaration["id"].as_str().map(trim).filter(|id| !id.is_empty());
        let name = declaration["name"].as_str().unwrap_or_default();
        let index = *self.personas_by_name.entry(name.to_lowercase()).or_insert(self.personas.len());
        if index == self.personas.len() {
            let handle = handle(id.unwrap_or(name), &mut self.persona_handles);
            let mut declaration = declaration.clone();
            declaration["id"] = handle.as_str().into();
            self.personas.push(Persona { name: name.into(), handle, declaration });
        }
        (id.map(str::to_owned), index)
    }
}

/// Two files may give one id to different things, and a bundle's import would then mix them up.
fn handle(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    let handle = unused_name(wanted, |name| taken.contains(name)).to_string();
    taken.insert(handle.clone());
    handle
}

//! Flows by name.

use super::Flow;
use crate::dialect::opening::{LoadError, open, refusal};
use crate::dialect::pydantic::loaded_entries;
use crate::dialect::superdialog::{Form, SuperDialog, check, set_of};
use crate::run::Json;
use indexmap::IndexMap;
use serde_json::json;

/// Named flows, between which a [`super::DialogMachine`] can switch. It starts on the first.
#[derive(Clone, Debug)]
pub struct FlowSet(IndexMap<String, Flow>);

impl FlowSet {
    pub fn new(flows: impl IntoIterator<Item = (impl Into<String>, Flow)>) -> Self {
        Self(flows.into_iter().map(|(name, flow)| (name.into(), flow)).collect())
    }

    /// Reads a set as Turnwise saves one, `{"flows": {NAME: FLOW}}`, or a lone flow, which it calls `main`.
    pub fn load(text: &str) -> Result<Self, LoadError> {
        let document = open(text, &SuperDialog)?;
        let Some(set) = set_of(document.root()) else { return Flow::load(text).map(Self::from) };
        let mut flows = IndexMap::new();
        for entry in loaded_entries(set) {
            let faults = check::load(entry, Form::of(entry)).faults;
            if faults.has_errors() {
                return Err(refusal(&document, faults));
            }
            flows.insert(entry.name().into(), Flow::from_config(&entry.to_json())?);
        }
        Ok(Self(flows))
    }

    pub fn get(&self, name: &str) -> Option<&Flow> {
        self.0.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// As [`FlowSet::load`] reads it. The `superdialog` package has no file for a set.
    pub fn to_value(&self) -> Json {
        json!({ "flows": self.0.iter().map(|(name, flow)| (name.as_str(), flow.to_value())).collect::<Json>() })
    }
}

impl From<Flow> for FlowSet {
    fn from(flow: Flow) -> Self {
        Self::new([("main", flow)])
    }
}

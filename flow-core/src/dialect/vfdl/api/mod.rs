//! VFDL's flow engine, under the names that its documentation uses.
//!
//! [`load_flow`] reads a flow, [`validate_flow`] checks it, [`build_tool_schemas`] gives the tools for your model, and a
//! [`VoiceFlowController`] runs one session.
//!
//! ```
//! use flow_core::vfdl::{VoiceFlowController, build_tool_schemas, load_flow, validate_flow};
//! use serde_json::json;
//!
//! let flow = load_flow(
//!     "
//! id: greeting
//! initial_state: ask
//! states:
//!   ask:
//!     ui: {artifact_type: form, fields: [{id: name, label: Name}]}
//!     agent: {prompt: Ask for a name., tools: [save_name]}
//!     tools:
//!       save_name: {description: They have given it., parameters: {name: {required: true}}}
//!     transitions: {on_tool_call: {save_name: greet}, on_ui_event: {form_submit: greet}}
//!   greet:
//!     agent: {prompt: 'Welcome {name}.'}
//!     transitions: {}
//! ",
//! )?;
//! assert_eq!(validate_flow(&flow), []);
//! assert_eq!(build_tool_schemas(&flow)?[0].name, "save_name");
//!
//! let mut sent = Vec::new();
//! let mut controller = VoiceFlowController::new(&flow, "call-1", |message| sent.push(message["type"].clone()))?;
//! controller.start()?;
//! assert_eq!(controller.get_current_tools(), ["save_name"]);
//! controller.handle_tool_call("save_name", json!({ "name": "Noor" }))?;
//! assert!(controller.get_current_prompt().is_some_and(|prompt| prompt.ends_with("Welcome Noor.")));
//! controller.close();
//! assert_eq!(sent, ["artifact", "flow_state", "flow_variable", "artifact", "flow_state", "flow_end"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod controller;
mod fields;
mod store;

pub use crate::dialect::opening::LoadError;
pub use config::{
    AgentConfig, ConfirmationGate, FlowConfig, FlowSettings, ParameterDef, StateConfig, ToolDef, Transitions, UiConfig,
    VariableDef,
};
pub use controller::VoiceFlowController;
pub use store::{MemoryStore, SessionStore, StoredEvent, StoredSession};

use super::engine::validation::{load_faults, strays};
use super::{Vfdl, check, schemas};
use crate::check::shared::common::{NO_START, UNKNOWN_TARGET};
use crate::check::{Finding, Severity};
use crate::dialect::opening::{open, refusal};
use crate::document::Document;
use crate::tools::ToolSchema;
use serde_json::json;

/// Reads a flow from YAML or JSON, and checks its types as upstream's loader does.
///
/// ```
/// let refusal = flow_core::vfdl::load_flow("id: 7\ninitial_state: a\nstates: {}").unwrap_err();
/// assert_eq!(refusal.to_string(), "line 1: `id` must be text, but this is read as a number; put it in quotes");
/// ```
pub fn load_flow(text: &str) -> Result<FlowConfig, LoadError> {
    serde_json::from_value(loaded(text)?.root().to_json()).map_err(|error| LoadError::Misfit(error.to_string()))
}

fn loaded(text: &str) -> Result<Document, LoadError> {
    let document = open(text, &Vfdl)?;
    let faults = load_faults(document.root(), check::load(document.root()));
    if faults.has_errors() { Err(refusal(&document, faults)) } else { Ok(document) }
}

impl FlowConfig {
    /// The flow as it now stands, for the rest of this crate. It fails only for a value that `load_flow` would refuse.
    pub fn to_document(&self) -> Result<Document, LoadError> {
        loaded(&format!("{:#}", json!(self)))
    }
}

/// What [`validate_flow`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    pub severity: Severity,
    pub message: String,
}

/// Names of states that do not exist, in upstream's words and order. Then the other errors and the warnings of
/// `turnwise lint`, such as a tool with no definition, or a required variable that the flow can end without.
///
/// ```
/// use flow_core::vfdl::{load_flow, validate_flow};
///
/// let mut flow = load_flow("{id: chat, initial_state: talk, states: {talk: {agent: {prompt: Chat.}, transitions: {}}}}")?;
/// flow.initial_state = "tlak".into();
/// assert_eq!(validate_flow(&flow)[0].message, "initial_state 'tlak' is not defined in states");
/// # Ok::<(), flow_core::vfdl::LoadError>(())
/// ```
pub fn validate_flow(flow: &FlowConfig) -> Vec<Issue> {
    let error = |message| Issue { severity: Severity::Error, message };
    let issues = |document: Document| {
        let is_told = |found: &Finding| match found.severity {
            Severity::Error => ![NO_START.code, UNKNOWN_TARGET.code].contains(&&*found.code),
            severity => severity == Severity::Warning,
        };
        let issue = |Finding { severity, message, node, .. }| Issue {
            severity,
            message: node.map(|state| format!("[{}] ", state.id)).unwrap_or_default() + &message,
        };
        let strays = strays(document.root()).into_iter().map(|stray| error(stray.to_string()));
        Ok(strays.chain(document.lint()?.into_iter().filter(is_told).map(issue)).collect())
    };
    flow.to_document().and_then(issues).unwrap_or_else(|refusal| vec![error(refusal.to_string())])
}

/// The one list of tools that the model is offered in every state.
///
/// The first definition of a name wins. A gate's tools, and those that are listed but not defined, take no arguments.
pub fn build_tool_schemas(flow: &FlowConfig) -> Result<Vec<ToolSchema>, LoadError> {
    Ok(schemas::build(flow.to_document()?.root(), None).schemas)
}

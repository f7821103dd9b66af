//! A flow as typed data. Each `other` keeps the keys that the engine does not read.

use super::fields::{self, ordered};
use crate::run::{Json, Variables};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A whole flow. It can be changed in code before it is checked or run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlowConfig {
    /// Sent to the client as `flow_id`.
    pub id: String,
    #[serde(default = "fields::first_version")]
    pub version: String,
    pub initial_state: String,
    #[serde(default)]
    pub description: String,
    #[serde(default, with = "ordered")]
    pub variables: IndexMap<String, VariableDef>,
    #[serde(default)]
    pub settings: FlowSettings,
    #[serde(with = "ordered")]
    pub states: IndexMap<String, StateConfig>,
    #[serde(flatten)]
    pub other: Variables,
}

/// The engine enforces none of this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableDef {
    #[serde(rename = "type", default = "fields::string")]
    pub kind: String,
    #[serde(rename = "enum")]
    pub allowed: Option<Vec<String>>,
    #[serde(default, deserialize_with = "fields::flag")]
    pub required: bool,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FlowSettings {
    /// It applies in every state, and is not filled in.
    pub base_system_prompt: String,
    /// Loaded, and never used, as are the next two.
    #[serde(deserialize_with = "fields::whole_number")]
    pub max_duration_secs: Option<i64>,
    pub on_timeout: Option<String>,
    pub on_error: Option<String>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateConfig {
    pub ui: Option<UiConfig>,
    pub agent: AgentConfig,
    #[serde(default, with = "ordered")]
    pub tools: IndexMap<String, ToolDef>,
    pub transitions: Transitions,
    pub confirmation_gate: Option<ConfirmationGate>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AgentConfig {
    /// Its `{placeholders}` are filled in on entry.
    pub prompt: String,
    #[serde(default)]
    pub tools: Vec<String>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolDef {
    pub description: String,
    /// The result of a call that stays in the state.
    pub speech_cue: Option<String>,
    /// Each sets the variable of its name.
    #[serde(with = "ordered")]
    pub parameters: IndexMap<String, ParameterDef>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ParameterDef {
    #[serde(rename = "type", default = "fields::string")]
    pub kind: String,
    #[serde(default)]
    pub description: String,
    #[serde(default, deserialize_with = "fields::flag")]
    pub required: bool,
    #[serde(rename = "enum")]
    pub allowed: Option<Vec<String>>,
    #[serde(flatten)]
    pub other: Variables,
}

/// The artifact that a state sends on entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct UiConfig {
    pub artifact_type: String,
    pub prompt: Option<String>,
    pub fields: Option<Vec<Variables>>,
    pub options: Option<Vec<Variables>>,
    pub position: Option<String>,
    pub screen: Option<String>,
    pub params: Option<Variables>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Transitions {
    /// For each tool, the name of a state or `{"target": …}`.
    #[serde(with = "ordered")]
    pub on_tool_call: IndexMap<String, Json>,
    #[serde(with = "ordered")]
    pub on_ui_event: IndexMap<String, String>,
    /// For each event, the name of a state or `{"target": …, "set": {…}}`.
    #[serde(with = "ordered")]
    pub on_action: IndexMap<String, Json>,
    #[serde(flatten)]
    pub other: Variables,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ConfirmationGate {
    pub variables: Vec<String>,
    pub on_confirm: String,
    /// Only `target` is read. Without one, the state starts again.
    #[serde(default, with = "ordered")]
    pub on_reject: IndexMap<String, String>,
    #[serde(flatten)]
    pub other: Variables,
}

//! A playbook as its file holds it. Fields are in the order written, and one that has its default is left out.

use crate::tree::Key;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// A struct whose first fields must be given, and whose others are left out while they are empty.
macro_rules! part {
    ($(#[$doc:meta])* $name:ident {
        $($(#[$needed_doc:meta])* $needed:ident: $needed_type:ty,)*
        $(; $($(#[$field_doc:meta])* $field:ident: $type:ty,)*)?
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub struct $name {
            $($(#[$needed_doc])* pub $needed: $needed_type,)*
            $($($(#[$field_doc])* #[serde(default, skip_serializing_if = "is_default")] pub $field: $type,)*)?
        }
    };
}

/// A conversation as checkpoints to reach. A *reference* names one as `journey.checkpoint`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Playbook {
    /// Given to the model as it stands: it is no template.
    #[serde(default, skip_serializing_if = "is_default")]
    pub persona: String,
    pub journeys: IndexMap<String, Journey>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dispatch: Vec<Dispatch>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tools: Vec<Tool>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pipelines: Vec<Pipeline>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub handlers: Vec<Handler>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interrupts: Vec<Interrupt>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub policies: Policies,
    #[serde(default, skip_serializing_if = "is_default")]
    pub middleware: Option<Middleware>,
    /// What tools can read, and speech cannot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub env: IndexMap<String, String>,
    /// Expressions by name, whose values speech can read.
    #[serde(default, skip_serializing_if = "is_default")]
    pub views: IndexMap<String, String>,
    /// A reference. Without one, the first checkpoint of the first journey.
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial: Option<String>,
}

part! {
    Journey {
        checkpoints: Vec<Checkpoint>,
    }
}

part! {
    /// A place at which the conversation can rest.
    Checkpoint {
        id: String,;
        goal: String,
        slots: IndexMap<String, Slot>,
        /// A template: what the model is to say.
        guidance: String,
        /// A template that is spoken word for word.
        say_verbatim: Option<String>,
        never_say: Vec<String>,
        advance_when: Vec<Rule>,
        gate: Gate,
        /// Whether it takes its first rule without waiting for a reply.
        auto: bool,
        pipeline: Option<String>,
        /// The ids of tools.
        on_enter: Vec<String>,
        on_failure: Option<String>,
        terminal: bool,
        outcome: Option<String>,
        turn_budget: Option<i64>,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    #[default]
    Soft,
    Hard,
}

part! {
    /// A value to collect.
    Slot {
        ;
        #[serde(rename = "type")]
        kind: SlotType,
        required: bool,
        /// The members of an enum.
        values: Option<Vec<String>>,
        authoritative: bool,
        invalidates: Vec<String>,
        description: String,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SlotType {
    #[default]
    Str,
    Int,
    Float,
    Bool,
    Date,
    Enum,
    Array,
    Object,
}

/// A way out of a checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub when: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub judge: Judge,
    pub to: String,
    /// The slots that must be filled first.
    #[serde(default, skip_serializing_if = "is_default")]
    pub requires: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub set: Map<String, Json>,
}

/// Who decides whether a rule's `when` holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Judge {
    #[default]
    Llm,
    Expr,
}

part! {
    /// One route of a hub. The engine does not read it.
    Dispatch {
        intent: String,
        to: String,;
        requires: Vec<String>,
    }
}

/// A request to send.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tool {
    pub id: String,
    #[serde(default, rename = "type", skip_serializing_if = "is_default")]
    pub kind: ToolType,
    #[serde(default = "usual_method", skip_serializing_if = "is_usual_method")]
    pub method: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub headers: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub body: Map<String, Json>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub store_response_as: Option<String>,
    /// For each name in `env`, a dotted path from the body of the response.
    #[serde(default, skip_serializing_if = "is_default")]
    pub env_updates: IndexMap<String, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run_once: bool,
    /// An expression. The tool is skipped unless it holds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: Option<String>,
    /// In seconds.
    #[serde(default = "usual_timeout", skip_serializing_if = "is_usual_timeout")]
    pub timeout: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ttl_seconds: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on_expire: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub args: IndexMap<String, Slot>,
}

fn usual_method() -> String {
    "GET".into()
}

fn is_usual_method(method: &str) -> bool {
    method == usual_method()
}

pub(super) fn usual_timeout() -> f64 {
    30.0
}

fn is_usual_timeout(seconds: &f64) -> bool {
    *seconds == usual_timeout()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolType {
    #[default]
    Http,
    Python,
}

part! {
    /// Tools that run one after another.
    Pipeline {
        id: String,
        steps: Vec<Step>,
    }
}

part! {
    Step {
        tool: String,;
        /// By `ok`, `failed` or `http_NNN`.
        on: IndexMap<String, Outcome>,
    }
}

/// What follows a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Outcome {
    /// A reference, or [`Outcome::CONTINUE`].
    To(String),
    Retry(Retry),
}

impl Outcome {
    /// In place of a reference: go on to the next step.
    pub const CONTINUE: &'static str = "continue";
}

part! {
    Retry {
        ;
        /// How many more tries, ten at most.
        retry: u8,
        on_exhaust: Option<String>,
    }
}

part! {
    /// Runs a pipeline when the host reports an event.
    Handler {
        id: String,
        /// `webhook.NAME` or `timer.NAME`.
        on: String,
        pipeline: String,
    }
}

/// A way out of every checkpoint.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Interrupt {
    pub id: String,
    pub when: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub judge: InterruptJudge,
    pub to: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub resume: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InterruptJudge {
    #[default]
    Llm,
    Event,
}

part! {
    Policies {
        ;
        silence: Option<Silence>,
    }
}

/// What to say to a caller who says nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Silence {
    #[serde(default = "usual_prompts", skip_serializing_if = "is_usual_prompts")]
    pub max_prompts: i64,
    /// Spoken as they stand: they are no templates.
    #[serde(default, skip_serializing_if = "is_default")]
    pub prompts: Vec<String>,
    /// A reference, or empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: String,
}

fn usual_prompts() -> i64 {
    2
}

fn is_usual_prompts(count: &i64) -> bool {
    *count == usual_prompts()
}

/// Refreshes a credential and replays the step that was refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Middleware {
    #[serde(default = "usual_status", skip_serializing_if = "is_usual_status")]
    pub on_status: i64,
    /// The id of a tool.
    #[serde(default, skip_serializing_if = "is_default")]
    pub refresh_with: String,
}

pub(super) fn usual_status() -> i64 {
    401
}

fn is_usual_status(status: &i64) -> bool {
    *status == usual_status()
}

impl Playbook {
    /// Every checkpoint with its reference, in order.
    pub fn checkpoints(&self) -> impl Iterator<Item = (String, &Checkpoint)> {
        self.journeys.iter().flat_map(|(name, journey)| {
            journey.checkpoints.iter().map(move |checkpoint| (format!("{name}.{}", checkpoint.id), checkpoint))
        })
    }

    /// The reference of the checkpoint at which a conversation begins.
    pub fn start(&self) -> Option<String> {
        let named = self.initial.clone().filter(|initial| !initial.is_empty());
        named.or_else(|| self.checkpoints().next().map(|(reference, _)| reference))
    }
}

/// What in a flow each part of its compiled playbook came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sources {
    /// The flow itself.
    pub flow: Option<Key>,
    /// By reference.
    pub checkpoints: IndexMap<String, CheckpointSource>,
    /// The global edge behind each interrupt, in their order.
    pub interrupts: Vec<Key>,
    /// The action behind each tool, in their order.
    pub tools: Vec<Key>,
    /// The nodes behind the prompts of the silence policy, and the edges that a silence takes.
    pub silence: rustc_hash::FxHashSet<Key>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CheckpointSource {
    /// For a checkpoint that runs a pipeline, the first node of the chain that it stands for.
    pub node: Key,
    /// For each of its rules, the edges that the graph would take, in order. There are none behind some.
    pub rules: Vec<Vec<Key>>,
    /// For each step of its pipeline, the edges behind each entry of `on`, by that entry's name.
    pub steps: Vec<IndexMap<String, Vec<Key>>>,
}

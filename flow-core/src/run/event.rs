//! What a conversation is told.

use super::{Json, Variables};
use crate::check::{did_you_mean, nearest};
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Where and how a conversation begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// None is the file's first flow, or the flow of `node`.
    pub flow: Option<Key>,
    /// None is the flow's own start.
    pub node: Option<Key>,
    pub variables: Variables,
    /// Runtimes split conversations between A/B variants by it.
    pub conversation_id: String,
}

/// As JSON it is one object, such as `{"say": "Hello"}` or `{"tool": "save", "args": {}}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Variables", into = "Json")]
pub enum Event {
    /// The visitor speaks, or taps a chip.
    Say(String),
    /// The model calls a function tool.
    Tool {
        name: String,
        args: Variables,
    },
    /// The visitor's screen reports an action. `{"submit": {…}}` is short for [`Event::FORM_SUBMIT`].
    Ui {
        action: String,
        data: Variables,
    },
    /// Something outside lets a waiting conversation go on, with these variables.
    Resume(Variables),
    /// An operator's decision, such as `approve` or `reject`.
    Approve(String),
    /// So many seconds pass.
    Wait(u64),
    /// The host sets variables.
    Set(Variables),
    SwitchFlow {
        flow: String,
        preserve_memory: bool,
    },
}

impl Event {
    pub const FORM_SUBMIT: &str = "form_submit";
    const KINDS: [&str; 9] = ["say", "tool", "ui_event", "submit", "resume", "approve", "wait", "set", "switch_flow"];

    pub fn submit(values: Variables) -> Self {
        Self::Ui { action: Self::FORM_SUBMIT.into(), data: values }
    }

    /// The event with what a person entered for a move's inputs.
    pub fn with(mut self, values: Variables) -> Self {
        if let Self::Tool { args: own, .. } | Self::Ui { data: own, .. } | Self::Resume(own) | Self::Set(own) =
            &mut self
        {
            own.extend(values);
        }
        self
    }
}

impl From<Event> for Json {
    fn from(event: Event) -> Self {
        match event {
            Event::Say(text) => json!({ "say": text }),
            Event::Tool { name, args } if args.is_empty() => json!({ "tool": name }),
            Event::Tool { name, args } => json!({ "tool": name, "args": args }),
            Event::Ui { action, data } if action == Event::FORM_SUBMIT => json!({ "submit": data }),
            Event::Ui { action, data } if data.is_empty() => json!({ "ui_event": action }),
            Event::Ui { action, data } => json!({ "ui_event": action, "data": data }),
            Event::Resume(variables) => json!({ "resume": variables }),
            Event::Approve(decision) => json!({ "approve": decision }),
            Event::Wait(seconds) => json!({ "wait": seconds }),
            Event::Set(variables) => json!({ "set": variables }),
            Event::SwitchFlow { flow, preserve_memory } => {
                json!({ "switch_flow": flow, "preserve_memory": preserve_memory })
            }
        }
    }
}

impl TryFrom<Variables> for Event {
    type Error = String;

    fn try_from(object: Variables) -> Result<Self, String> {
        let mut parts = Parts(object);
        let Some(kind) = Self::KINDS.into_iter().find(|kind| parts.0.contains_key(*kind)) else {
            let hint = did_you_mean(parts.0.keys().next().and_then(|name| nearest(name, Self::KINDS)));
            return Err(format!("an event needs one of {}{hint}", Self::KINDS.map(|it| format!("`{it}`")).join(", ")));
        };
        let event = match kind {
            "say" => Self::Say(parts.text(kind)?),
            "tool" => Self::Tool { name: parts.text(kind)?, args: parts.map("args")? },
            "ui_event" => Self::Ui { action: parts.text(kind)?, data: parts.map("data")? },
            "submit" => Self::submit(parts.map(kind)?),
            "resume" => Self::Resume(parts.map(kind)?),
            "approve" => Self::Approve(parts.text(kind)?),
            "wait" => Self::Wait(parts.take(kind).as_u64().ok_or("`wait` must be a whole number of seconds")?),
            "set" => Self::Set(parts.map(kind)?),
            _ => Self::SwitchFlow { flow: parts.text(kind)?, preserve_memory: parts.flag("preserve_memory")? },
        };
        match parts.0.keys().next() {
            Some(other) => Err(format!("`{other}` does not go with `{kind}`")),
            None => Ok(event),
        }
    }
}

/// What is left of an event's object.
struct Parts(Variables);

impl Parts {
    fn take(&mut self, name: &str) -> Json {
        self.0.shift_remove(name).unwrap_or_default()
    }

    fn text(&mut self, name: &str) -> Result<String, String> {
        match self.take(name) {
            Json::String(text) => Ok(text),
            _ => Err(format!("`{name}` must be text in quotes")),
        }
    }

    fn map(&mut self, name: &str) -> Result<Variables, String> {
        match self.take(name) {
            Json::Object(map) => Ok(map),
            Json::Null => Ok(Variables::new()),
            _ => Err(format!("`{name}` must hold names and their values")),
        }
    }

    fn flag(&mut self, name: &str) -> Result<bool, String> {
        match self.take(name) {
            Json::Bool(flag) => Ok(flag),
            Json::Null => Ok(false),
            _ => Err(format!("`{name}` must be true or false")),
        }
    }
}

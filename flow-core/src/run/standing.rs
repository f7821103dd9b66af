//! Where a conversation stands between events, and what can be done next.

use super::{Event, Json, Place, Variables};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    /// None before the start, or if the node has been deleted.
    pub place: Option<Place>,
    pub status: Status,
    pub variables: Variables,
    /// What the visitor has on screen.
    pub widgets: Vec<Widget>,
    /// What others can do: a model, an operator, the host, or time.
    pub moves: Vec<Move>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// It is the visitor's turn.
    #[default]
    Listening,
    /// For something other than the visitor, which the text names.
    Waiting(String),
    Ended,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Widget {
    Chips {
        prompt: String,
        options: Vec<Move>,
    },
    /// Its fields are the inputs of `submit`.
    Form {
        prompt: String,
        submit: Move,
    },
    Card {
        title: String,
        text: String,
        points: Vec<String>,
    },
    /// As the operator who is asked meets it. `to` says where the request went.
    Approval {
        to: String,
        text: String,
        options: Vec<Move>,
    },
}

impl Widget {
    /// What can be done with it.
    pub fn moves(&self) -> &[Move] {
        match self {
            Self::Chips { options, .. } | Self::Approval { options, .. } => options,
            Self::Form { submit, .. } => std::slice::from_ref(submit),
            Self::Card { .. } => &[],
        }
    }
}

/// An event on offer. What is entered for its inputs is added by [`Event::with`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub label: String,
    pub description: String,
    pub event: Event,
    pub inputs: Vec<Input>,
    /// The edge that it is meant to lead along.
    pub edge: Option<Key>,
}

impl Move {
    pub fn new(label: impl Into<String>, event: Event) -> Self {
        Self { label: label.into(), description: String::new(), event, inputs: Vec::new(), edge: None }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Input {
    pub name: String,
    pub label: String,
    pub hint: String,
    pub kind: InputKind,
    pub is_required: bool,
    /// What it shows at first, or null.
    pub value: Json,
}

/// The first five, and `OneOf`, give text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum InputKind {
    #[default]
    Text,
    LongText,
    Email,
    Phone,
    Date,
    OneOf(Vec<String>),
    Number,
    Flag,
    /// A list or a map, written as JSON.
    Data,
}

impl Input {
    /// One for each property of the JSON Schema of an object.
    pub fn of_schema(schema: &Json) -> Vec<Self> {
        let required = schema["required"].as_array().map(Vec::as_slice).unwrap_or_default();
        let input = |(name, property): (&String, &Json)| {
            let texts = |options: &Vec<Json>| options.iter().map(|it| Some(it.as_str()?.to_owned())).collect();
            let kind = match (property["enum"].as_array().and_then(texts), property["type"].as_str()) {
                (Some(options), _) => InputKind::OneOf(options),
                (_, Some("integer" | "number")) => InputKind::Number,
                (_, Some("boolean")) => InputKind::Flag,
                (_, Some("array" | "object")) => InputKind::Data,
                _ => InputKind::Text,
            };
            Self {
                name: name.clone(),
                label: property["title"].as_str().filter(|title| !title.trim().is_empty()).unwrap_or(name).into(),
                hint: property["description"].as_str().unwrap_or_default().into(),
                kind,
                is_required: required.iter().any(|it| it == name),
                value: Json::Null,
            }
        };
        schema["properties"].as_object().into_iter().flatten().map(input).collect()
    }
}

//! What a test is. A node is named by its id, or as `flow/id` if it is outside the test's own flow.

use crate::run::{Choice, Criteria, Event, Mocks, Variables, Verdict};
use serde::{Deserialize, Serialize};

/// All that a file of tests holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Suite {
    /// The flow file, from the folder of the tests, where their name does not tell.
    pub file: Option<String>,
    /// The id of the engine that the flow remembers. None is the default.
    pub mode: Option<String>,
    pub mocks: Mocks,
    pub tests: Vec<Test>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Test {
    pub name: String,
    /// None is the file's first flow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<String>,
    /// None is the flow's own start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// Only where it matters, as it does to an A/B split.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation_id: Option<String>,
    /// Set before the start.
    #[serde(skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// They come before the suite's.
    #[serde(skip_serializing_if = "Mocks::is_empty")]
    pub mocks: Mocks,
    pub steps: Vec<TestStep>,
    pub expect: Expected,
}

/// An event, how the outside answers during it, and what must hold after it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TestStep {
    /// A first step with none is about the opening of the conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub event: Option<Event>,
    /// In order. Any other decision goes as it does with no model.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub decide: Vec<Decided>,
    /// For this step only.
    #[serde(skip_serializing_if = "Mocks::is_empty")]
    pub mocks: Mocks,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Null expects a variable to have no value.
    #[serde(skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    /// Each is part of what the agent says, or is told to say.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub says: Vec<String>,
}

/// What a model decided.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decided {
    /// The node that asks. None is whichever first offers the choice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    pub choice: Choice,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub further: Vec<Choice>,
    pub criteria: Criteria,
}

/// What must hold after the last step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Expected {
    /// Every node entered, in order. Empty accepts any path.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<String>,
    #[serde(skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ended: Option<bool>,
}

impl Decided {
    pub(super) fn verdict(&self) -> Verdict {
        Verdict { choice: self.choice.clone(), further: self.further.clone(), reply: None, criteria: self.criteria }
    }

    pub(super) fn choices_mut(&mut self) -> impl Iterator<Item = &mut Choice> {
        [&mut self.choice].into_iter().chain(&mut self.further)
    }
}

/// The names and values that an event carries.
pub(super) fn values_of(event: &mut Event) -> Option<&mut Variables> {
    match event {
        Event::Tool { args: values, .. }
        | Event::Ui { data: values, .. }
        | Event::Resume(values)
        | Event::Set(values) => Some(values),
        Event::Say(_) | Event::Approve(_) | Event::Wait(_) | Event::SwitchFlow { .. } => None,
    }
}

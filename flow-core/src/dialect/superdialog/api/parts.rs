//! What a flow is built from. Each holds only the fields that have been set, under the names that the file gives them.

use crate::run::{Json, Variables};
use serde::Serialize;
use serde_json::json;

/// A method for each field, that sets it. `field` sets any other.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident: $type:ty,)*) => {
        $($(#[$doc])*
        pub fn $name(self, value: impl Into<$type>) -> Self {
            self.field(stringify!($name), serde_json::json!(Into::<$type>::into(value)))
        })*

        /// Sets any field by its name in the file.
        pub fn field(mut self, name: &str, value: impl Into<crate::run::Json>) -> Self {
            self.0[name] = value.into();
            self
        }
    };
}
pub(super) use setters;

/// Adds to the list `name`, and makes it if need be.
pub(super) fn appended(mut owner: Json, name: &str, item: Json) -> Json {
    match &mut owner[name] {
        Json::Array(items) => items.push(item),
        other => *other = json!([item]),
    }
    owner
}

pub(super) fn pairs(pairs: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Variables {
    pairs.into_iter().map(|(name, value)| (name.into(), Json::String(value.into()))).collect()
}

/// A step of the conversation.
#[derive(Clone, Debug, PartialEq)]
pub struct Node(pub(super) Json);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeType {
    Router,
    Instruction,
    Static,
    Final,
}

/// When a node runs an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trigger {
    OnEnter,
    OnExit,
}

impl Trigger {
    fn call(self, action_id: &str) -> Json {
        json!({ "trigger_type": self, "action_id": action_id })
    }
}

impl Node {
    pub fn new(id: &str) -> Self {
        Self(json!({ "id": id, "name": id }))
    }

    setters! {
        /// What people see it as. At first it is the id.
        name: String,
        /// What the model is told to do. It is saved as `instruction`.
        prompt: String,
        /// What is said word for word.
        static_text: String,
        /// Whether the conversation ends here. It is saved as `is_final`.
        terminal: bool,
        /// Without one, the runtime tells by the wording.
        node_type: NodeType,
        /// Whether it moves on without waiting for a reply.
        auto_proceed: bool,
        /// Whether a caller who insists may leave with criteria unmet.
        allow_skip: bool,
        /// After so many turns, its fallback edge is taken.
        max_turns: i32,
        /// Whether global edges apply here.
        interruptible: bool,
    }

    /// Runs one of the flow's actions.
    pub fn action(self, when: Trigger, action_id: &str) -> Self {
        Self(appended(self.0, "actions", when.call(action_id)))
    }

    /// Adds something that must be settled before the node is left.
    pub fn criterion(self, criterion: Criterion) -> Self {
        Self(appended(self.0, "completion_criteria", criterion.0))
    }

    pub fn tool(self, tool: Tool) -> Self {
        Self(appended(self.0, "tools", tool.0))
    }
}

/// A way from one node to another.
#[derive(Clone, Debug, PartialEq)]
pub struct Edge(pub(super) Json);

impl Edge {
    /// `condition` tells the model when to take it.
    pub fn new(from_node: &str, to_node: &str, condition: &str) -> Self {
        Self(json!({ "from_node": from_node, "to_node": to_node, "condition": condition }))
    }

    /// One that can be taken from any node.
    pub fn global(id: &str, to_node: &str, condition: &str) -> Self {
        Self(json!({ "id": id, "condition": condition, "target_node_id": to_node }))
    }

    setters! {
        /// The name of its tool. Without one it is `<from>_to_<to>`, made unique.
        id: String,
        /// A JSON Schema for the values that are gathered on the way.
        input_schema: Json,
        /// Whether it is taken when its node runs out of turns.
        is_fallback: bool,
        /// A Jinja expression that decides it at a router.
        guard: String,
    }

    /// Runs one of the flow's actions on the way.
    pub fn action(self, action_id: &str) -> Self {
        Self(appended(self.0, "actions", Trigger::OnEnter.call(action_id)))
    }

    pub fn criterion(self, criterion: Criterion) -> Self {
        Self(appended(self.0, "criteria", criterion.0))
    }
}

/// Something that the caller is to settle.
#[derive(Clone, Debug, PartialEq)]
pub struct Criterion(Json);

impl Criterion {
    pub fn new(key: &str, description: &str) -> Self {
        Self(json!({ "key": key, "description": description }))
    }

    setters! {
        /// True at first.
        required: bool,
    }
}

/// An HTTP request, which nodes and edges run by its id.
#[derive(Clone, Debug, PartialEq)]
pub struct Action(pub(super) Json);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl Action {
    /// The address, headers and body are Jinja templates.
    pub fn new(id: &str, method: Method, url: &str) -> Self {
        Self(json!({ "id": id, "name": id, "method": method, "url": url }))
    }

    setters! {
        name: String,
        description: String,
        body_template: String,
        /// In seconds.
        timeout: i32,
        /// The variable that gets the result.
        store_response_as: String,
        /// Whether a stored success is used again.
        run_once: bool,
        /// A template. The action is skipped if it renders blank.
        condition: String,
    }

    pub fn headers(self, headers: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>) -> Self {
        self.field("headers", pairs(headers))
    }

    /// Copies a part of the result, such as `data.token`, into the environment.
    pub fn env_update(self, env_key: &str, result_path: &str) -> Self {
        Self(appended(self.0, "env_updates", json!({ "env_key": env_key, "result_path": result_path })))
    }

    /// Keeps a field of the body as text, although it looks like a number.
    pub fn string_field(self, name: &str) -> Self {
        Self(appended(self.0, "string_fields", name.into()))
    }
}

/// A function that the flow's host provides.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool(pub(super) Json);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ToolType {
    Python,
    Http,
    Mcp,
}

impl Tool {
    pub fn new(id: &str, kind: ToolType, description: &str) -> Self {
        Self(json!({ "id": id, "name": id, "description": description, "type": kind }))
    }

    setters! {
        name: String,
        input_schema: Json,
        handler_id: String,
        url: String,
        method: Method,
        server: String,
    }
}

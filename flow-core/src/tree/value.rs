use super::Key;
use compact_str::{CompactString, ToCompactString};
use serde::{Deserialize, Serialize};

/// What one entry holds. The children of a list or map are entries of their own.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", schema(as = Held))]
pub enum Value {
    Null,
    Bool(bool),
    /// In JSON's spelling, or YAML's `.inf`, `-.inf` or `.nan`. Text, so that no digit is lost.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    Number(CompactString),
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    Text(CompactString),
    /// A YAML date or time, as written.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    Timestamp(CompactString),
    List,
    Map,
    /// A map that the file holds as JSON inside a string.
    EmbeddedMap,
}

/// In a schema, the name `Value` would mean any JSON at all.
#[cfg(feature = "openapi")]
pub type Held = Value;

impl Value {
    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map | Self::EmbeddedMap)
    }

    pub fn is_container(&self) -> bool {
        self.is_map() || *self == Self::List
    }

    /// Any scalar but null as a person would read it, so that `id: 7` still names a node.
    pub fn as_shown(&self) -> Option<&str> {
        match self {
            Self::Text(text) | Self::Number(text) | Self::Timestamp(text) => Some(text),
            Self::Bool(value) => Some(if *value { "true" } else { "false" }),
            Self::Null | Self::List | Self::Map | Self::EmbeddedMap => None,
        }
    }

    /// What to call this kind of value in a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Null => "nothing",
            Self::Bool(_) => "true or false",
            Self::Number(_) => "a number",
            Self::Text(_) => "text",
            Self::Timestamp(_) => "a date",
            Self::List => "a list",
            Self::Map | Self::EmbeddedMap => "a map",
        }
    }

    /// The top level of `json`, without its children.
    pub fn of(json: &serde_json::Value) -> Self {
        match json {
            serde_json::Value::Null => Self::Null,
            serde_json::Value::Bool(value) => Self::Bool(*value),
            serde_json::Value::Number(number) => Self::Number(number.to_compact_string()),
            serde_json::Value::String(text) => Self::Text(text.into()),
            serde_json::Value::Array(_) => Self::List,
            serde_json::Value::Object(_) => Self::Map,
        }
    }
}

/// The name of a map entry.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Name {
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    Text(CompactString),
    /// A bare YAML name that is read as a bool, number, date or null, such as `on`.
    NotText {
        #[cfg_attr(feature = "openapi", schema(value_type = String))]
        written: CompactString,
    },
}

impl Name {
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) | Self::NotText { written: text } => text,
        }
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// An entry and all below it, in document order. It is flat so that no depth can overflow a stack.
pub type Subtree = Vec<Row>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Row {
    /// Levels below the first row.
    #[cfg_attr(feature = "openapi", schema(maximum = 255))]
    pub depth: u8,
    pub key: Key,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Name>,
    #[cfg_attr(feature = "openapi", schema(value_type = Held))]
    pub value: Value,
}

impl Row {
    /// All but the key.
    pub fn content(&self) -> (u8, Option<&Name>, &Value) {
        (self.depth, self.name.as_ref(), &self.value)
    }
}

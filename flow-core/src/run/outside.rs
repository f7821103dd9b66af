//! Calls to the outside world, and the mocks that answer them.

use super::{Json, Variables};
use crate::tree::Key;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// By the name of the call. A call with no mock fails.
pub type Mocks = BTreeMap<String, Response>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub node: Key,
    pub kind: CallKind,
    /// What the flow calls the action, tool, routine or webhook.
    pub name: String,
    /// What a tool, routine or webhook is given.
    pub input: Json,
    /// Only where the flow itself gives the address.
    pub request: Option<HttpRequest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallKind {
    Http,
    Tool,
    Routine,
    Webhook,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HttpRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub timeout_seconds: f64,
}

/// An outside call that a file can make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallSite {
    pub kind: CallKind,
    pub name: String,
    /// The nodes that make it.
    pub nodes: Vec<Key>,
    /// A body to start a mock from, with whatever the flow reads from it.
    pub example: Json,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = MockResponse))]
#[serde(default, deny_unknown_fields)]
pub struct Response {
    pub outcome: Outcome,
    /// Of an HTTP call. Without one a success is 200, and a failure never reached its server.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(maximum = 65535))]
    pub status: Option<u16>,
    #[serde(skip_serializing_if = "Variables::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub headers: Variables,
    #[serde(skip_serializing_if = "Json::is_null")]
    #[cfg_attr(feature = "openapi", schema(value_type = Value))]
    pub body: Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = MockOutcome))]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    #[default]
    Success,
    Failure,
    Timeout,
}

impl Response {
    pub fn success(body: Json) -> Self {
        Self { body, ..Self::default() }
    }

    /// A call that reached nothing.
    pub fn failure(why: impl Into<String>) -> Self {
        Self { outcome: Outcome::Failure, body: why.into().into(), ..Self::default() }
    }

    pub fn timeout() -> Self {
        Self { outcome: Outcome::Timeout, ..Self::default() }
    }

    /// How `mocks` answer a call.
    pub fn mocked(mocks: &Mocks, call: &Call) -> Self {
        mocks.get(&call.name).cloned().unwrap_or_else(|| Self::failure("it has no mock"))
    }
}

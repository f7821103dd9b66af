//! The function tools that a flow offers to a language model.

use crate::check::{Diagnostics, Finding};
use crate::document::Document;
use crate::syntax::WriteError;
use crate::view::{Flow, Node};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

/// One function, as model APIs take it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToolSchema {
    pub name: String,
    pub description: String,
    /// A JSON Schema for the object of arguments.
    pub parameters: Json,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tools {
    pub schemas: Vec<ToolSchema>,
    /// What a reader of `schemas` would not guess, such as which of two tools of one name is there. One sentence each.
    pub notes: Vec<String>,
}

/// Why a dialect gives no tools.
#[derive(Debug)]
pub enum NoTools {
    /// Files of this format do not hold them.
    NotInFormat,
    /// Upstream would not load the flow.
    Faults(Diagnostics),
}

#[derive(Debug, thiserror::Error)]
pub enum ToolsError {
    #[error("a {0} flow holds no tool schemas: it only names tools that are defined on its server")]
    NotInFormat(&'static str),
    #[error("the flow has faults that stop it from loading")]
    Faults(Vec<Finding>),
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Document {
    /// The tools of one of its flows, or those meant for one node of it.
    pub fn tools(&self, flow: &Flow, node: Option<&Node>) -> Result<Tools, ToolsError> {
        match self.examiner().tool_schemas(self.root(), flow, node) {
            Ok(tools) => Ok(tools),
            Err(NoTools::NotInFormat) => Err(ToolsError::NotInFormat(self.dialect().label())),
            Err(NoTools::Faults(faults)) => Err(ToolsError::Faults(self.locate(faults)?)),
        }
    }
}

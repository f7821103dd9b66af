//! A fault in a file, and how the terminal shows it.

mod advice;
mod excerpt;
mod render;

pub use render::{render, render_masked, report};

use flow_core::check::{Certainty, Finding, Rule, Severity, reading};
use flow_core::document::Module;
use flow_core::syntax::{Position, ReadError};
use std::sync::Arc;

#[derive(Clone)]
pub struct Fault {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub position: Position,
    /// The code that `position` is in, if the flow is computed.
    pub module: Option<Arc<Module>>,
    pub flow: Option<String>,
    pub node: Option<String>,
    /// The ids of the nodes on which it shows.
    pub path: Vec<String>,
    pub fixes: Vec<(Certainty, String)>,
}

impl Fault {
    /// One that has no place of its own.
    pub fn of_file(code: &str, severity: Severity, message: String) -> Self {
        let position = Position { line: 1, column: 1 };
        Self {
            code: code.into(),
            severity,
            message,
            position,
            module: None,
            flow: None,
            node: None,
            path: vec![],
            fixes: vec![],
        }
    }

    pub fn under(rule: &Rule, message: String) -> Self {
        Self::of_file(rule.code, rule.severity, message)
    }

    /// The file that it is in, which is `checked` unless that imports the faulty code.
    pub fn file<'a>(&'a self, checked: &'a str) -> &'a str {
        self.module.as_ref().map_or(checked, |module| &module.name)
    }
}

impl From<Finding> for Fault {
    fn from(Finding { code, severity, message, position, module, flow, node, .. }: Finding) -> Self {
        let (flow, node) = (flow.map(|flow| flow.id), node.map(|node| node.id));
        Self { position, module, flow, node, ..Self::of_file(&code, severity, message) }
    }
}

impl From<ReadError> for Fault {
    fn from(ReadError { code, message, position }: ReadError) -> Self {
        Self { position, ..Self::of_file(&code, Severity::Error, message) }
    }
}

pub fn unreadable(cause: impl std::fmt::Display) -> Fault {
    Fault::under(&reading::UNREADABLE, format!("this cannot be read: {cause}"))
}

//! A document that is the result of running a module. Its text is JSON, and its faults lie in the code.

use super::Document;
use crate::syntax::{Position, ReadError, Syntax};
use crate::tree::At;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A file of code.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub name: String,
    pub text: String,
}

/// The part of an entry that a fault is about.
#[derive(Clone, Copy)]
pub enum Sought<'t> {
    Name(At<'t>),
    Value(At<'t>),
}

pub struct Origin {
    pub module: Arc<Module>,
    pub position: Position,
    /// Whether the place alone tells which entry is meant.
    pub is_exact: bool,
}

/// Knows which code gave which part of a result.
pub trait Origins: Send + Sync {
    /// One for each of `sought`.
    fn find(&self, root: At<'_>, sought: &[Sought<'_>]) -> Vec<Origin>;
}

impl Document {
    /// Opens the JSON that a module gave.
    pub fn computed(json: &str, origins: Arc<dyn Origins>) -> Result<Self, ReadError> {
        Self::open_from(json, Some(origins))
    }

    /// If so, no change to it can be written back.
    pub fn is_computed(&self) -> bool {
        self.content.origins.is_some()
    }

    /// Whether its author expects a compiler's strictness.
    pub(crate) fn is_code(&self) -> bool {
        is_code(self.syntax(), self.is_computed())
    }
}

pub(super) fn is_code(syntax: Syntax, is_computed: bool) -> bool {
    is_computed || syntax == Syntax::TypeScript
}

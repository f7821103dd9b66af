//! Flows written as TypeScript modules.

mod convert;
mod export;
mod node;
mod read;

use flow_core::syntax::{self, Syntax};
use serde_json::Value as Json;

pub const AWKWARD: &str = include_str!("../awkward.flow.ts");
const IMPORT: &str = "import { defineBundle, defineFlow } from \"@viglet/turing-flow-dsl\";\n";

#[track_caller]
fn value(text: &str) -> Json {
    let (syntax, tree) = syntax::read(text, &[]).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(syntax, Syntax::TypeScript, "{text}");
    tree.root().to_json()
}

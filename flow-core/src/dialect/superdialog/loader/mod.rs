//! Loading a published file with the `superdialog` package.

use super::convert::NATIVE;
use super::{Form, set_of};
use crate::snippet::Loader;
use crate::syntax::Syntax;
use crate::tree::At;

pub fn of(root: At<'_>, syntax: Syntax) -> Loader {
    let converted = (NATIVE.id, Syntax::Json);
    if set_of(root).is_some() {
        return Loader {
            help: "Loads the published flows as a set, for `DialogMachine(flows, llm=…)`. A space or a sign in a flow's name becomes a dash.",
            script: include_str!("load_set.py"),
            conversion: Some(converted),
        };
    }
    Loader {
        help: "Loads the published flow, for `DialogMachine(flow, llm=…)`. Call it for each conversation to follow what is published.",
        script: include_str!("load_flow.py"),
        conversion: (syntax != Syntax::Json || Form::of(root) == Form::HandBuilt).then_some(converted),
    }
}

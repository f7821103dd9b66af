//! Loading a published file with the `vfdl` package.

use crate::snippet::Loader;
use crate::syntax::Syntax;

pub fn of(syntax: Syntax) -> Loader {
    Loader {
        help: "Loads and validates the published flow, for a `VoiceFlowController`. Call it for each session to follow what is published.",
        script: include_str!("load_flow.py"),
        // The engine's YAML reader refuses some JSON.
        conversion: (syntax != Syntax::Yaml).then_some(("vfdl", Syntax::Yaml)),
    }
}

//! Importing a published file through Turing's REST API.

use super::convert::WIRE;
use super::file::{File, Form};
use crate::snippet::Loader;
use crate::syntax::Syntax;

macro_rules! help {
    () => {
        "Run it after publishing. It imports the file into an agent, and switches off that agent's earlier flows of the same name. It reads `TURING_URL`, `TURING_AGENT_ID`, `TURING_USERNAME` and `TURING_PASSWORD`."
    };
}

pub fn of(file: &File<'_>, syntax: Syntax) -> Loader {
    // The transpiler refuses faults that the server takes, so it is used only where it must be.
    let needs_transpiling = syntax != Syntax::Json || file.flows.iter().any(|flow| flow.form == Form::Spec);
    Loader {
        help: if syntax == Syntax::TypeScript {
            concat!(
                "Turing cannot read TypeScript, so this fetches the flow already built. If you download the module itself, build it with `turnwise build`. ",
                help!()
            )
        } else {
            help!()
        },
        script: include_str!("import_flows.py"),
        conversion: needs_transpiling.then_some((WIRE.id, Syntax::Json)),
    }
}

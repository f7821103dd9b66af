//! One input, and what it transpiles to.

use crate::failure::printable;
use crate::faults::{Fault, render};
use crate::files::input::Input;
use crate::files::modules::flow_stem;
use flow_core::convert::File;
use flow_core::turing::{TranspileError, transpile};
use flow_core::words::counted;
use std::path::PathBuf;

const MOST_FAULTS_SHOWN: usize = 20;

pub struct Source {
    pub path: PathBuf,
    pub imports: Vec<PathBuf>,
    /// Or why there are none, ready for a terminal.
    pub outputs: Result<Vec<File>, String>,
    pub notes: Vec<String>,
}

impl Source {
    pub fn transpile(path: PathBuf) -> Self {
        let (Input { name, text, document }, imports) = Input::read_with_imports(&path);
        let transpiled = document.map_err(|fault| reason(&name, &text, vec![fault])).and_then(|document| {
            transpile(&document).map_err(|error| match error {
                TranspileError::Faults(faults) => {
                    reason(&name, &text, faults.into_iter().map(|fault| fault.finding.into()).collect())
                }
                other => printable(&other.to_string()),
            })
        });
        let (outputs, notes) = match transpiled {
            Ok(transpiled) => (Ok(transpiled.files(flow_stem(&path).unwrap_or_default())), transpiled.notes),
            Err(reason) => (Err(reason), Vec::new()),
        };
        Self { path, imports, outputs, notes }
    }
}

/// The first fault in a line, then each with its line of the source.
fn reason(name: &str, text: &str, mut faults: Vec<Fault>) -> String {
    let first = faults.first().map(|it| format!("{} ({}:{})", it.message, it.file(name), it.position.line));
    let more = match faults.len() {
        0 | 1 => String::new(),
        count => format!(", and {}", counted(count - 1, "more fault")),
    };
    faults.truncate(MOST_FAULTS_SHOWN);
    let shown = render(name, text, &faults, &std::io::stderr());
    format!("{}{more}\n{}\n", printable(&first.unwrap_or_default()), shown.trim_end())
}

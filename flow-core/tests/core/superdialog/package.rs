//! The real `superdialog` package, run by the Python that `TURNWISE_TEST_PYTHON` names.

use serde_json::Value as Json;
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};

/// None, with a notice, if there is none.
pub fn python() -> Option<OsString> {
    let python = std::env::var_os("TURNWISE_TEST_PYTHON");
    if python.is_none() {
        eprintln!("skipped: TURNWISE_TEST_PYTHON is not set");
    }
    python
}

/// Runs a script that reads JSON and prints a list. Importing the package takes seconds, so ask for all at once.
pub fn ask(python: &OsStr, script: &str, input: &Json) -> Vec<Json> {
    let mut child = Command::new(python)
        .args(["-c", script])
        .envs([("LITELLM_LOCAL_MODEL_COST_MAP", "True"), ("LITELLM_MODE", "PRODUCTION"), ("PYTHONUTF8", "1")])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    serde_json::to_writer(std::io::BufWriter::new(child.stdin.take().unwrap()), input).unwrap();
    serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap()
}

//! Which engine runs a file's tests, and where two engines part.

use super::suite::Report;
use crate::failure::{Failure, Outcome};
use crate::flags::mode;
use api_server::checkout::Beside;
use clap::builder::PossibleValue;
use flow_core::Document;
use flow_core::run::Mode;
use flow_core::testing::{Parting, Side, Suite};
use serde_json::{Value as Json, json};
use std::path::Path;

const BOTH: &str = "both";

pub fn both() -> PossibleValue {
    PossibleValue::new(BOTH).help("Runs each test on both engines, and shows where they part")
}

/// What a file's tests ran on.
pub struct Engine {
    /// As after `--mode`.
    pub mode: &'static str,
    pub name: String,
}

impl Engine {
    pub fn of(document: &Document, mode: &'static Mode) -> Self {
        Self { mode: mode.id, name: document.engine_name(mode).into() }
    }

    pub fn both(document: &Document, modes: [&Mode; 2]) -> Self {
        Self { mode: BOTH, name: modes.map(|mode| document.engine_name(mode)).join(" and ") }
    }
}

impl super::Test {
    pub(super) fn is_comparing(&self) -> bool {
        self.mode.as_deref() == Some(BOTH)
    }

    /// Whether `--mode` asks for what the file's format does not have. It then runs as usual, and is not written.
    pub(super) fn passes_over(&self, document: &Document) -> bool {
        self.mode.as_deref().is_some_and(|id| document.mode_called(id).is_none())
    }

    /// A further file of tests that names no engine goes by the one beside the flow.
    pub(super) fn mode_for(&self, document: &Document, suite: &Suite, flow_file: Option<&str>) -> &'static Mode {
        let beside = || {
            let path = Beside::Tests.read_from(Path::new(flow_file.filter(|_| document.both_modes().is_some())?));
            Suite::read(&std::fs::read_to_string(path).ok()?).ok()?.mode
        };
        let asked = self.mode.as_deref().and_then(|id| document.mode_called(id));
        asked.unwrap_or_else(|| document.mode_or_default(suite.mode.clone().or_else(beside).as_deref()))
    }

    pub(super) fn require_one_engine_to_write(&self) -> Outcome {
        match self.is_comparing() && (self.update || self.generate) {
            true => Err(Failure::Usage("--update and --generate follow one engine, so not `--mode both`".into())),
            false => Ok(()),
        }
    }

    /// In a folder of several formats, `--mode` is for those that have that engine. It must be for one of them.
    pub(super) fn require_mode_used(&self, reports: &[Report]) -> Outcome {
        let Some(id) = self.mode.as_deref() else { return Ok(()) };
        let is_other = |report: &Report| report.engine.as_ref().is_some_and(|engine| engine.mode != id);
        if reports.is_empty() || !reports.iter().all(is_other) {
            return Ok(());
        }
        let is_for = |modes: &[Mode]| modes.iter().any(|mode| mode.id == id) || id == BOTH && modes.len() > 1;
        Err(mode::unavailable(id, is_for, "these tests are of formats with one engine"))
    }
}

pub fn as_json(parting: &Parting) -> Json {
    let side = |side: &Side| {
        let data = json!({
            "node": side.id, "ended": side.has_ended, "variables": side.variables, "said": side.said,
            "described": side.described, "calls": side.calls, "error": side.trouble,
        });
        (side.mode.clone(), data)
    };
    let sides: Json = parting.sides.iter().map(side).collect();
    json!({ "step": parting.step.map(|index| index + 1), "message": parting.why, "differs_in": parting.aspects, "sides": sides })
}

/// What differs has a line for each engine.
pub fn lines(parting: &Parting) -> Vec<String> {
    let mut lines = vec![format!("{}: {}", parting.heading(), parting.why)];
    let width = parting.sides.iter().map(|side| side.mode.len()).max().unwrap_or_default();
    for row in &parting.rows {
        if !row.differs {
            lines.push(format!("  {}, on both: {}", row.label, row.cells[0].join("; ")));
            continue;
        }
        lines.push(format!("  {}", row.label));
        for (side, cell) in parting.sides.iter().zip(&row.cells) {
            let names = [side.mode.as_str()].into_iter().chain(std::iter::repeat(""));
            lines.extend(names.zip(cell).map(|(name, text)| format!("    {name:width$}  {text}")));
        }
    }
    lines
}

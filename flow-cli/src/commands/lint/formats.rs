//! The formats of `lint`. Each is written a file at a time.

use super::sarif;
use super::totals::Totals;
use crate::failure::printable;
use crate::faults::Fault;
use flow_core::check::Severity;
use serde_json::{Value, json};
use std::path::MAIN_SEPARATOR;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// An array of findings
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

impl Format {
    /// What stands before the faults of a file.
    pub fn separator(self, is_first: bool) -> &'static str {
        match self {
            Self::Text | Self::Github => "",
            Self::Json | Self::Sarif if !is_first => ",",
            Self::Json => "[",
            Self::Sarif => sarif::OPENING,
        }
    }

    pub fn ending(self, totals: &Totals) -> String {
        let (opening, line_break) = if totals.is_clean() { (self.separator(true), "") } else { ("", "\n") };
        match self {
            Self::Text => totals.summary(),
            Self::Json => format!("{opening}{line_break}]\n"),
            Self::Sarif => format!("{opening}{line_break}{}\n", sarif::closing(&totals.codes)),
            Self::Github => String::new(),
        }
    }
}

/// Items of a JSON array, one a line.
pub fn items(values: impl Iterator<Item = Value>) -> String {
    let lines = values.enumerate().map(|(index, value)| format!("{}\n  {value}", if index == 0 { "" } else { "," }));
    lines.collect()
}

/// The name of a severity, in a format that has its own word for a hint.
pub fn level(severity: Severity, hint: &str) -> &str {
    if severity == Severity::Hint { hint } else { severity.name() }
}

/// As a repository names the file.
pub fn slashed(file: &str) -> String {
    file.replace(MAIN_SEPARATOR, "/").trim_start_matches("./").into()
}

pub fn json(file: &str, faults: &[Fault]) -> String {
    items(faults.iter().map(|fault| {
        let fixes = fault.fixes.iter().map(|(certainty, label)| json!({ "label": label, "certainty": certainty }));
        json!({
            "file": fault.file(file), "code": fault.code, "severity": fault.severity, "message": fault.message,
            "line": fault.position.line, "column": fault.position.column, "flow": fault.flow, "node": fault.node,
            "path": fault.path, "fixes": Value::from_iter(fixes),
        })
    }))
}

pub fn github(file: &str, faults: &[Fault]) -> String {
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |fault: &Fault| {
        let file = property(&slashed(fault.file(file)));
        let (level, title) = (level(fault.severity, "notice"), property(&fault.code));
        let (line, column) = (fault.position.line, fault.position.column);
        format!("::{level} file={file},line={line},col={column},title={title}::{}\n", data(&fault.in_full()))
    };
    faults.iter().map(command).collect()
}

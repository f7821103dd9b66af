//! The faults of many files, for programs.

use super::Checked;
use crate::failure::printable;
use crate::report::Fault;
use flow_core::check::Severity;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

fn each(files: &[Checked]) -> impl Iterator<Item = (&str, &Fault)> {
    files.iter().flat_map(|file| file.faults.iter().map(|fault| (file.name.as_str(), fault)))
}

/// The name of a severity, in a format that has its own word for a hint.
fn level(severity: Severity, hint: &str) -> &str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => hint,
    }
}

pub fn summary(files: &[Checked]) -> String {
    let counted = |count: usize, noun: &str| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
    let tally = |severity| {
        let count = each(files).filter(|(_, fault)| fault.severity == severity).count();
        (count > 0).then(|| counted(count, level(severity, "hint")))
    };
    let found: Vec<String> =
        [Severity::Error, Severity::Warning, Severity::Hint].into_iter().filter_map(tally).collect();
    let found = if found.is_empty() { "No faults".into() } else { found.join(", ") };
    format!("{found} in {}.\n", counted(files.len(), "file"))
}

pub fn json(files: &[Checked]) -> String {
    let finding = |(file, fault): (&str, &Fault)| {
        json!({
            "file": file, "code": fault.code, "severity": fault.severity, "message": fault.message,
            "line": fault.position.line, "column": fault.position.column, "flow": fault.flow, "node": fault.node,
        })
    };
    format!("{:#}\n", each(files).map(finding).collect::<Value>())
}

pub fn sarif(files: &[Checked]) -> String {
    let result = |(file, fault): (&str, &Fault)| {
        json!({
            "ruleId": fault.code,
            "level": level(fault.severity, "note"),
            "message": { "text": fault.message },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(file) },
                "region": { "startLine": fault.position.line, "startColumn": fault.position.column },
            } }],
        })
    };
    let codes: BTreeSet<&str> = each(files).map(|(_, fault)| fault.code.as_str()).collect();
    let rules: Value = codes.into_iter().map(|code| json!({ "id": code })).collect();
    let run = json!({
        "tool": { "driver": { "name": "Turnwise", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "columnKind": "unicodeCodePoints",
        "results": each(files).map(result).collect::<Value>(),
    });
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    format!("{log:#}\n")
}

fn uri(file: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = utf8_percent_encode(&slashed(file), ESCAPED).to_string();
    if Path::new(file).is_absolute() { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}

/// As a repository names the file.
fn slashed(file: &str) -> String {
    file.replace(MAIN_SEPARATOR, "/").trim_start_matches("./").into()
}

pub fn github(files: &[Checked]) -> String {
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"));
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |(file, Fault { code, severity, message, position, .. }): (&str, &Fault)| {
        let (level, file, title) = (level(*severity, "notice"), property(&slashed(file)), property(code));
        format!(
            "::{level} file={file},line={},col={},title={title}::{}\n",
            position.line,
            position.column,
            data(message)
        )
    };
    each(files).map(command).collect()
}

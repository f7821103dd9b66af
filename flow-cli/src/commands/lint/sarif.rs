//! SARIF 2.1.0. The results come first, so that none has to be kept until the end.

use super::formats::{items, level, slashed};
use crate::faults::Fault;
use flow_core::check::Rule;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

pub const OPENING: &str =
    r#"{"$schema":"https://json.schemastore.org/sarif-2.1.0.json","version":"2.1.0","runs":[{"results":["#;

pub fn results(file: &str, faults: &[Fault]) -> String {
    items(faults.iter().map(|fault| {
        let mut location = json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri(fault.file(file)) },
            "region": { "startLine": fault.position.line, "startColumn": fault.position.column },
        } });
        if let (Some(flow), Some(node)) = (&fault.flow, &fault.node) {
            location["logicalLocations"] = json!([{ "name": node, "fullyQualifiedName": format!("{flow}/{node}") }]);
        }
        json!({
            "ruleId": fault.code,
            "level": level(fault.severity, "note"),
            "message": { "text": literal(&fault.in_full()) },
            "locations": [location],
        })
    }))
}

/// Ends the results, and describes the rules that they name.
pub fn closing(codes: &BTreeSet<String>) -> String {
    let describe = |rule: &Rule| {
        json!({
            "id": rule.code,
            "shortDescription": { "text": rule.title },
            "fullDescription": { "text": rule.about },
            "help": { "text": rule.about, "markdown": rule.about },
            "defaultConfiguration": { "level": level(rule.severity, "note") },
        })
    };
    let rules: Value = Rule::all().filter(|rule| codes.contains(rule.code)).map(describe).collect();
    let tool = json!({ "driver": { "name": "Turnwise", "version": env!("CARGO_PKG_VERSION"), "rules": rules } });
    format!(r#"],"columnKind":"unicodeCodePoints","tool":{tool}}}]}}"#)
}

/// SARIF reads `[words](address)` in a message as a link.
fn literal(text: &str) -> String {
    if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text.into() }
}

fn uri(file: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = utf8_percent_encode(&slashed(file), ESCAPED).to_string();
    if Path::new(file).is_absolute() { format!("file:///{}", path.trim_start_matches('/')) } else { path }
}

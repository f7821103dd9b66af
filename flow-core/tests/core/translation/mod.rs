//! Converting from one dialect to another.

mod meaning;
mod random;
mod report;
mod size;
mod whole;

use crate::support::whole_corpus;
use flow_core::Document;
use flow_core::check::Severity;
use flow_core::convert::Converted;
use serde_json::Value as Json;

const NATIVE: [&str; 3] = ["turing", "superdialog", "vfdl"];
const HELP_DESK: &str = include_str!("help-desk.yaml");
const LIBRARY: &str = include_str!("library.flow.json");
const PHARMACY: &str = include_str!("pharmacy.yaml");

/// Our fixtures, the templates and the corpus, as name and text.
fn flows() -> Vec<(String, String)> {
    let own = [("help-desk.yaml", HELP_DESK), ("library.flow.json", LIBRARY), ("pharmacy.yaml", PHARMACY)];
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/templates")).unwrap();
    let templates =
        folder.map(|entry| entry.unwrap().path()).filter(|path| !path.to_string_lossy().contains(".tests."));
    let templates = templates
        .map(|path| (path.file_name().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(path).unwrap()));
    own.into_iter().map(|(name, text)| (name.into(), text.into())).chain(templates).chain(whole_corpus()).collect()
}

struct Case {
    name: String,
    to: &'static str,
    source: Document,
    converted: Converted,
    result: Document,
}

impl Case {
    fn new(name: &str, text: &str, to: &'static str) -> Self {
        let source = Document::open(text).unwrap();
        let converted =
            source.convert(name, to, None).unwrap_or_else(|error| panic!("{name} to {to}: {error:?}\n{text:.4000}"));
        let result = Document::open(&converted.files[0].text).unwrap();
        Self { name: format!("{name} to {to}"), to, source, converted, result }
    }

    fn text(&self) -> &str {
        &self.converted.files[0].text
    }

    fn data(&self) -> Json {
        self.result.root().to_json()
    }

    fn found(&self, severity: Severity) -> Vec<String> {
        let findings = self.result.lint().unwrap().into_iter().filter(|found| found.severity == severity);
        findings.map(|found| format!("{}: {}", found.code, found.message)).collect()
    }
}

/// The file in the main format of each other dialect.
fn others(name: &str, text: &str) -> Vec<Case> {
    let own = Document::open(text).unwrap().dialect().id();
    NATIVE.into_iter().filter(|to| *to != own).map(|to| Case::new(name, text, to)).collect()
}

fn cases() -> Vec<Case> {
    flows().iter().flat_map(|(name, text)| others(name, text)).collect()
}

/// Only its letters and digits, so that quoting and braces do not matter.
fn letters(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Every name and value in the file.
fn all_letters(document: &Document) -> String {
    document.root().descendants().map(|at| letters(at.name()) + &letters(at.as_shown().unwrap_or_default())).collect()
}

/// The stretches of a template that lie outside all braces.
fn stretches(template: &str) -> Vec<String> {
    let mut depth = 0;
    let outside = |letter: char| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        if depth > 0 || letter == '}' { '\0' } else { letter }
    };
    template.chars().map(outside).collect::<String>().split('\0').map(letters).filter(|it| !it.is_empty()).collect()
}

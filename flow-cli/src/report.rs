//! A flow file on disk, and its faults as the terminal shows them.

use crate::excerpt::{excerpt, with_column};
use crate::failure::printable;
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::stream::RawStream;
use flow_core::Document;
use flow_core::check::{Certainty, Finding, Rule, Severity, reading};
use flow_core::document::Module;
use flow_core::limits::{Excess, MAX_FILE_BYTES};
use flow_core::secrets::mask_file;
use flow_core::syntax::{Position, ReadError};
use std::collections::{BTreeSet, HashMap};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

#[derive(Clone)]
pub struct Fault {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub position: Position,
    /// The code that `position` is in, if the flow is computed.
    pub module: Option<Arc<Module>>,
    pub flow: Option<String>,
    pub node: Option<String>,
    /// The ids of the nodes on which it shows.
    pub path: Vec<String>,
    pub fixes: Vec<(Certainty, String)>,
}

impl Fault {
    /// One that has no place of its own.
    pub fn of_file(code: &str, severity: Severity, message: String) -> Self {
        let position = Position { line: 1, column: 1 };
        Self {
            code: code.into(),
            severity,
            message,
            position,
            module: None,
            flow: None,
            node: None,
            path: vec![],
            fixes: vec![],
        }
    }

    pub fn under(rule: &Rule, message: String) -> Self {
        Self::of_file(rule.code, rule.severity, message)
    }

    /// The file that it is in, which is `checked` unless that imports the faulty code.
    pub fn file<'a>(&'a self, checked: &'a str) -> &'a str {
        self.module.as_ref().map_or(checked, |module| &module.name)
    }
}

impl From<Finding> for Fault {
    fn from(Finding { code, severity, message, position, module, flow, node, .. }: Finding) -> Self {
        let (flow, node) = (flow.map(|flow| flow.id), node.map(|node| node.id));
        Self { position, module, flow, node, ..Self::of_file(&code, severity, message) }
    }
}

impl From<ReadError> for Fault {
    fn from(ReadError { code, message, position }: ReadError) -> Self {
        Self { position, ..Self::of_file(&code, Severity::Error, message) }
    }
}

pub struct Input {
    pub name: String,
    /// As far as it can be shown.
    pub text: Arc<str>,
    pub document: Result<Document, Fault>,
}

impl Input {
    /// `-` is standard input. A module that computes its flow is run.
    pub fn read(path: &Path) -> Self {
        Self::read_with_imports(path).0
    }

    /// As `read`, but runs nothing.
    pub fn parse(path: &Path) -> Self {
        let read = read_bytes(path);
        let lossy = || String::from_utf8_lossy(read.as_deref().unwrap_or_default());
        let document = match &read {
            Err(error) => Err(unreadable(error)),
            Ok(bytes) => Document::from_bytes(bytes).map_err(Fault::from),
        };
        let text = document.as_ref().map_or_else(|_| lossy().into(), |document| document.source().text.clone());
        Self { name: path.display().to_string(), text, document }
    }
}

/// At most one byte more than a file may have.
pub fn read_bytes(path: &Path) -> std::io::Result<Vec<u8>> {
    let size = path.metadata().map_or(0, |file| file.len().min(MAX_FILE_BYTES as u64));
    let mut bytes = Vec::with_capacity(size as usize + 1);
    let mut read = |source: &mut dyn Read| source.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    match path == Path::new("-") {
        true => read(&mut std::io::stdin()),
        false => read(&mut std::fs::File::open(path)?),
    }?;
    Ok(bytes)
}

pub fn unreadable(cause: impl std::fmt::Display) -> Fault {
    Fault::under(&reading::UNREADABLE, format!("this cannot be read: {cause}"))
}

/// Each fault with the line that it is on, its secrets masked, in colour if `stream` takes it.
pub fn render(name: &str, text: &str, faults: &[Fault], stream: &impl RawStream) -> String {
    render_masked(name, || mask_file(text), faults, stream)
}

/// As `render`, with the text already masked.
pub fn render_masked(name: &str, text: impl FnOnce() -> String, faults: &[Fault], stream: &impl RawStream) -> String {
    let is_plain = anstream::AutoStream::choice(stream) == anstream::ColorChoice::Never;
    let renderer = if is_plain { Renderer::plain() } else { Renderer::styled() };
    let mut texts: HashMap<&str, String> = HashMap::new();
    for module in faults.iter().filter_map(|fault| fault.module.as_ref()) {
        texts.entry(&module.name).or_insert_with(|| mask_file(&module.text));
    }
    let is_quoted = |fault: &Fault| fault.module.is_none() && !Excess::is_of_whole_file(&fault.code);
    texts.extend(faults.iter().any(is_quoted).then(|| (name, text())));
    let wanted: BTreeSet<usize> = faults.iter().map(|fault| fault.position.line as usize).collect();
    let lines: HashMap<&str, _> = texts.iter().map(|(name, text)| (*name, lines_of(text, &wanted))).collect();
    let render_one = |fault: &Fault| {
        let (lines, name) = (lines.get(fault.file(name)), printable(fault.file(name)));
        let level = match fault.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Hint => Level::HELP.with_name("hint"),
        };
        let group = Group::with_title(level.primary_title(printable(&fault.message)).id(&fault.code));
        let (number, column) = (fault.position.line as usize, fault.position.column as usize);
        let line = lines.and_then(|lines| excerpt(lines.get(&number)?, column));
        let group = match line {
            Some((line, mark)) => {
                let snippet = Snippet::source(line).line_start(number).path(&name);
                group.element(snippet.annotation(AnnotationKind::Primary.span(mark)))
            }
            None => group.element(Origin::path(&name).line(number).char_column(column)),
        };
        let advice = fault.advice().map(|(heading, text)| Level::NOTE.with_name(heading).message(printable(&text)));
        with_column(&renderer.render(&[group.elements(advice)]), column) + "\n\n"
    };
    faults.iter().map(render_one).collect()
}

/// Those with the `wanted` numbers.
fn lines_of<'t>(text: &'t str, wanted: &BTreeSet<usize>) -> HashMap<usize, &'t str> {
    let mut lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')));
    wanted.range(1..).filter_map(|&wanted| lines.find(|(number, _)| *number == wanted)).collect()
}

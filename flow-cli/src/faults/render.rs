use super::Fault;
use super::excerpt::{excerpt, with_column};
use crate::failure::{Failure, printable, tell};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::stream::RawStream;
use flow_core::check::Severity;
use flow_core::limits::Excess;
use flow_core::secrets::mask_file;
use std::collections::{BTreeSet, HashMap};

/// Shows the faults that stop a command, on standard error.
pub fn report(name: &str, text: &str, faults: &[Fault]) -> Failure {
    tell(render(name, text, faults, &std::io::stderr()).trim_end());
    Failure::Reported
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

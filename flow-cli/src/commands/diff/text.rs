//! A comparison for the terminal.

use super::{headings, totals};
use crate::failure::printable;
use clap::builder::styling::{AnsiColor, Style};
use flow_core::compare::{Comparison, Detail, Run, Verb};

const ADDED: Style = AnsiColor::Green.on_default();
const REMOVED: Style = AnsiColor::Red.on_default();
const CHANGED: Style = AnsiColor::Yellow.on_default();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

const INDENT: &str = "      ";

pub fn report(comparison: &Comparison) -> String {
    let is_plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    let paint = |style: Style, text: &str| if is_plain { text.into() } else { format!("{style}{text}{style:#}") };
    let mut lines = Vec::new();
    for (change, heading) in comparison.changes.iter().zip(headings(comparison)) {
        lines.extend(heading.map(|flow| paint(STRONG.underline(), &format!("In {}", printable(flow)))));
        let sign = match change.verb {
            Verb::Added => paint(ADDED, "+"),
            Verb::Removed => paint(REMOVED, "-"),
            _ => paint(CHANGED, "~"),
        };
        lines.push(format!("{sign} {}", paint(STRONG, &printable(&change.summary))));
        lines.extend(change.details.iter().map(|it| detail(it, &paint)));
    }
    for (title, findings) in
        [("New problems", &comparison.new_problems), ("Fixed problems", &comparison.fixed_problems)]
    {
        lines.extend((!findings.is_empty()).then(|| format!("\n{}", paint(STRONG, title))));
        lines.extend(findings.iter().map(|found| {
            let (severity, message) = (found.severity.name(), printable(&found.message));
            format!(
                "  {severity}[{}] {message} {}",
                found.code,
                paint(FAINT, &format!("(line {})", found.position.line))
            )
        }));
    }
    lines.extend((!lines.is_empty()).then(String::new));
    lines.push(totals(comparison));
    lines.join("\n") + "\n"
}

/// The brackets are git's, and stay in colour too, for those who cannot tell red from green.
fn detail(detail: &Detail, paint: &dyn Fn(Style, &str) -> String) -> String {
    // Indented, so that no line of a user's text reads as a change.
    let shown = |text: &str| {
        text.replace("\r\n", "\n").split('\n').map(printable).collect::<Vec<_>>().join(&format!("\n{INDENT}"))
    };
    let run = |run: &Run| match run {
        Run::Same(text) => shown(text),
        Run::Distant(_) => paint(FAINT, " […] "),
        Run::Removed(text) => paint(REMOVED, &format!("[-{}-]", shown(text))),
        Run::Added(text) => paint(ADDED, &format!("{{+{}+}}", shown(text))),
    };
    let text: String = detail.runs.iter().map(run).collect();
    format!("    {} {}", paint(FAINT, &format!("{}:", printable(&detail.label))), text.trim_end())
}

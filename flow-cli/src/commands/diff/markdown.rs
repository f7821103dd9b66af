//! A comparison as Markdown, in which nothing from the flow is markup.

use super::{headings, totals};
use crate::failure::printable;
use flow_core::compare::{Comparison, Run};

pub fn report(comparison: &Comparison) -> String {
    let mut lines = vec![format!("**{}**", totals(comparison)), String::new()];
    for (change, heading) in comparison.changes.iter().zip(headings(comparison)) {
        lines.extend(heading.map(|flow| format!("\n### {}\n", escaped(flow))));
        lines.push(format!("- {}", sentence(&change.summary)));
        for detail in &change.details {
            let runs: String = detail.runs.iter().map(run).collect();
            lines.push(format!("  - **{}:** {runs}", escaped(detail.label.trim())));
        }
    }
    for (title, findings) in
        [("New problems", &comparison.new_problems), ("Fixed problems", &comparison.fixed_problems)]
    {
        lines.extend((!findings.is_empty()).then(|| format!("\n### {title}\n")));
        lines.extend(
            findings.iter().map(|it| format!("- **{}** `{}`: {}", it.severity.name(), it.code, sentence(&it.message))),
        );
    }
    lines.join("\n").replace("\n\n\n", "\n\n").trim_end().to_owned() + "\n"
}

fn run(run: &Run) -> String {
    match run {
        Run::Same(text) => escaped(text),
        Run::Distant(_) => " … ".into(),
        Run::Removed(text) => format!("<del>{}</del>", escaped(text)),
        Run::Added(text) => format!("<ins>{}</ins>", escaped(text)),
    }
}

/// With the names that it has in backticks as code.
fn sentence(text: &str) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escaped(text);
    }
    let piece = |(index, piece): (usize, &str)| match index % 2 {
        1 if !piece.trim().is_empty() => format!("`{}`", printable(piece)),
        _ => escaped(piece),
    };
    text.split('`').enumerate().map(piece).collect()
}

pub fn escaped(text: &str) -> String {
    let line = |line: &str| {
        let mut escaped = String::new();
        for character in printable(line).chars() {
            match character {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '~' | '|' | '$' => {
                    escaped.extend(['\\', character])
                }
                // GitHub makes links and mentions even of escaped text, but not across a word joiner.
                '@' | '#' => escaped.extend([character, '\u{2060}']),
                _ => escaped.push(character),
            }
        }
        escaped.replace("://", "\\://").replace("www.", "www\\.")
    };
    text.replace("\r\n", "\n").split('\n').map(line).collect::<Vec<_>>().join("<br>")
}

//! The results for a person at a terminal.

use super::suite::{Covered, Obstacle, Report};
use crate::failure::printable;
use crate::report::render;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use flow_core::words::counted;
use std::io::stdout;

const MOST_UNCOVERED: usize = 5;

pub fn all(reports: &[Report]) -> String {
    let shown = reports.iter().filter(|report| report.error.is_some() || !report.cases.is_empty());
    let files: String = shown.clone().map(file).collect();
    if files.is_empty() {
        return files;
    }
    let failed: usize = reports.iter().map(Report::failures).sum();
    let passed = reports.iter().map(|report| report.cases.len()).sum::<usize>() - failed;
    let mut totals = format!("{} passed", counted(passed, "test"));
    if failed > 0 {
        totals += &format!(", {failed} failed");
    }
    let broken = reports.iter().filter(|report| report.error.is_some()).count();
    if broken > 0 {
        totals += &format!(", {} could not be run", counted(broken, "file"));
    }
    let colour = if failed + broken == 0 { AnsiColor::Green } else { AnsiColor::Red };
    let covered: Vec<&Covered> = shown.filter_map(|report| report.covered.as_ref()).collect();
    let overall = if covered.len() > 1 { format!(" {}.", coverage(&covered)) } else { String::new() };
    format!("{files}{}.{overall}\n", styled(colour.on_default().bold(), &totals))
}

fn file(report: &Report) -> String {
    if let Some(Obstacle { file, text, fault }) = &report.error {
        return render(file, text, std::slice::from_ref(fault), &stdout());
    }
    let mut lines = vec![styled(Style::new().bold(), &report.name)];
    lines.extend(report.changes.iter().map(|change| format!("  {}", printable(change))));
    for case in &report.cases {
        let (colour, sign) = if case.fault.is_none() { (AnsiColor::Green, "✓") } else { (AnsiColor::Red, "✗") };
        lines.push(format!("  {} {}", styled(colour.on_default(), sign), printable(&case.name)));
    }
    if let Some(covered) = &report.covered {
        let mut notes = vec![coverage(&[covered])];
        let uncovered = &covered.edges.uncovered;
        notes.extend(uncovered.iter().take(MOST_UNCOVERED).map(|edge| format!("  not covered: {edge}")));
        notes.extend(uncovered.len().checked_sub(MOST_UNCOVERED + 1).map(|more| format!("  and {} more", more + 1)));
        lines.extend(notes.iter().map(|note| format!("  {}", styled(Style::new().dimmed(), note))));
    }
    let faults: Vec<_> = (report.cases.iter())
        .filter_map(|case| {
            let mut fault = case.fault.clone()?;
            fault.message = format!("{}: {}", case.name, fault.message);
            Some(fault)
        })
        .collect();
    format!("{}\n\n{}", lines.join("\n"), render(&report.name, &report.text, &faults, &stdout()))
}

fn coverage(files: &[&Covered]) -> String {
    let sum = |count: fn(&Covered) -> usize| files.iter().map(|file| count(file)).sum::<usize>();
    let nodes = format!("{} of {}", sum(|it| it.nodes.covered), counted(sum(|it| it.nodes.total), "node"));
    format!("Covered {nodes} and {} of {}", sum(|it| it.edges.covered), counted(sum(|it| it.edges.total), "edge"))
}

fn styled(style: Style, text: &str) -> String {
    let (is_plain, text) = (AutoStream::choice(&stdout()) == ColorChoice::Never, printable(text));
    if is_plain { text } else { format!("{style}{text}{style:#}") }
}

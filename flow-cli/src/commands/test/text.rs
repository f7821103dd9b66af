//! The results for a person at a terminal.

use super::engines;
use super::suite::{Case, Covered, Obstacle, Report};
use crate::failure::printable;
use crate::faults::render;
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::{AnsiColor, Style};
use flow_core::testing::Likeness;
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
    let cases = || reports.iter().flat_map(|report| &report.cases);
    let compared: Vec<Likeness> = cases().filter_map(|it| it.partings.as_deref()).map(Likeness::of).collect();
    let parted = cases().filter(|it| it.has_parted()).count();
    if failed > parted {
        totals += &format!(", {} failed", failed - parted);
    }
    let broken = reports.iter().filter(|report| report.error.is_some()).count();
    if broken > 0 {
        totals += &format!(", {} could not be run", counted(broken, "file"));
    }
    if !compared.is_empty() {
        totals += &format!(". {}", Likeness::told(&compared).trim_end_matches('.'));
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
    let engine = report.engine.as_ref().map(|engine| styled(Style::new().dimmed(), &format!(", on {}", engine.name)));
    let mut lines = vec![styled(Style::new().bold(), &report.name) + &engine.unwrap_or_default()];
    lines.extend(report.changes.iter().map(|change| format!("  {}", printable(change))));
    for case in &report.cases {
        let (colour, sign) = match case {
            _ if case.partings.as_deref().map(Likeness::of) == Some(Likeness::Wording) => (AnsiColor::Yellow, "≈"),
            _ if case.has_parted() => (AnsiColor::Yellow, "≠"),
            Case { fault: None, .. } => (AnsiColor::Green, "✓"),
            _ => (AnsiColor::Red, "✗"),
        };
        lines.push(format!("  {} {}", styled(colour.on_default(), sign), printable(&case.name)));
        let told = case.partings.iter().flatten().flat_map(engines::lines).chain(case.caveat.clone());
        lines.extend(told.map(|line| format!("      {}", printable(&line))));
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
            let mut fault = case.fault.clone().filter(|_| !case.has_parted())?;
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

//! Checking and fixing one file.

use super::formats::{self, Format};
use super::sarif;
use super::totals::Totals;
use crate::failure::printable;
use crate::faults::{Fault, render_masked, unreadable};
use crate::files::config::Config;
use crate::files::input::Input;
use crate::files::modules::is_flow_module;
use crate::files::replace::replace;
use crate::files::search::File;
use flow_core::Document;
use flow_core::check::{Finding, Rule, reading};
use flow_core::filenames::is_suite_name;
use flow_core::secrets::{mask_file, mask_read};
use flow_core::tree::KeyMaker;
use flow_core::words::counted;
use std::error::Error;
use std::io::{stderr, stdout};
use std::path::Path;

pub struct Options {
    pub format: Format,
    pub fix: bool,
    pub max_shown: usize,
    /// The fixed text goes to standard output, and so the findings to standard error.
    pub is_filter: bool,
}

/// All that is kept of a file once it has been checked.
#[derive(Default)]
pub struct Report {
    pub text: String,
    /// Lines for standard error.
    pub asides: Vec<String>,
    pub filtered: Option<String>,
    pub totals: Totals,
}

impl Options {
    /// None for a folder's file that is no flow.
    pub fn check(&self, file: &File<'_>, config: Option<&Config>) -> Option<Report> {
        if let Some(obstacle) = &file.obstacle {
            return Some(self.failed(&file.name, &reading::UNREADABLE, unreadable(obstacle).message));
        }
        if file.found_in.is_some() && is_suite_name(&file.path.to_string_lossy()) {
            return None;
        }
        let is_meant = file.found_in.is_none() || is_flow_module(&file.path);
        let mut input = Some(Input::read(&file.path)).filter(|input| is_meant || input.may_be_flow())?;
        let (mut report, mut faults) = (Report::default(), Vec::new());
        let waivers =
            |document: &Document| config.map(|config| config.waivers(&file.name, document)).unwrap_or_default();
        if self.fix && input.is_computed() {
            report.filtered = self.is_filter.then(|| input.text.to_string());
            report.asides.push(printable(&format!("not fixed: {} computes its flow", file.name.display())));
        } else if let (true, Ok(document)) = (self.fix, &input.document) {
            let mut copy = document.clone();
            let fixed = copy.fix_all(&waivers(document), &mut KeyMaker::seeded(0)).map_err(Box::from);
            match fixed.and_then(|fixed| self.save(file, copy, &fixed.findings, &mut report)) {
                Ok(saved) => input = saved.unwrap_or(input),
                Err(why) => faults.push(Fault::under(&reading::UNWRITABLE, format!("no fix was saved: {why}"))),
            }
        }
        let Input { text, document, .. } = input;
        let document = document.map_err(|fault| faults.push(fault)).ok();
        if let Some(document) = &document {
            match document.checked(&waivers(document)) {
                Ok(checked) => {
                    report.totals.silenced = checked.silenced.len();
                    faults.extend(checked.findings.into_iter().map(|finding| advised(finding, document)));
                }
                Err(error) => faults.push(unreadable(error)),
            }
        }
        report.totals.files = 1;
        let masked = || document.map_or_else(|| mask_file(&text), |document| mask_read(&text, document.root()));
        Some(self.list(&file.name, masked, faults, report))
    }

    pub fn failed(&self, name: &Path, rule: &Rule, message: String) -> Report {
        self.list(name, String::new, vec![Fault::under(rule, message)], Report::default())
    }

    /// Gives the fixed file, read afresh as the next check would read it. None if nothing was fixed.
    fn save(
        &self,
        file: &File<'_>,
        document: Document,
        fixed: &[Finding],
        report: &mut Report,
    ) -> Result<Option<Input>, Box<dyn Error>> {
        let text = document.export()?;
        drop(document);
        report.filtered = self.is_filter.then(|| text.clone());
        if fixed.is_empty() {
            return Ok(None);
        }
        let reopened = Document::open(&text)?;
        if !self.is_filter {
            replace(&file.path, &text)?;
        }
        let name = file.name.display().to_string();
        let said = |Finding { code, position, advice, .. }: &Finding| {
            let label = advice.sure_fix().map_or("", |fix| &fix.label);
            printable(&format!("fixed[{code}] {name}:{}:{}: {label}", position.line, position.column))
        };
        report.asides.extend(fixed.iter().take(self.max_shown).map(said));
        let more = fixed.len().saturating_sub(self.max_shown);
        report.asides.extend((more > 0).then(|| printable(&format!("fixed {more} more in {name}"))));
        report.totals.fixed = fixed.len();
        Ok(Some(Input { name, text: text.into(), document: Ok(reopened) }))
    }

    fn list(&self, name: &Path, masked: impl FnOnce() -> String, mut faults: Vec<Fault>, mut report: Report) -> Report {
        let name = name.display().to_string();
        faults.iter().for_each(|fault| report.totals.count(fault));
        report.text = match self.format {
            Format::Json => formats::json(&name, &faults),
            Format::Sarif => sarif::results(&name, &faults),
            Format::Github => formats::github(&name, &faults),
            Format::Text => {
                let hidden = faults.len().saturating_sub(self.max_shown);
                // The gravest are the ones to show.
                faults.sort_by_key(|fault| fault.severity);
                faults.truncate(self.max_shown);
                faults.sort_by(|a, b| (a.file(&name), a.position).cmp(&(b.file(&name), b.position)));
                let shown = match self.is_filter {
                    true => render_masked(&name, masked, &faults, &stderr()),
                    false => render_masked(&name, masked, &faults, &stdout()),
                };
                let (more, name) = (counted(hidden, "more fault"), printable(&name));
                if hidden == 0 {
                    shown
                } else {
                    format!("{shown}Not shown: {more} in {name}. Raise --max-shown to see them.\n\n")
                }
            }
        };
        report
    }
}

fn advised(mut finding: Finding, document: &Document) -> Fault {
    let nodes = finding.advice.path.iter().filter_map(|&key| document.view().node(key));
    let path = nodes.map(|(_, node)| node.id.to_string()).collect();
    let fixes = finding.advice.fixes.drain(..).map(|fix| (fix.certainty, fix.label)).collect();
    Fault { path, fixes, ..finding.into() }
}

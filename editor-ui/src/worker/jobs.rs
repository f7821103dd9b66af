//! What the page asks of the worker, and how each is answered.

use super::coverage::Account;
use super::running::Running;
use super::testing::{TestAnswer, TestJob};
use flow_core::check::{Finding, Fixed, Rule, Waiver};
use flow_core::convert::{ConvertError, Converted, File};
use flow_core::document::{Listing, Unapplied};
use flow_core::draw::{Diagram, Drawing};
use flow_core::edit::{Edit, Rebase};
use flow_core::geometry::Point;
use flow_core::script::sheet::{self, Review};
use flow_core::syntax::Syntax;
use flow_core::tree::KeyMaker;
use flow_core::view::Flow;
use flow_core::{Document, Key, layout, preview};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// Every message after the first, which is the draft as the server sent it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    /// What has changed since the last request.
    pub edits: Vec<Edit>,
    pub job: Job,
}

#[derive(Serialize, Deserialize)]
pub enum Job {
    Check,
    /// The edits that make every sure fix.
    FixAll {
        seed: u64,
    },
    /// The waivers as `turnwise.toml`.
    Settings {
        filename: String,
    },
    /// Where the cards of a flow are shown when it opens.
    Arrange(Key),
    /// Lays out those nodes of a flow, or all of them.
    Tidy(Key, Option<Vec<Key>>),
    /// The file as the Source view shows it.
    Listing,
    /// The edit that makes the file say `typed`, which was typed over `base`.
    Retype {
        base: String,
        typed: String,
        how: Rebase,
        seed: u64,
    },
    /// The wording as CSV.
    WriteSheet,
    Draw(Drawing),
    /// On the engine of that id, or else on the one that the flow remembers.
    Preview(Box<preview::Request>, Option<String>),
    Test(TestJob),
    ReviewSheet(String),
    Export {
        filename: String,
        to: Option<String>,
        syntax: Option<Syntax>,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Checked { findings: Vec<Finding>, rules: Vec<RuleText> },
    Fixed { edits: Vec<Edit>, count: usize },
    Settings(String),
    Corners(Vec<(Key, Point)>),
    Exported(Exported),
    Listing(Listing),
    Sheet(String),
    Drawn(Diagram),
    Previewed(Box<preview::Update>),
    Tested(TestAnswer),
    Reviewed(Review),
    Retyped(Result<Option<Edit>, Unapplied>),
    Faults(Vec<Finding>),
    Failed(String),
}

/// What a `Rule` says of itself. The page is sent it, so that its own download need not hold every rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RuleText {
    pub code: String,
    pub title: String,
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exported {
    pub files: Vec<File>,
    /// What upstream would refuse or drop, or what a conversion left out.
    pub notes: Vec<String>,
    /// For a conversion that has a coverage report.
    pub account: Option<Arc<Account>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExportFailure {
    /// These stand in the way of a conversion.
    Faults(Vec<Finding>),
    Failed(String),
}

impl Answer {
    /// Why this is not the answer that was wanted.
    pub fn into_failure(self) -> String {
        if let Self::Failed(why) = self { why } else { "the answer was to another job".into() }
    }
}

fn rules_named(findings: &[Finding], document: &Document) -> Vec<RuleText> {
    let silenced = document.waivers().iter().filter_map(|waiver| match waiver {
        Waiver::Silenced { rule, .. } => Some(rule.as_str()),
        Waiver::Supplied { .. } => None,
    });
    let codes: rustc_hash::FxHashSet<&str> = findings.iter().map(|found| found.code.as_str()).chain(silenced).collect();
    let text = |rule: &Rule| RuleText { code: rule.code.into(), title: rule.title.into(), about: rule.about.into() };
    Rule::all().filter(|rule| codes.contains(rule.code)).map(text).collect()
}

impl Request {
    pub(super) fn answer(self, document: &mut Document, running: &mut Running) -> Answer {
        self.try_answer(document, running).unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }

    fn try_answer(self, document: &mut Document, running: &mut Running) -> Result<Answer, Box<dyn std::error::Error>> {
        if !self.edits.is_empty() {
            running.edited();
        }
        document.apply(&self.edits)?;
        let corners = |flow: Option<&Flow>, place: fn(&Flow) -> Vec<Point>| {
            let placed = |flow: &Flow| flow.nodes().iter().map(|node| node.key).zip(place(flow)).collect();
            Answer::Corners(flow.map(placed).unwrap_or_default())
        };
        Ok(match self.job {
            Job::Check => {
                let findings = document.lint()?;
                Answer::Checked { rules: rules_named(&findings, document), findings }
            }
            Job::FixAll { seed } => {
                // This copy takes its edits only from the page.
                let Fixed { edits, findings } =
                    document.clone().fix_all(document.waivers(), &mut KeyMaker::seeded(seed))?;
                Answer::Fixed { edits, count: findings.len() }
            }
            Job::Settings { filename } => Answer::Settings(document.settings_text(&filename)),
            Job::Arrange(flow) => corners(document.view().flow(flow), layout::displayed),
            Job::Tidy(flow, None) => corners(document.view().flow(flow), layout::tidy),
            Job::Tidy(flow, Some(nodes)) => {
                corners(document.view().flow(flow).map(|flow| flow.part(&nodes)).as_ref(), layout::tidy)
            }
            Job::Draw(drawing) => Answer::Drawn(document.draw(&drawing)),
            Job::Preview(request, mode) => {
                let mode = mode.and_then(|id| document.mode_called(&id)).unwrap_or(document.mode());
                let program = running.program_on(document, mode);
                let mut update = running.preview.act(*request, document, program);
                update.scene.mode = mode.id.into();
                Answer::Previewed(Box::new(update))
            }
            Job::Test(job) => job.answer(document, running),
            Job::WriteSheet => Answer::Sheet(sheet::write(document)?),
            Job::ReviewSheet(file) => Answer::Reviewed(Review::of(document, &file)?),
            Job::Listing => Answer::Listing(document.listing()?),
            Job::Retype { base, typed, how, seed } => {
                Answer::Retyped(document.retype(&base, &typed, how, &mut KeyMaker::seeded(seed)))
            }
            Job::Export { filename, to: None, .. } => {
                let files = vec![File { name: document.export_name(filename), text: document.export()? }];
                Answer::Exported(Exported { files, notes: document.export_warnings(), account: None })
            }
            Job::Export { filename, to: Some(to), syntax } => match document.convert(&filename, &to, syntax) {
                Ok(Converted { files, notes, coverage }) => {
                    let account = coverage.map(|coverage| Account::of(&coverage, &files).into());
                    Answer::Exported(Exported { files, notes, account })
                }
                Err(ConvertError::Faults(faults)) => Answer::Faults(faults),
                Err(other) => return Err(other.into()),
            },
        })
    }
}

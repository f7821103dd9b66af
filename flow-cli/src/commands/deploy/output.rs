//! What a deploy prints.

use crate::commands::diff;
use crate::failure::{Failure, printable, tell};
use crate::faults;
use flow_core::deploy::{Action, Deployed, Fault, Progress, Report, Source};

pub const NOTHING_SENT: &str = "No flow was sent.";

pub fn faults(sources: &[Source], faults: Vec<Fault>) -> Failure {
    for in_file in faults.chunk_by(|one, next| one.source == next.source) {
        let Source { name, document } = &sources[in_file[0].source];
        let shown: Vec<faults::Fault> = in_file.iter().map(|fault| fault.finding.clone().into()).collect();
        faults::report(name, &document.source().text, &shown);
    }
    tell(NOTHING_SENT);
    Failure::Reported
}

pub fn lines(report: &Report, is_dry_run: bool) -> String {
    let mut text = String::new();
    for flow in &report.flows {
        let Deployed { file, name, id, action, progress, comparison } = flow;
        let sign = match (action, progress) {
            (Action::Unchanged | Action::Skip, _) => '=',
            (Action::Create, _) if is_dry_run => '+',
            (Action::Update, _) if is_dry_run => '~',
            (Action::Create, Progress::Done) => '✓',
            (Action::Update, Progress::Done) => '↻',
            (_, Progress::NotDone) => '✗',
            (_, Progress::Unknown | Progress::Unlinked) => '!',
        };
        let id = id.as_ref().map_or_else(String::new, |id| format!(" ({id})"));
        text += &printable(&format!("{sign} {}  {file}  →  {name}{id}", flow.standing(is_dry_run)));
        text.push('\n');
        for line in comparison.as_ref().map(diff::text::report).unwrap_or_default().lines() {
            text += format!("    {line}").trim_end();
            text.push('\n');
        }
    }
    if !report.slots.is_empty() {
        let verb = if is_dry_run { "+ slots to add" } else { "✓ slots added" };
        text += &printable(&format!("{verb}  {}", report.slots.join(", ")));
        text.push('\n');
    }
    text
}

pub fn total(report: &Report, is_dry_run: bool) -> String {
    let count = |action: Action| report.flows.iter().filter(|flow| flow.action == action).count();
    let [created, updated, unchanged] = [Action::Create, Action::Update, Action::Unchanged].map(count);
    match is_dry_run {
        true => format!("Dry run: {created} flow(s) to create and {updated} to update. Nothing was changed.\n"),
        false => format!("{} flow(s) deployed.\n", created + updated + unchanged),
    }
}

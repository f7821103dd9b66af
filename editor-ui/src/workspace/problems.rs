//! The list of faults.

use crate::session::{Command, Selection, Session};
use crate::ui::{Rows, icon, icon_button, prose, words};
use flow_core::check::{Finding, Severity};
use leptos::prelude::*;
use std::sync::Arc;

/// As `.problem` has it.
const ROW_HEIGHT: usize = 32;

const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Hint];

/// How many there are of each of `SEVERITIES`.
#[derive(Clone, Copy, PartialEq)]
pub struct Tally([usize; 3]);

impl Tally {
    pub fn of(findings: &[Finding]) -> Self {
        Self(SEVERITIES.map(|severity| findings.iter().filter(|found| found.severity == severity).count()))
    }

    /// Such as "2 errors", for each severity that occurs.
    pub fn parts(self) -> Vec<(Severity, String)> {
        let occurring = SEVERITIES.into_iter().zip(self.0).filter(|(_, number)| *number > 0);
        occurring.map(|(severity, number)| (severity, words::count(number, noun(severity)))).collect()
    }
}

fn noun(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Hint => "hint",
    }
}

pub fn severity_icon(severity: Severity) -> impl IntoView {
    let symbol = match severity {
        Severity::Error => "circle-alert",
        Severity::Warning => "triangle-alert",
        Severity::Hint => "info",
    };
    view! { <span class="severity" data-severity=noun(severity) role="img" aria-label=noun(severity)>{icon(symbol)}</span> }
}

#[component]
pub fn Problems(is_open: RwSignal<bool>) -> impl IntoView {
    let session = Session::current();
    // The gravest first, and otherwise in the order of the file.
    let sorted = Memo::new(move |_| {
        let findings = session.findings.get().unwrap_or_default();
        let mut sorted = Vec::with_capacity(findings.len());
        for severity in SEVERITIES {
            sorted.extend(findings.iter().filter(|found| found.severity == severity).cloned());
        }
        sorted
    });
    let rows = Rows::new(ROW_HEIGHT, Signal::derive(move || sorted.read().len()));
    let slot = move |index: usize| {
        let finding = Memo::new(move |_| sorted.read().get(index).cloned());
        (move || finding.get().map(|found| row(session, found))).into_any()
    };
    let all_clear = move || match session.findings.read().as_deref() {
        None => Some("Checking the flow…"),
        Some([]) => Some("No problems. The flow is checked again with every change."),
        Some(_) => None,
    };
    view! {
        <section class="problems" aria-label="Problems">
            <header>
                <h2>"Problems"</h2>
                {icon_button("x", "Hide the problems", move || is_open.set(false))}
            </header>
            <div class="problems-list" node_ref=rows.scroller on:scroll=move |_| rows.measure()>
                {move || all_clear().map(|text| view! { <p>{text}</p> })}
                {rows.view(Arc::new(slot))}
            </div>
        </section>
    }
}

/// A button that shows the fault on the canvas.
pub fn row(session: Session, finding: Finding) -> impl IntoView {
    let Finding { severity, message, position, flow, node, edge, .. } = finding;
    let has_several = untrack(|| session.with_document(|document| document.view().flows().len() > 1));
    let owners = flow.iter().filter(|_| has_several).chain(&node);
    let owner = owners.map(|owner| owner.id.as_str()).filter(|id| !id.is_empty()).collect::<Vec<_>>().join(" / ");
    let (flow, subject) = (flow.map(|flow| flow.key), node.map(|node| node.key).or(edge));
    let reveal = move |_| match subject {
        Some(subject) => session.command(Command::Reveal(subject)),
        None => {
            flow.into_iter().for_each(|flow| session.show_flow(flow));
            session.select(Selection::Nothing);
        }
    };
    view! {
        <button type="button" class="problem" on:click=reveal>
            {severity_icon(severity)}
            <span class="problem-message" title=words::capitalised(&message)>{prose(&message)}</span>
            <span class="problem-owner truncate" dir="auto">{owner}</span>
            <span class="problem-place" title="Line and column in the exported file">
                {format!("{}:{}", position.line, position.column)}
            </span>
        </button>
    }
}

//! The problems that came and went with the changes.

use super::Changes;
use crate::problems::severity_icon;
use crate::ui::words::count;
use crate::ui::{icon, prose};
use flow_core::check::{Finding, Severity};
use flow_core::compare::Comparison;
use leptos::prelude::*;

const FIRST: usize = 3;
const MORE: usize = 200;

/// Open if one of them is an error, since that stops publishing.
pub fn new(changes: Changes) -> Option<AnyView> {
    let gravest = changes.comparison.read_value().new_problems.iter().map(|found| found.severity).min()?;
    let is_open = gravest == Severity::Error;
    group(changes, |it| &it.new_problems, "new problem", severity_icon(gravest), is_open)
}

pub fn fixed(changes: Changes) -> Option<AnyView> {
    let symbol = view! { <span class="all-clear">{icon("circle-check")}</span> }.into_any();
    group(changes, |it| &it.fixed_problems, "fixed problem", symbol, false)
}

fn group(
    changes: Changes,
    of: fn(&Comparison) -> &Vec<Finding>,
    noun: &str,
    symbol: AnyView,
    is_open: bool,
) -> Option<AnyView> {
    let (total, most) = (of(&changes.comparison.read_value()).len(), RwSignal::new(FIRST));
    let rows =
        move || of(&changes.comparison.read_value()).iter().take(most.get()).map(|it| row(changes, it)).collect_view();
    let more = move || {
        let (hidden, show) = (total.saturating_sub(most.get()), move |_| most.update(|most| *most += MORE));
        (hidden > 0).then(
            || view! { <button type="button" class="link" on:click=show>{format!("Show {hidden} more")}</button> },
        )
    };
    (total > 0).then(|| {
        view! {
            <details class="changes-problems" open=is_open>
                <summary>{symbol}{count(total, noun)}{icon("chevron-down")}</summary>
                {rows}
                {more}
            </details>
        }
        .into_any()
    })
}

fn row(changes: Changes, finding: &Finding) -> AnyView {
    let flow = finding.flow.as_ref().map(|flow| flow.key);
    let subject = finding.node.as_ref().map(|node| node.key).or(finding.edge);
    view! {
        <button type="button" class="changes-problem" on:click=move |_| changes.show(flow, subject)>
            {severity_icon(finding.severity)}
            <span>{prose(&finding.message)}</span>
        </button>
    }
    .into_any()
}

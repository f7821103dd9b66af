//! What is said beside a control: its help, its faults, and why a change was refused.

use super::bound::Bound;
use crate::ui::{icon, prose};
use flow_core::check::Severity;
use flow_core::form::Fault;
use leptos::prelude::*;

/// More would push the controls out of sight. The list of problems has them all.
const MOST_NOTES: usize = 5;

pub type Note = (Severity, String);

pub fn of_faults<'f>(mut faults: impl Iterator<Item = &'f Fault>) -> Vec<Note> {
    let note = |fault: &Fault| (fault.severity, fault.message.clone());
    let mut notes: Vec<Note> = faults.by_ref().take(MOST_NOTES).map(note).collect();
    notes.extend(
        Some(faults.count()).filter(|more| *more > 0).map(|more| (Severity::Hint, format!("And {more} more."))),
    );
    notes
}

pub fn refusal(problem: RwSignal<Option<String>>) -> Option<Note> {
    problem.get().map(|problem| (Severity::Error, problem))
}

pub fn list(id: Option<String>, notes: Memo<Vec<Note>>) -> AnyView {
    view! { <div class="notes" id=id aria-live="polite">{move || notes.get().into_iter().map(note).collect_view()}</div> }
        .into_any()
}

fn note((severity, message): Note) -> AnyView {
    let (class, symbol) = look(severity);
    view! { <p class="note" data-severity=class>{icon(symbol)}<span>{prose(&message)}</span></p> }.into_any()
}

/// The sign on something folded that has faults inside.
pub fn mark(severity: Severity) -> AnyView {
    let (class, symbol) = look(severity);
    view! { <span class="fault-mark" data-severity=class role="img" aria-label="Has problems">{icon(symbol)}</span> }
        .into_any()
}

fn look(severity: Severity) -> (&'static str, &'static str) {
    match severity {
        Severity::Error => ("error", "circle-alert"),
        Severity::Warning => ("warning", "triangle-alert"),
        Severity::Hint => ("hint", "info"),
    }
}

/// A tip that shows on pointing at its sign. Screen readers get it as the control's description.
pub fn help(bound: Bound) -> AnyView {
    let text = move || bound.input.with(|input| input.field.help);
    view! {
        <span class="help" tabindex="-1" hidden=move || text().is_empty()>
            {icon("info")}
            <span class="help-tip" role="tooltip" id=bound.element.of("help")>{text}" "<code>{bound.name()}</code></span>
        </span>
    }
    .into_any()
}

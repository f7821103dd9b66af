//! What is said beside a control: its help, its faults, and why a change was refused.

use super::bound::Bound;
use crate::problems;
use crate::session::{FindingId, Session};
use crate::ui::{button, icon, prose};
use crate::workspace::Frame;
use flow_core::check::{Finding, Severity};
use leptos::prelude::*;

/// More would push the controls out of sight. The list of problems has them all.
const MOST_NOTES: usize = 5;

#[derive(Clone, PartialEq)]
pub struct Note {
    severity: Severity,
    message: String,
    /// The finding that it tells of, and the label of that one's best fix.
    finding: Option<(FindingId, Option<String>)>,
    is_chosen: bool,
}

pub fn plain(severity: Severity, message: String) -> Note {
    Note { severity, message, finding: None, is_chosen: false }
}

pub fn of_faults<'f>(session: Session, faults: impl Iterator<Item = &'f Finding>) -> Vec<Note> {
    let (mut notes, mut more) = (Vec::new(), 0);
    for fault in faults {
        let (id, fix) = (FindingId::of(fault), fault.advice.fixes.first().map(|fix| fix.label.clone()));
        let is_chosen = session.chosen.read().as_ref().is_some_and(|chosen| id.is(chosen));
        match is_chosen || notes.len() < MOST_NOTES {
            true => {
                notes.push(Note { finding: Some((id, fix)), is_chosen, ..plain(fault.severity, fault.message.clone()) })
            }
            false => more += 1,
        }
    }
    notes.extend((more > 0).then(|| plain(Severity::Hint, format!("And {more} more."))));
    notes
}

pub fn refusal(problem: RwSignal<Option<String>>) -> Option<Note> {
    problem.get().map(|problem| plain(Severity::Error, problem))
}

pub fn list(id: Option<String>, notes: Memo<Vec<Note>>) -> AnyView {
    view! { <div class="notes" id=id aria-live="polite">{move || notes.get().into_iter().map(note).collect_view()}</div> }
        .into_any()
}

fn note(Note { severity, message, finding, is_chosen }: Note) -> AnyView {
    let (class, symbol) = look(severity);
    let actions = finding.map(|(id, fix)| actions(id, fix));
    view! { <p class="note" class:chosen=is_chosen data-severity=class>{icon(symbol)}<span>{prose(&message)}{actions}</span></p> }
        .into_any()
}

fn actions(id: FindingId, fix: Option<String>) -> AnyView {
    let frame = Frame::current();
    let fix = fix.map(|label| {
        let (id, text) = (id.clone(), prose(&label));
        let make = move |_| {
            frame.session.fix(id.clone(), label.clone());
            // The button is about to go, and would take the focus with it.
            super::focus_soon(".inspector h2".into());
        };
        view! { <button type="button" class="link edits" on:click=make>{icon("wrench")}<span>{text}</span></button> }
    });
    let explain = move || frame.session.finding(&id).into_iter().for_each(|found| problems::choose(frame, found));
    view! { " "<span class="note-actions">{fix}" "{button("link quiet", None, "Explain", explain)}</span> }.into_any()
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

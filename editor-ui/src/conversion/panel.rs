//! The Conversion tab.

use super::{Target, close, copy, list, summary};
use crate::ui::{icon_button, prose, segment};
use crate::workspace::{Frame, export_failure};
use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Shown {
    ByNode,
    ByReason,
    Notes,
}

pub fn panel() -> AnyView {
    let frame = Frame::current();
    let converting = frame.converting;
    frame.panels.widen_left_while_shown();
    let (shown, query) = (RwSignal::new(Shown::ByNode), RwSignal::new(String::new()));
    // The report stays in the page through edits, with its place in the list and the focus.
    let standing =
        Memo::new(move |_| converting.outcome.read().as_ref().map(|outcome| outcome.as_ref().err().cloned()));
    let content = move |target: Target| {
        let body = move || match standing.get() {
            None => view! { <p class="list-note" role="status">"Converting…"</p> }.into_any(),
            Some(None) => untrack(|| report(frame, target, shown, query)),
            Some(Some(failure)) => export_failure(frame.session, failure, Callback::new(|()| {})),
        };
        view! {
            <section class="conversion" aria-label="Coverage report">
                <header>
                    <h2 class="truncate" tabindex="0">"As a "{target.0.label}</h2>
                    {icon_button("x", "Close the report", move || close(frame))}
                </header>
                {body}
            </section>
        }
    };
    (move || converting.target.get().map(content)).into_any()
}

fn report(frame: Frame, target: Target, shown: RwSignal<Shown>, query: RwSignal<String>) -> AnyView {
    let converting = frame.converting;
    let notes = Memo::new(move |_| converting.exported().map(|exported| exported.notes.clone()).unwrap_or_default());
    let choice = move |label, this| segment(label, move || shown.get() == this, move || shown.set(this));
    let body = move || match shown.get() {
        Shown::Notes if !notes.read().is_empty() => {
            let notes = notes.read().iter().map(|note| view! { <li>{prose(note)}</li> }).collect_view();
            view! { <ul class="conversion-notes" tabindex="0" aria-label="Notes">{notes}</ul> }.into_any()
        }
        Shown::Notes => {
            view! { <p class="list-note conversion-list">"There are no notes on this conversion."</p> }.into_any()
        }
        other => untrack(|| list::list(frame, other == Shown::ByNode, query)),
    };
    view! {
        {move || converting.account().map(|account| summary::totals(account.totals))}
        <div class="segments" role="group" aria-label="List">
            {choice("By node", Shown::ByNode)}
            {choice("By reason", Shown::ByReason)}
            <button type="button" aria-pressed=move || (shown.get() == Shown::Notes).to_string() on:click=move |_| shown.set(Shown::Notes)>
                "Notes "<small>{move || notes.read().len()}</small>
            </button>
        </div>
        {body}
        {copy::actions(frame.session, target, converting.account().is_some_and(|account| account.is_flow))}
    }
    .into_any()
}

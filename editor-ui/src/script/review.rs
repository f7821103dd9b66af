//! The preview of what a sheet would change.

use crate::inspector::keyed;
use crate::session::Session;
use crate::ui::words::count;
use crate::ui::{Dialog, button, icon, toast, toast_error};
use flow_core::intent::Intent;
use flow_core::script::sheet::{Change, Review, Run, rewordings};
use leptos::prelude::*;

const UNKNOWN_NAMED: usize = 50;

pub fn dialog(session: Session, outcome: Result<Review, String>, close: Callback<()>) -> AnyView {
    let (title, body) = match outcome {
        Ok(review) => ("Review the changes", preview(session, review, close)),
        Err(why) => ("This sheet cannot be imported", view! { <p>{why}" Nothing has been changed."</p> }.into_any()),
    };
    view! { <Dialog title=title wide=true on_close=close>{body}</Dialog> }.into_any()
}

fn preview(session: Session, Review { changes, unknown, unchanged }: Review, close: Callback<()>) -> AnyView {
    let picked = RwSignal::new(changes.iter().map(|change| change.doubt.is_none()).collect::<Vec<_>>());
    let picks = Memo::new(move |_| picked.read().iter().filter(|is_picked| **is_picked).count());
    let total = changes.len();
    let summary = match total - picks.get_untracked() {
        _ if total == 0 => "This sheet changes nothing.".into(),
        0 => format!("{}, and {} as before.", count(total, "change"), count(unchanged, "row")),
        doubts => format!("{}, with {doubts} left unticked for you to check.", count(total, "change")),
    };
    let changes = StoredValue::new(changes);
    let apply = move |_| {
        let texts = session.with_document(|document| {
            let (changes, picked) = (changes.read_value(), picked.read());
            rewordings(document, changes.iter().zip(picked.iter()).filter_map(|(change, is)| is.then_some(change)))
        });
        match texts.map(|texts| session.perform(Intent::Reword(texts))) {
            Some(Some(_)) => toast(format!("Made {}. Undo takes them back.", count(picks.get(), "change"))),
            Some(None) => {}
            None => toast_error(
                "Some of that wording has just been changed elsewhere, so nothing was applied. Import the sheet again.",
            ),
        }
        close.run(());
    };
    let most = RwSignal::new(keyed::PAGE);
    let row =
        move |index: usize| changes.with_value(|changes| changes.get(index).map(|change| row(change, index, picked)));
    view! {
        <p>{summary}</p>
        <ul class="sheet-changes"><For each=move || 0..total.min(most.get()) key=|index| *index children=row /></ul>
        {keyed::show_more(Signal::derive(move || total.saturating_sub(most.get())), most)}
        {(!unknown.is_empty()).then(|| unknown_rows(&unknown))}
        <div class="dialog-actions sheet-actions">
            {button("button", None, "Cancel", move || close.run(()))}
            <button type="button" class="button primary" disabled=move || picks.get() == 0 on:click=apply>
                {move || format!("Apply {}", count(picks.get(), "change"))}
            </button>
        </div>
    }
    .into_any()
}

fn row(change: &Change, index: usize, picked: RwSignal<Vec<bool>>) -> AnyView {
    let runs = change.runs();
    let side = |is_new: bool| {
        let shown = |run: &Run| match run.clone() {
            Run::Same(text) => Some(text.into_any()),
            Run::Removed(text) => (!is_new).then(|| view! { <del>{text}</del> }.into_any()),
            Run::Added(text) => is_new.then(|| view! { <ins>{text}</ins> }.into_any()),
        };
        runs.iter().filter_map(shown).collect::<Vec<_>>()
    };
    let pick = move |event| picked.update(|picked| picked[index] = event_target_checked(&event));
    view! {
        <li>
            <label>
                <input type="checkbox" checked=change.doubt.is_none() on:change=pick />
                <strong class="truncate" dir="auto">{change.place.clone()}</strong>
                <span class="muted">{format!("Row {}", change.row)}</span>
            </label>
            {change.doubt.map(|doubt| view! { <p class="sheet-doubt">{icon("triangle-alert")}{doubt.to_string()}</p> })}
            <p dir="auto"><small>"Now"</small>{side(false)}</p>
            <p dir="auto"><small>"From the sheet"</small>{side(true)}</p>
        </li>
    }
    .into_any()
}

fn unknown_rows(unknown: &[(usize, String)]) -> AnyView {
    let item = |(row, address): &(usize, String)| view! { <li class="truncate">{format!("Row {row}: {address}")}</li> };
    view! {
        <details class="sheet-unknown">
            <summary>{format!("Not in this flow, and so left out: {}", count(unknown.len(), "row"))}</summary>
            <ul>{unknown.iter().take(UNKNOWN_NAMED).map(item).collect_view()}</ul>
        </details>
    }
    .into_any()
}

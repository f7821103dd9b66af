//! The home page's "Describe a flow".

use super::ICON;
use super::form::{Form, Work, form};
use crate::inspector::focus_soon;
use crate::ui::words::count;
use crate::ui::{Dialog, button, icon, prose, segment};
use flow_core::dialect::DIALECTS;
use flow_core::generate::Created;
use leptos::prelude::*;
use serde_json::json;

const LABEL: &str = "Describe a flow";
const EXAMPLE: &str = "Take table bookings for a small restaurant. Ask for the day, the time and the number of \
                       guests, then a name. Parties of more than eight must speak to the manager.";
const MOST_ERRORS: usize = 5;

/// With its dialog. `on_made` is called when there is a new flow that is not opened at once.
pub fn opener(on_made: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let is_open = RwSignal::new(false);
    let shown = move || is_open.get().then(|| untrack(|| dialog(is_open, Callback::new(move |()| on_made()))));
    (button("button", Some(ICON), LABEL, move || is_open.set(true)), shown).into_any()
}

fn dialog(is_open: RwSignal<bool>, on_made: Callback<()>) -> AnyView {
    let (work, dialect, faulty) = (Work::default(), RwSignal::new(DIALECTS[0].id()), RwSignal::new(None::<Created>));
    let done = move |created: Created| {
        if created.errors.is_empty() {
            // The Back button may show this page as it was left.
            is_open.set(false);
            return crate::go_to(&address(&created));
        }
        on_made.run(());
        faulty.set(Some(created));
    };
    let submit = Callback::new(move |()| {
        let body = json!({ "description": work.wish.get_untracked(), "dialect": dialect.get_untracked() });
        work.start(async { Ok(()) }, "/api/flows/generate".into(), body, done);
    });
    let choices = move || {
        let choice = |label, id| segment(label, move || dialect.get() == id, move || dialect.set(id));
        let choices = DIALECTS.iter().map(|it| choice(it.label(), it.id())).collect_view();
        view! { <span>"Format"</span><div class="segments" role="group" aria-label="Format">{choices}</div> }.into_any()
    };
    let content = move || match faulty.get() {
        Some(created) => unrepaired(&created, move || faulty.set(None)),
        None => {
            let (label, choices) = ("What should the conversation do?", Box::new(choices));
            form(work, Form { label, example: EXAMPLE, action: "Make the flow", choices, submit })
        }
    };
    let close = Callback::new(move |()| is_open.set(false));
    view! { <Dialog title=LABEL wide=true on_close=close>{content}</Dialog> }.into_any()
}

fn address(created: &Created) -> String {
    format!("/flows/{}", created.flow.id)
}

fn unrepaired(created: &Created, again: impl Fn() + 'static) -> AnyView {
    focus_soon("#generate-open".into());
    let row = |error: &String| view! { <p>{icon("circle-alert")}<span>{prose(error)}</span></p> };
    let news = format!(
        "The model could not repair {}. Its best attempt is among your flows, to be mended before it is used.",
        count(created.errors.len(), "error")
    );
    view! {
        <p role="alert">{news}</p>
        <div class="callout error">{created.errors.iter().take(MOST_ERRORS).map(row).collect_view()}</div>
        <div class="dialog-actions">
            {button("button", None, "Describe it again", again)}
            <a id="generate-open" class="button primary" href=address(created)>"Open it"</a>
        </div>
    }
    .into_any()
}

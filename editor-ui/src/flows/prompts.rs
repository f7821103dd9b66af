//! The dialogs that name and remove flows.

use super::extraction;
use crate::session::{Command, Session};
use crate::ui::{Dialog, button, words};
use flow_core::Key;
use flow_core::flows::FlowChange;
use flow_core::intent::Intent;
use leptos::prelude::*;
use web_sys::SubmitEvent;

const MOST_CALLERS_SHOWN: usize = 8;

#[derive(Clone, Copy)]
pub enum Prompt {
    Add,
    Rename(Key),
    Remove(Key),
    Extract,
}

thread_local! {
    static OPEN: ArcRwSignal<Option<Prompt>> = ArcRwSignal::default();
}

pub fn ask(prompt: Prompt) {
    OPEN.with(|open| open.set(Some(prompt)));
}

fn dismiss() {
    OPEN.with(|open| open.set(None));
}

/// Whichever is open.
pub fn dialog(session: Session) -> AnyView {
    let close = Callback::new(|()| dismiss());
    let build = move |prompt| crate::later::dialog(close, move |parts| parts.flow_prompt(session, prompt));
    (move || OPEN.with(Get::get).map(|prompt| untrack(|| build(prompt)))).into_any()
}

pub fn prompt(session: Session, prompt: Prompt) -> AnyView {
    let name_of =
        |key| session.with_document(|document| Some(document.view().flow(key)?.name.clone())).unwrap_or_default();
    let becomes = session.with_document(|document| {
        let bundler = document.dialect().bundler().filter(|bundler| bundler.holder(document.root()).is_none())?;
        Some(format!("This file will become a {}, which holds both flows.", bundler.noun()))
    });
    let (title, content) = match prompt {
        Prompt::Add => ("Add a flow".into(), naming(session, prompt, String::new(), becomes, "Add")),
        Prompt::Rename(key) => ("Rename flow".into(), naming(session, prompt, name_of(key), None, "Rename")),
        Prompt::Remove(key) => (format!("Remove “{}”?", name_of(key)), removal(session, key)),
        Prompt::Extract => {
            let moves = "The selected nodes move to a new flow, and one node that runs it takes their place.";
            let hint = format!("{moves} {}", becomes.unwrap_or_default());
            ("Extract into a sub-flow".into(), naming(session, prompt, String::new(), Some(hint), "Extract"))
        }
    };
    view! { <Dialog title=title on_close=Callback::new(|()| dismiss())>{content}</Dialog> }.into_any()
}

fn naming(session: Session, prompt: Prompt, name: String, hint: Option<String>, verb: &'static str) -> AnyView {
    let (name, refusal) = (RwSignal::new(name), RwSignal::new(None));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let name = name.get_untracked();
        let intent = match prompt {
            Prompt::Rename(flow) => Some(Intent::Flows(FlowChange::Rename { flow, name })),
            Prompt::Extract => extraction(session, name),
            _ => Some(Intent::Flows(FlowChange::Add { name })),
        };
        match intent.map(|intent| session.try_perform(intent)).transpose() {
            Ok(performed) => {
                dismiss();
                match (prompt, performed.and_then(|performed| performed.added)) {
                    (Prompt::Extract, Some(node)) => session.command(Command::Reveal(node)),
                    (_, flow) => flow.into_iter().for_each(|flow| session.show_flow(flow)),
                }
            }
            Err(why) => refusal.set(Some(why.0)),
        }
    };
    view! {
        <form class="dialog-form" on:submit=submit>
            <input
                class="input"
                aria-label="Name"
                placeholder="Name"
                dir="auto"
                autofocus
                value=name.get_untracked()
                on:input=move |event| name.set(event_target_value(&event))
            />
            {move || refusal.get().map(|why| view! { <p class="flow-refusal" role="alert">{why}</p> })}
            {hint.map(|hint| view! { <p class="muted">{hint}</p> })}
            <div class="dialog-actions">
                {button("button", None, "Cancel", dismiss)}
                <button class="button primary" disabled=move || name.read().trim().is_empty()>{verb}</button>
            </div>
        </form>
    }
    .into_any()
}

fn removal(session: Session, key: Key) -> AnyView {
    let (nodes, callers): (usize, Vec<String>) = session.with_document(|document| {
        let Some(flow) = document.view().flow(key) else { return Default::default() };
        let callers = document.callers_of(flow).into_iter();
        (flow.nodes().len(), callers.map(|(flow, node)| format!("“{}” in {}", node.title, flow.name)).collect())
    });
    let warning = (!callers.is_empty()).then(|| {
        let count = words::count(callers.len(), "node");
        let shown = callers.into_iter().take(MOST_CALLERS_SHOWN).map(|caller| view! { <li dir="auto">{caller}</li> });
        view! {
            <p class="flow-refusal">{format!("It is run by {count} of other flows, which will have nothing to run:")}</p>
            <ul class="flow-callers">{shown.collect_view()}</ul>
        }
    });
    let remove = move || {
        dismiss();
        session.perform(Intent::Flows(FlowChange::Remove(key)));
    };
    view! {
        <p>{format!("The flow and its {} will be taken out of this file. You can undo this.", words::count(nodes, "node"))}</p>
        {warning}
        <div class="dialog-actions">
            {button("button", None, "Cancel", dismiss)}
            {button("button primary danger", None, "Remove", remove)}
        </div>
    }
    .into_any()
}

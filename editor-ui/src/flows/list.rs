//! The Flows tab.

use super::prompts::{Prompt, ask};
use crate::session::Session;
use crate::ui::{Menu, button, icon, menu_item, words};
use flow_core::Key;
use leptos::prelude::*;

pub fn list() -> AnyView {
    let session = Session::current();
    let flows = Memo::new(move |_| {
        session.with_document(|document| document.view().flows().iter().map(|flow| flow.key).collect::<Vec<_>>())
    });
    let is_alone = Memo::new(move |_| flows.read().len() == 1);
    let hint = move || {
        let noun = untrack(|| session.with_document(|document| document.dialect().bundler()))?.noun();
        is_alone.get().then(
            || view! { <p class="muted edits">{format!("This file holds one flow. Add another to make it a {noun}.")}</p> },
        )
    };
    view! {
        <div class="flow-list">
            <ul aria-label="Flows in this file">
                <For each=move || flows.get() key=|key| *key children=move |key| row(session, key, is_alone) />
            </ul>
            {hint}
            {button("button edits", Some("plus"), "Add a flow", || ask(Prompt::Add))}
        </div>
    }
    .into_any()
}

fn row(session: Session, key: Key, is_alone: Memo<bool>) -> AnyView {
    let facts = Memo::new(move |_| {
        session
            .with_document(|document| document.view().flow(key).map(|flow| (flow.name.clone(), flow.nodes().len())))
            .unwrap_or_default()
    });
    view! {
        <li>
            <button
                type="button"
                class="flow-row"
                aria-current=move || (session.flow.get() == key).then_some("true")
                on:click=move |_| session.show_flow(key)
            >
                <span class="kind-icon">{icon("workflow")}</span>
                <strong class="truncate" dir="auto">{move || facts.get().0}</strong>
                <span>{move || words::count(facts.read().1, "node")}</span>
            </button>
            <Menu label="Actions" class="icon-button edits" face=|| icon("ellipsis")>
                {menu_item("pencil", "Rename", move || ask(Prompt::Rename(key)))}
                {(!is_alone.get_untracked()).then(|| menu_item("trash-2", "Remove", move || ask(Prompt::Remove(key))))}
            </Menu>
        </li>
    }
    .into_any()
}

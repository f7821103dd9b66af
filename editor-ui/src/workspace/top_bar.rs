use super::{Frame, Sheet, views};
use crate::api::{self, Method};
use crate::finder::flow_label;
use crate::session::{SaveState, Session};
use crate::ui::keys::{CTRL, caps};
use crate::ui::theme::ThemeMenu;
use crate::ui::{Menu, button, format_badge, icon, icon_button, menu_choice, toast_error};
use crate::{later, local};
use flow_core::sync::FlowSummary;
use flow_core::view::Flow;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use wasm_bindgen::JsValue;
use web_sys::{HtmlInputElement, KeyboardEvent};

#[component]
pub fn TopBar() -> impl IntoView {
    let frame = Frame::current();
    let Frame { session, sheet, .. } = frame;
    let close = Callback::new(move |()| sheet.set(None));
    let dialect = Memo::new(move |_| session.with_document(|document| document.dialect().id()));
    view! {
        <header class="top-bar">
            {home_link()}
            <span class="crumb" aria-hidden="true">"/"</span>
            {if local::is_on() { local::path(session) } else { FlowName().into_any() }}
            {crate::flows::breadcrumbs(session)}
            <FlowPicker />
            {move || flow_core::dialect::by_id(dialect.get()).map(format_badge)}
            <SaveStatus />
            <span class="spacer" />
            {crate::presence::avatars(session)}
            {views::switch(frame)}
            <button
                type="button"
                class="button open-commands"
                aria-label="Commands"
                title="Run a command or go to a node"
                on:click=move |_| frame.shows_commands.set(true)
            >
                {icon("search")} <span>"Commands"</span> {caps(&[CTRL, "K"])}
            </button>
            {history_button(session, "undo-2", "Undo", Session::can_undo, Session::undo)}
            {history_button(session, "redo-2", "Redo", Session::can_redo, Session::redo)}
            <span class="divider" />
            {(!local::is_on()).then(|| crate::history::toggle(frame))}
            <ThemeMenu />
            {icon_button("keyboard", "Shortcuts", move || sheet.set(Some(Sheet::Shortcuts)))}
            {crate::preview::top_bar_button()}
            {button("button", Some("download"), "Export", move || sheet.set(Some(Sheet::Export)))}
            {(!local::is_on()).then(|| crate::review::next_step(frame))}
        </header>
        {move || sheet.get().map(|open| later::dialog(close, move |parts| parts.sheet(session, open, close)))}
    }
}

pub fn home_link() -> impl IntoView {
    let (address, label) = if local::is_one_file() { (None, "Turnwise") } else { (Some("/"), "Flows") };
    view! { <a class="home-link" href=address><img src="/assets/favicon.svg" alt="" />{label}</a> {crate::demo::badge()} }
}

fn history_button(
    session: Session,
    symbol: &'static str,
    label: &'static str,
    is_possible: fn(Session) -> bool,
    travel: fn(Session),
) -> impl IntoView {
    view! {
        <button
            type="button"
            class="icon-button edits"
            aria-label=label
            title=label
            disabled=move || !is_possible(session)
            on:click=move |_| travel(session)
        >
            {icon(symbol)}
        </button>
    }
}

#[component]
fn FlowName() -> impl IntoView {
    let session = Session::current();
    let stored = move || session.summary.with_untracked(|summary| summary.name.clone());
    let typed = RwSignal::new(stored());
    // Someone else's renaming shows, unless another name is being typed here.
    let follow = move |name: &String, before: Option<&String>, _| {
        if before == Some(&typed.get_untracked()) {
            typed.set(name.clone());
        }
    };
    Effect::watch(move || session.summary.read().name.clone(), follow, false);
    let commit = move |_| {
        let name = typed.get_untracked().trim().to_owned();
        if name.is_empty() || name == stored() {
            return typed.set(stored());
        }
        spawn_local(async move {
            match api::send::<FlowSummary>(Method::PATCH, &session.api_path(""), &json!({ "name": name })).await {
                Ok(summary) => session.summary.set(summary),
                Err(error) => toast_error(format!("The flow was not renamed. {error}")),
            }
            typed.set(stored());
        });
    };
    let pressed = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.is_composing() => return,
            "Escape" => typed.set(stored()),
            "Enter" => {}
            _ => return,
        }
        _ = event_target::<HtmlInputElement>(&event).blur();
    };
    view! {
        // The style sheet sizes the box to `data-text`.
        <span class="flow-name" data-text=typed>
            <input
                aria-label="Flow name"
                title=move || (!session.is_read_only()).then_some("Rename")
                readonly=move || session.is_read_only()
                dir="auto"
                size="1"
                spellcheck="false"
                prop:value=typed
                on:input=move |event| typed.set(event_target_value(&event))
                on:keydown=pressed
                on:blur=commit
            />
        </span>
    }
}

#[component]
fn FlowPicker() -> impl IntoView {
    let session = Session::current();
    let has_several = Memo::new(move |_| session.with_document(|document| document.view().flows().len() > 1));
    let current = Memo::new(move |_| session.with(|_, flow| flow_label(flow).to_owned()));
    let choices = move || {
        let choice = |flow: &Flow| {
            let key = flow.key;
            menu_choice("workflow", flow_label(flow).into(), key == session.flow.get_untracked(), move || {
                session.show_flow(key)
            })
        };
        untrack(|| session.with_document(|document| document.view().flows().iter().map(choice).collect_view()))
    };
    // So that reloading, or sharing the address, shows the same flow.
    Effect::watch(move || session.flow.track(), move |_, _, _| _ = remember_in_address(session), false);
    let face = move || view! { <span class="truncate" dir="auto">{current}</span> {icon("chevron-down")} };
    move || {
        has_several.get().then(|| {
            view! {
                <span class="crumb" aria-hidden="true">"/"</span>
                <Menu label="Flows in this file" class="button ghost flow-picker" face=face>{choices()}</Menu>
            }
        })
    }
}

fn remember_in_address(session: Session) -> Option<()> {
    let id = session.peek(|_, flow| flow.id_or_name().to_owned())?;
    let address = format!("?flow={}", js_sys::encode_uri_component(&id));
    window().history().ok()?.replace_state_with_url(&JsValue::NULL, "", Some(&address)).ok()
}

#[component]
fn SaveStatus() -> impl IntoView {
    let session = Session::current();
    let draft = crate::source::Draft::current();
    let shown = move || match *session.save_state.read() {
        SaveState::Saved | SaveState::Saving if draft.trouble.read().is_some() => ("unapplied", "Source not applied"),
        SaveState::Saved if draft.is_ahead.get() => ("saving", "Saving…"),
        SaveState::Saved => ("saved", "Saved"),
        SaveState::Saving => ("saving", "Saving…"),
        SaveState::Offline => ("offline", "Offline, not saved yet"),
        SaveState::Unavailable(_) => ("unavailable", "Not saved yet"),
        SaveState::SignedOut => ("signed-out", "Signed out, not saved yet"),
        SaveState::Refused(_) => ("refused", "Not saved"),
        SaveState::Conflict => ("conflict", "Waiting for your choice"),
    };
    let is_read_only = Memo::new(move |_| session.is_read_only());
    let words = move || if session.has_unsaved() { "View only, so your last edits are not saved" } else { "View only" };
    move || match is_read_only.get() {
        true => view! { <span class="view-only">{icon("eye")}{words}</span> }.into_any(),
        false => {
            view! { <span class="save-status" data-save-state=move || shown().0>{move || shown().1}</span> }.into_any()
        }
    }
}

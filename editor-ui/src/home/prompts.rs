//! The home page's dialogs.

use super::import::Rejection;
use super::library::{Library, Prompt};
use super::templates::templates;
use crate::ui::{Dialog, button, icon, prose, words};
use flow_core::sync::FlowSummary;
use leptos::html;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, KeyboardEvent, SubmitEvent};

pub fn dialog(library: Library, prompt: Prompt) -> AnyView {
    let close = Callback::new(move |()| library.dismiss());
    let (title, wide, content) = match prompt {
        Prompt::Templates => ("New flow".into(), true, new_flow(library)),
        Prompt::Paste { text, rejection } => ("Paste a flow".into(), true, paste(library, text, rejection)),
        Prompt::Rejected { rejections, imported } => {
            let title = match rejections.len() {
                1 => "This file could not be imported".into(),
                several => format!("{several} files could not be imported"),
            };
            (title, true, rejected(library, rejections, imported))
        }
        Prompt::Together(offer) => {
            (format!("Import these {} files", offer.dialect.label()), false, super::together::choice(library, offer))
        }
        Prompt::ImportOver(flow, file) => {
            let title = if file.is_some() { "You already have this flow" } else { crate::reimport::TITLE };
            (title.into(), false, super::namesake::choice(library, flow, file))
        }
        Prompt::Rename(flow) => ("Rename flow".into(), false, rename(library, flow)),
        Prompt::DeleteForever(flow) => ("Delete this flow for ever?".into(), false, delete_forever(library, flow)),
    };
    view! { <Dialog title=title wide=wide on_close=close>{content}</Dialog> }.into_any()
}

fn cancel(library: Library) -> AnyView {
    button("button", None, "Cancel", move || library.dismiss())
}

fn new_flow(library: Library) -> AnyView {
    view! {
        <p>"Start from a working example in the format that your agent runs. Each comes with its tests."</p>
        {templates(library)}
    }
    .into_any()
}

fn paste(library: Library, text: String, rejection: Option<Rejection>) -> AnyView {
    let is_empty = RwSignal::new(text.trim().is_empty());
    let area = NodeRef::<html::Textarea>::new();
    // A text box turns CRLF into LF, so the clipboard's own text is sent unless it has been edited.
    let pasted = StoredValue::new(text.clone());
    let remember = move |event: ClipboardEvent| {
        pasted.set_value(event.clipboard_data().and_then(|data| data.get_data("text/plain").ok()).unwrap_or_default());
    };
    let submit = move || {
        let (typed, pasted) = (area.get_untracked().map(|area| area.value()).unwrap_or_default(), pasted.get_value());
        library.import_text(if pasted.replace("\r\n", "\n") == typed { pasted } else { typed });
    };
    let pressed = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) {
            submit();
        }
    };
    let is_blocked = move || is_empty.get() || library.progress.with(Option::is_some);
    view! {
        <textarea
            node_ref=area
            class="input paste-box"
            aria-label="The flow’s JSON or YAML"
            placeholder="Paste the flow’s JSON, YAML or TypeScript here"
            spellcheck="false"
            wrap="off"
            autofocus
            prop:value=text
            on:paste=remember
            on:keydown=pressed
            on:input=move |event| is_empty.set(event_target_value(&event).trim().is_empty())
        />
        {rejection.map(explain)}
        <div class="dialog-actions">
            {cancel(library)}
            <button type="button" class="button primary" disabled=is_blocked on:click=move |_| submit()>"Import"</button>
        </div>
    }
    .into_any()
}

fn rejected(library: Library, rejections: Vec<Rejection>, imported: usize) -> AnyView {
    let outcome = match imported {
        0 => "Nothing was changed.".into(),
        _ => format!("Imported {} without trouble.", words::count(imported, "other file")),
    };
    let named = |rejection: Rejection| {
        view! { <h3 class="rejected-name">{icon("file-x")}<bdi>{rejection.filename.clone()}</bdi></h3> {explain(rejection)} }
    };
    view! {
        <p>{outcome}</p>
        {rejections.into_iter().map(named).collect_view()}
        <div class="dialog-actions">{button("button", None, "Done", move || library.dismiss())}</div>
    }
    .into_any()
}

fn explain(Rejection { cause, line: at_fault, excerpt, .. }: Rejection) -> AnyView {
    let row = |line: super::excerpt::Line| {
        view! { <div class:at-fault={Some(line.number) == at_fault}><span>{line.number}</span>{line.text}</div> }
    };
    let excerpt = (!excerpt.is_empty()).then(|| view! { <pre>{excerpt.into_iter().map(row).collect_view()}</pre> });
    view! {
        <div class="rejection" role="alert">
            <p>{icon("circle-alert")}<span>{prose(&cause)}</span></p>
            {excerpt}
        </div>
    }
    .into_any()
}

fn rename(library: Library, flow: FlowSummary) -> AnyView {
    let name = RwSignal::new(flow.name);
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        library.rename(&flow.id, name.get_untracked().trim().into());
    };
    view! {
        <form class="dialog-form" on:submit=submit>
            <input
                class="input"
                aria-label="Name"
                dir="auto"
                autofocus
                value=name.get_untracked()
                on:input=move |event| name.set(event_target_value(&event))
            />
            <p class="muted">"This is its name in Turnwise. The file does not change."</p>
            <div class="dialog-actions">
                {cancel(library)}
                <button class="button primary" disabled=move || name.read().trim().is_empty()>"Rename"</button>
            </div>
        </form>
    }
    .into_any()
}

fn delete_forever(library: Library, flow: FlowSummary) -> AnyView {
    view! {
        <p><strong><bdi>{flow.name.clone()}</bdi></strong>" and all of its edits will be deleted. This cannot be undone."</p>
        <div class="dialog-actions">
            {cancel(library)}
            {button("button primary danger", None, "Delete for ever", move || library.delete_forever(flow.clone()))}
        </div>
    }
    .into_any()
}

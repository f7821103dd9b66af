//! The first run, and the templates that it offers.

use super::import::choose_files;
use super::library::{Library, Origin, Prompt};
use crate::ui::{button, format_badge, format_hue, icon};
use flow_core::dialect::{DIALECTS, Dialect};
use leptos::prelude::*;

pub fn welcome(library: Library) -> impl IntoView {
    view! {
        <section class="welcome">
            <span class="notice-icon">{icon("workflow")}</span>
            <h2>"Open the flow that your agent already runs"</h2>
            <p>"Drop its file anywhere on this page. Edit it on the canvas, and get the same file back with only your change in it."</p>
            <div class="notice-actions">
                {button("button primary", Some("upload"), "Choose files", choose_files)}
                {paste_button(library, "Paste text")}
            </div>
            <p class="welcome-formats">
                {DIALECTS.iter().map(|dialect| format_badge(*dialect)).collect_view()}
            </p>
        </section>
        <h2>"Or start from a template"</h2>
        {templates(library)}
    }
}

pub fn paste_button(library: Library, label: &'static str) -> AnyView {
    let ask = move || library.ask(Prompt::Paste { text: String::new(), rejection: None });
    button("button", Some("clipboard-paste"), label, ask)
}

pub fn templates(library: Library) -> impl IntoView {
    let card = move |&dialect: &&'static dyn Dialect| {
        let template = dialect.template();
        view! {
            <button type="button" class="template" data-template=dialect.id() on:click=move |_| library.create(dialect.id(), Origin::Template)>
                <span class="kind-icon" data-hue=format_hue(dialect)>{icon("workflow")}</span>
                <strong>{template.name}</strong>
                {format_badge(dialect)}
                <span class="template-summary">{template.summary}</span>
            </button>
        }
    };
    let empty = move |&dialect: &&'static dyn Dialect| {
        view! {
            <button type="button" class="button" data-empty=dialect.id() on:click=move |_| library.create(dialect.id(), Origin::Empty)>
                {icon("plus")}
                {format!("Empty {} flow", dialect.label())}
            </button>
        }
    };
    view! {
        <div class="templates">{DIALECTS.iter().map(card).collect_view()}</div>
        <div class="empty-flows">
            <span class="muted">"Or start from an empty flow"</span>
            {DIALECTS.iter().map(empty).collect_view()}
        </div>
    }
}

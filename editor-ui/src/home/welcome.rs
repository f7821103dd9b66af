//! The first run.

use super::import::choose_files;
use super::library::{Library, Prompt};
use super::templates::templates;
use crate::ui::{button, format_badge, icon};
use flow_core::dialect::DIALECTS;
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

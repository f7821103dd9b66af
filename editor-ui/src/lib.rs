//! The editor. It passes events to `flow-core` and draws what comes back.

pub mod api;
pub mod canvas;
pub mod clipboard;
pub mod finder;
pub mod flows;
pub mod home;
pub mod inspector;
pub mod problems;
pub mod script;
pub mod session;
pub mod source;
pub mod ui;
pub mod variables;
pub mod worker;
pub mod workspace;
pub mod writer;

use leptos::prelude::*;

pub fn start() {
    console_error_panic_hook::set_once();
    ui::theme::restore();
    let path = window().location().pathname().unwrap_or_default();
    leptos::mount::mount_to_body(move || match path.strip_prefix("/flows/") {
        Some(id) => view! { <workspace::Workspace id=id.trim_end_matches('/').to_owned() /> }.into_any(),
        None => view! { <home::Home /> }.into_any(),
    });
}

/// A parameter of the page's address.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

//! The editor. It passes events to `flow-core` and draws what comes back.

pub mod activity;
pub mod api;
pub mod canvas;
pub mod changes;
pub mod clipboard;
pub mod comments;
pub mod conversion;
pub mod demo;
pub mod finder;
pub mod flows;
pub mod generate;
pub mod history;
pub mod home;
pub mod inspector;
pub mod later;
pub mod local;
pub mod model;
pub mod people;
pub mod presence;
pub mod preview;
pub mod problems;
pub mod published;
pub mod reimport;
pub mod review;
pub mod script;
pub mod session;
pub mod source;
pub mod team;
pub mod testing;
pub mod ui;
pub mod variables;
pub mod worker;
pub mod workspace;
pub mod writer;

use leptos::prelude::*;

/// One program serves every page and the worker, each of which fetches what it alone needs.
pub fn start() {
    console_error_panic_hook::set_once();
    if web_sys::window().is_none() {
        return worker::start();
    }
    ui::theme::restore();
    let address = window().location().pathname().unwrap_or_default();
    wasm_bindgen_futures::spawn_local(async move {
        let path: Vec<&str> = address.split('/').filter(|part| !part.is_empty()).collect();
        let page: fn(&[&str]) -> AnyView = match path[..] {
            ["flows", _] | ["flows", _, "compare"] | ["flows", _, "versions" | "reviews", _] => workspace::page,
            _ => later::split::home().await.unwrap_or(not_loaded),
        };
        let path: Vec<String> = path.into_iter().map(Into::into).collect();
        leptos::mount::mount_to_body(move || page(&path.iter().map(String::as_str).collect::<Vec<_>>()));
    });
}

fn not_loaded(_: &[&str]) -> AnyView {
    view! {
        <main>
            <ui::Notice symbol="cloud-off" title="This page could not be loaded">
                {ui::button("button primary", None, "Try again", || drop(window().location().reload()))}
            </ui::Notice>
        </main>
    }
    .into_any()
}

/// A parameter of the page's address.
pub fn query(name: &str) -> Option<String> {
    web_sys::UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get(name)
}

/// The address of a file of `assets/`, in the release that this page is of.
pub fn asset(path: &str) -> String {
    let script = document().query_selector("link[rel=modulepreload]").ok().flatten();
    let script = script.and_then(|link| link.get_attribute("href")).unwrap_or_default();
    [script.rsplit_once('/').map_or("/assets", |(folder, _)| folder), path].join("/")
}

pub fn go_to(address: &str) {
    _ = window().location().assign(address);
}

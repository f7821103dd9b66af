//! Light or dark: the system's choice unless the user has made one.

use super::{Menu, icon, menu_choice};
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;

const STORAGE_KEY: &str = "turnwise.theme";

/// The value of `<html data-theme>`, the label and the icon.
pub const THEMES: [(Option<&str>, &str, &str); 3] =
    [(None, "Match the system", "monitor"), (Some("light"), "Light", "sun"), (Some("dark"), "Dark", "moon")];

fn remembered() -> Option<String> {
    LocalStorage::get(STORAGE_KEY).ok().flatten()
}

/// Applies the remembered theme. Call it before anything is drawn.
pub fn restore() {
    apply(remembered().as_deref());
}

fn apply(theme: Option<&str>) {
    let Some(page) = document().document_element() else { return };
    _ = match theme {
        Some(theme) => page.set_attribute("data-theme", theme),
        None => page.remove_attribute("data-theme"),
    };
}

pub fn choose(theme: Option<&str>) {
    _ = LocalStorage::set(STORAGE_KEY, theme);
    apply(theme);
    if let Ok(event) = web_sys::Event::new("themechange") {
        _ = window().dispatch_event(&event);
    }
}

#[component]
pub fn ThemeMenu() -> impl IntoView {
    let choice = |(theme, label, symbol): (Option<&'static str>, &str, _)| {
        menu_choice(symbol, label.into(), remembered().as_deref() == theme, move || choose(theme))
    };
    view! { <Menu label="Theme" face=|| icon("sun")>{THEMES.into_iter().map(choice).collect_view()}</Menu> }
}

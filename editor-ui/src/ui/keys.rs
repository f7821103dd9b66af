//! Shortcuts on any keyboard.

use leptos::prelude::*;
use web_sys::KeyboardEvent;

/// Stands for Command on Apple's keyboards.
pub const CTRL: &str = "Ctrl";

/// The letter of a shortcut: the one on the key, or on a layout without Latin letters the one at its place.
pub fn letter(event: &KeyboardEvent) -> String {
    let key = event.key().to_lowercase();
    if key.is_ascii() { key } else { event.code().trim_start_matches("Key").to_lowercase() }
}

/// The letter, if it is pressed with `CTRL` and nothing else. On a Mac, Control with a letter edits text.
pub fn command_letter(event: &KeyboardEvent) -> Option<String> {
    let is_held = event.meta_key() || (event.ctrl_key() && !is_apple());
    (is_held && !event.shift_key() && !event.alt_key() && !event.is_composing()).then(|| letter(event))
}

fn is_apple() -> bool {
    window().navigator().user_agent().is_ok_and(|agent| agent.contains("Mac OS"))
}

pub fn caps(keys: &'static [&'static str]) -> AnyView {
    let cap = |&key: &&'static str| view! { <kbd>{if key == CTRL && is_apple() { "⌘" } else { key }}</kbd> };
    keys.iter().map(cap).collect_view().into_any()
}

//! The browser's own clipboard events, which come on any keyboard layout and over plain HTTP.

use super::{copy_with, duplicate, insert, say_copied};
use crate::session::Session;
use crate::ui::keys::command_letter;
use leptos::ev;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, Event};

const TAKES_TEXT: &str = "input:not([type=checkbox]), textarea, [contenteditable], dialog";

fn has_focus_in(selector: &str) -> bool {
    document().active_element().is_some_and(|focus| focus.closest(selector).is_ok_and(|found| found.is_some()))
}

/// Whether the canvas is showing, and nobody is typing.
fn is_for_canvas(event: &Event) -> bool {
    let canvas = document().query_selector("[data-canvas]").ok().flatten();
    let is_showing =
        canvas.is_some_and(|canvas| canvas.closest("[hidden], [inert]").is_ok_and(|hider| hider.is_none()));
    is_showing && !event.default_prevented() && !has_focus_in(TAKES_TEXT)
}

/// Words that are selected elsewhere on the page are the browser's to copy.
fn copies_nodes(session: Session, event: &Event) -> bool {
    let has_words = window().get_selection().ok().flatten().is_some_and(|words| !words.is_collapsed());
    let has_nodes = !session.selection.read_untracked().nodes().is_empty();
    has_nodes && is_for_canvas(event) && (!has_words || has_focus_in("[data-canvas]"))
}

fn fill(session: Session, event: &ClipboardEvent) -> bool {
    let write = |text: &str| {
        event.prevent_default();
        event.clipboard_data().is_some_and(|data| data.set_data("text/plain", text).is_ok())
    };
    copies_nodes(session, event) && copy_with(session, &write)
}

/// For as long as the current component lives.
pub fn listen(session: Session) {
    // Safari copies without selected words only when these are claimed.
    let claim = move |event: Event| {
        if copies_nodes(session, &event) {
            event.prevent_default();
        }
    };
    let listeners = [
        window_event_listener_untyped("beforecopy", claim),
        window_event_listener_untyped("beforecut", claim),
        window_event_listener(ev::copy, move |event| {
            if fill(session, &event) {
                say_copied(session);
            }
        }),
        window_event_listener(ev::cut, move |event| {
            if fill(session, &event) {
                session.delete_selection();
            }
        }),
        window_event_listener(ev::paste, move |event| {
            if let Some(data) = event.clipboard_data().filter(|_| is_for_canvas(&event)) {
                event.prevent_default();
                insert(session, &data.get_data("text/plain").unwrap_or_default());
            }
        }),
        window_event_listener(ev::keydown, move |event| {
            if command_letter(&event).as_deref() == Some("d") && is_for_canvas(&event) {
                event.prevent_default();
                duplicate(session);
            }
        }),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));
}

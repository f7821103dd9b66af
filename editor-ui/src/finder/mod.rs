//! Finding things: the command box, search and replace, and the outline.

mod command_box;
mod commands;
mod outline;
mod search;
mod search_results;
mod spotlight;

pub use command_box::command_box;
pub use outline::outline;
pub use search::search;

use crate::session::Session;
use crate::ui::keys::command_letter;
use crate::workspace::Frame;
use flow_core::view::{Flow, Node};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;

pub const SEARCH_TAB: &str = "search";

/// Longer than the gap between two keystrokes.
const PAUSE_MS: u32 = 250;

/// Listens for the finder's keys, and is the command box while that is open.
pub fn mount(frame: Frame) -> impl IntoView {
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        match command_letter(&event).filter(|_| !event.default_prevented()).as_deref() {
            Some("k") => frame.shows_commands.set(true),
            Some("f") => frame.enter_tab(SEARCH_TAB),
            _ => return,
        }
        event.prevent_default();
    });
    on_cleanup(move || keys.remove());
    let is_open = Memo::new(move |_| frame.shows_commands.get());
    let close = Callback::new(move |()| frame.shows_commands.set(false));
    move || is_open.get().then(|| untrack(|| crate::later::dialog(close, move |parts| parts.command_box(frame))))
}

/// Fires once the document has stopped changing, so that a pass over all of it never delays a keystroke.
pub fn after_edits(session: Session) -> Trigger {
    let (settled, waiting) = (Trigger::new(), StoredValue::new_local(None));
    let wait = move || waiting.set_value(Some(Timeout::new(PAUSE_MS, move || settled.notify())));
    Effect::watch(move || session.paced_version(), move |_, _, _| wait(), false);
    settled
}

pub fn node_label(node: &Node) -> &str {
    [&node.title, &node.id].into_iter().find(|text| !text.is_empty()).map_or(node.kind.label, |text| text)
}

pub fn flow_label(flow: &Flow) -> &str {
    flow.label()
}

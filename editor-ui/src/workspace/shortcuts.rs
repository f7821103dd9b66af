//! The sheet of keys and gestures.

use crate::ui::Dialog;
use crate::ui::keys::{CTRL, caps};
use leptos::prelude::*;

/// What it does, the keys to hold or press, and what the pointer does meanwhile.
type Shortcut = (&'static str, &'static [&'static str], &'static str);

const SECTIONS: [(&str, &[Shortcut]); 4] = [
    (
        "Edit",
        &[
            ("Undo", &[CTRL, "Z"], ""),
            ("Redo", &[CTRL, "Shift", "Z"], ""),
            ("Copy", &[CTRL, "C"], ""),
            ("Cut", &[CTRL, "X"], ""),
            ("Paste", &[CTRL, "V"], ""),
            ("Duplicate", &[CTRL, "D"], ""),
            ("Delete the selection", &["Delete"], ""),
            ("Delete and reconnect", &["Shift", "Delete"], ""),
        ],
    ),
    (
        "Build",
        &[
            ("Add a node", &[], "double-click the canvas"),
            ("Connect two nodes", &[], "drag from an exit"),
            ("Edit the wording on a card", &["Enter"], ""),
            ("Edit a card's title", &["F2"], ""),
            ("Move the selection", &[], "arrow keys"),
            ("Move without snapping", &["Alt"], "drag"),
            ("Add a note", &["N"], ""),
            (COMMENT, &["C"], ""),
            ("List the selection's actions", &["Shift", "F10"], ""),
        ],
    ),
    (
        "Find and select",
        &[
            ("Run a command or go to a node", &[CTRL, "K"], ""),
            ("Search and replace", &[CTRL, "F"], ""),
            ("Next problem", &["F8"], ""),
            ("Previous problem", &["Shift", "F8"], ""),
            ("Show a node's paths", &["P"], ""),
            ("Select every node", &[CTRL, "A"], ""),
            ("Add to the selection", &["Shift"], "click"),
            ("Select an area", &["Shift"], "drag"),
            ("Cancel or deselect", &["Esc"], ""),
        ],
    ),
    (
        "View",
        &[
            ("Pan", &["Space"], "drag"),
            ("Pan with no key", &[], "two fingers, or middle button"),
            ("Zoom at the pointer", &[CTRL], "scroll, or pinch"),
            ("Zoom in", &["+"], ""),
            ("Zoom out", &["−"], ""),
            ("Zoom to 100%", &["0"], ""),
            ("Fit the flow", &["Shift", "1"], ""),
        ],
    ),
];

const COMMENT: &str = "Add a comment";

#[component]
pub fn ShortcutsDialog(on_close: Callback<()>) -> impl IntoView {
    let row = move |&(action, keys, gesture): &Shortcut| {
        let is_offered = action != COMMENT || !crate::local::is_on();
        is_offered.then(
            || view! { <div><dt>{action}</dt><dd>{caps(keys)} {(!gesture.is_empty()).then_some(gesture)}</dd></div> },
        )
    };
    let section = move |(title, shortcuts): (&'static str, &'static [Shortcut])| {
        view! { <section class:edits=matches!(title, "Edit" | "Build")><h3>{title}</h3><dl>{shortcuts.iter().map(row).collect_view()}</dl></section> }
    };
    view! {
        <Dialog title="Shortcuts" wide=true on_close=on_close>
            <div class="shortcuts" tabindex="0" role="group" aria-label="Shortcuts">{SECTIONS.into_iter().map(section).collect_view()}</div>
        </Dialog>
    }
}

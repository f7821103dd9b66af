//! Trying the flow: a conversation that runs in the worker, drawn as a chat beside the canvas.

mod asking;
mod decision;
mod dock;
pub mod engine;
mod inputs;
mod lighting;
mod line;
mod mocks;
mod panel;
mod setup;
mod state;
mod variables;
mod widgets;

pub use panel::panel;
pub use state::{Preview, Sheet};

use crate::session::Session;
use crate::ui::{button, icon_button, menu_item};
use crate::workspace::Pane;
use flow_core::Key;
use flow_core::preview::Act;
use flow_core::run::Mode;
use flow_core::team::VersionNumber;
use leptos::prelude::*;
use std::cell::Cell;

pub const SIDE: &str = "preview";
pub const ICON: &str = "circle-play";
pub const FROM_HERE: &str = "Preview from here";

pub const PANE: Pane =
    Pane { id: SIDE, label: "Preview", icon: ICON, build: || crate::later::pane(|parts| parts.preview()) };

thread_local! {
    /// Not a context, since a toast's button has none.
    static CURRENT: Cell<Option<Preview>> = const { Cell::new(None) };
}

/// Gives a page a preview, which does nothing until it is opened. It runs `version` in place of what the session
/// holds, if one is given. `show_panel` is called when `PANE` should come into sight.
pub fn mount(session: Session, version: Option<VersionNumber>, show_panel: impl Fn() + 'static) {
    CURRENT.set(Some(Preview::new(session, version, Box::new(show_panel))));
}

/// Acts on the page's preview, if it has one.
pub fn with(action: impl FnOnce(Preview)) {
    if let Some(preview) = CURRENT.get() {
        action(preview);
    }
}

/// Whether a conversation has gone beyond its start.
pub fn is_under_way() -> bool {
    CURRENT.get().is_some_and(|preview| preview.scene.read().can_go_back)
}

/// Opens the preview on the run of the file's test with that name, as far as the step where it parted from what
/// the test expects (or to its end). It works in the editor, on a version's page and on a review's page, from any
/// event handler, and needs no context.
pub fn open_test(name: String) {
    open_test_on(name, None);
}

/// As [`open_test`], perhaps on another engine than the one that the flow remembers.
pub fn open_test_on(name: String, mode: Option<&'static Mode>) {
    with(|preview| {
        preview.own_mode.set(mode);
        preview.show_with(Act::OpenTest(name));
    });
}

/// Puts the preview back on the engine that the flow remembers.
pub fn follow_flow() {
    with(|preview| preview.own_mode.set(None));
}

pub fn start_at(node: Key) {
    with(|preview| preview.start_at(node));
}

pub fn top_bar_button() -> AnyView {
    button("button open-preview", Some("play"), "Preview", || with(Preview::open))
}

/// For a node's menu.
pub fn menu_entry(node: Key) -> Option<AnyView> {
    CURRENT.get().map(|_| menu_item(ICON, FROM_HERE, move || start_at(node)))
}

/// For a node's inspector.
pub fn from_here_button(node: Key) -> AnyView {
    icon_button(ICON, FROM_HERE, move || start_at(node))
}

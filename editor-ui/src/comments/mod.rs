//! Threads of comments: their panel, their pins on the canvas and their buttons in the inspector.

mod comment;
mod composer;
mod field_button;
mod list;
mod mentions;
mod pins;
mod requests;
mod state;
mod thread;
mod unsent;

pub use field_button::{field_button, is_sought, sought_trail};
pub use list::panel;
pub use pins::pins;
pub use state::Comments;

use crate::session::Session;
use crate::ui::menu_item;
use crate::workspace::Pane;
use leptos::prelude::*;
use std::rc::Rc;

pub const TAB: &str = "comments";
const ICON: &str = "message-circle";
pub const ADD_ICON: &str = "message-circle-plus";

/// The panel as a tab, for `workspace::tabbed`.
pub const PANE: Pane =
    Pane { id: TAB, label: "Comments", icon: ICON, build: || crate::later::pane(|parts| parts.comments()) };

/// Gives a page comments. Call it once, after providing the `Session` and the `Team` and before building the canvas,
/// which then draws the pins. `show_panel` is called when `panel` should come into sight. Needs no `Frame`.
pub fn mount(session: Session, show_panel: impl Fn() + 'static) {
    provide_context(Comments::new(session, Rc::new(show_panel)));
}

/// The number of open threads, to stand in the panel's tab.
pub fn open_count() -> AnyView {
    let Some(comments) = Comments::current() else { return ().into_any() };
    let count = move || {
        let threads = comments.threads.read();
        let open = threads.iter().filter(|thread| thread.is_open()).count();
        let has_unread = threads.iter().any(|thread| thread.has_unread());
        (open > 0).then(|| view! { <b class="open-threads" class:unread=has_unread>{open}</b> })
    };
    count.into_any()
}

/// For a menu of the canvas, if this person can comment on what is selected.
pub fn menu_entry() -> Option<AnyView> {
    let comments = Comments::current().filter(|comments| comments.may_write())?;
    Some(menu_item(ADD_ICON, "Comment", move || comments.begin()))
}

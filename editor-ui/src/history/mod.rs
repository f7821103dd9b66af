//! A flow's versions: the panel that lists them, the banner over one that is being viewed, and who last changed a node.

mod banner;
mod blame;
mod dialogs;
mod entry;
mod lines;
mod panel;

pub use banner::banner;
pub use blame::last_changed;
pub use dialogs::name_dialog;
pub use panel::panel;

use crate::go_to;
use crate::inspector::focus_soon;
use crate::session::{Holding, Selection, Session};
use crate::ui::icon;
use crate::workspace::{Frame, INSPECTOR, Side};
use flow_core::team::{Role, VersionNumber};
use leptos::prelude::*;

pub const SIDE: &str = "history";

/// On the page of a version, the list stays open so that one can go from each to the next.
pub fn first_side(session: Session) -> &'static str {
    let is_browsing = viewed(session).is_some() && session.selection.get_untracked() == Selection::Nothing;
    if is_browsing { SIDE } else { INSPECTOR }
}

/// For the top bar.
pub fn toggle(frame: Frame) -> AnyView {
    let is_open = move || frame.side.get() == SIDE && frame.panels.is_open(Side::Right);
    view! {
        <button
            type="button"
            class="icon-button"
            title="History"
            aria-label="History"
            aria-expanded=move || is_open().to_string()
            on:click=move |_| frame.show_side(if is_open() { INSPECTOR } else { SIDE })
        >
            {icon("history")}
        </button>
    }
    .into_any()
}

/// Opens the panel with the focus in it.
pub fn enter(frame: Frame) {
    frame.show_side(SIDE);
    focus_soon(".history h2".into());
}

pub fn compare_with_published(frame: Frame) {
    let session = frame.session;
    leptos::task::spawn_local(async move {
        // Whatever cannot be saved waits in the browser, so the comparison is shown either way.
        _ = session.saved().await;
        let published = session.summary.read_untracked().published;
        go_to(&comparison(session, published, viewed(session)));
    });
}

/// Whether they may name and restore versions, which they may even while looking at one.
fn may_change(session: Session) -> bool {
    session.you.read().role >= Role::Editor
}

fn viewed(session: Session) -> Option<VersionNumber> {
    match session.holding {
        Holding::Version(number) => Some(number),
        Holding::Draft | Holding::Comparison => None,
    }
}

/// The address of the page of a version, or else of the draft.
fn page(session: Session, version: Option<VersionNumber>) -> String {
    let draft = format!("/flows/{}", session.summary.read_untracked().id);
    version.map_or(draft.clone(), |number| format!("{draft}/versions/{number}"))
}

/// The address of the comparison of a version with another or the draft, the older of them first.
fn comparison(session: Session, one: VersionNumber, other: Option<VersionNumber>) -> String {
    let (from, to) = other.map_or((one, "draft".into()), |other| (one.min(other), one.max(other).to_string()));
    format!("{}/compare?from={from}&to={to}", page(session, None))
}

//! The checker's findings: their panel, going to each, and silencing them.

mod details;
mod groups;
mod list;
mod panel;
mod silenced;
mod tally;
mod tour;

pub use list::row;
pub use panel::panel;
pub use tally::{Badge, Tally, badges, noun, severity_icon};
pub use tour::{Step, choose, show_of_node, step};

use crate::session::set_if_changed;
use crate::workspace::Frame;
use groups::{Filter, Group, GroupId};
use leptos::prelude::*;
use rustc_hash::FxHashMap;

/// How the panel was left. It lasts while the panel is closed.
#[derive(Clone, Copy, Default)]
pub struct Problems {
    filter: RwSignal<Filter>,
    /// Whether each group that has been folded or unfolded is open.
    unfolded: RwSignal<FxHashMap<GroupId, bool>>,
    shows_silenced: RwSignal<bool>,
    /// The place in the list of the finding that was last chosen, from which to go on once that is mended.
    last_place: StoredValue<usize>,
    /// Whether the Source view is open only because the inspector could not show a finding.
    has_borrowed_source: StoredValue<bool>,
}

/// The findings that pass the filter, in the order of the list.
fn groups(frame: Frame) -> Vec<Group> {
    let findings = frame.session.findings.read();
    groups::of(findings.as_deref().unwrap_or_default(), &frame.problems.filter.read(), &frame.session.rules.read())
}

/// Listens for F8, and is the panel while that is open.
pub fn mount(frame: Frame) -> impl IntoView {
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        let is_in_dialog = || document().query_selector("dialog[open]").is_ok_and(|open| open.is_some());
        if event.key() == "F8" && !event.default_prevented() && !is_in_dialog() {
            event.prevent_default();
            step(frame, if event.shift_key() { Step::Previous } else { Step::Next });
        }
    });
    on_cleanup(move || keys.remove());
    let is_open = Memo::new(move |_| frame.shows_problems.get());
    move || {
        if !is_open.get() {
            set_if_changed(frame.session.chosen, None);
            frame.problems.filter.write().node = None;
            tour::light_path(frame.session);
        }
        is_open.get().then(|| untrack(|| crate::later::extra(move |parts| parts.problems(frame))))
    }
}

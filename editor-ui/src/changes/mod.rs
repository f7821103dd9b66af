//! What differs between two states of a flow: on a canvas that is only looked at, and as a list beside it.

mod entry;
mod index;
mod list;
mod pickers;
mod problems;
mod screen;
mod state;

pub use entry::{detail, sign};
pub use screen::{failure, in_passing};
pub use state::Changes;

use crate::api;
use crate::session::OpenError;
use flow_core::team::VersionNumber;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Between {
    pub from: VersionNumber,
    /// None is the draft.
    pub to: Option<VersionNumber>,
}

/// Built once the comparison is there, with `Session`, `Team` and `Changes` in context.
pub type Slot = Box<dyn FnOnce(Changes) -> AnyView>;

pub struct Slots {
    /// The rest of the top bar, after the link to the flow. A `.spacer` in it pushes what follows to the right.
    pub header: Slot,
    /// A column on the right, with the label of its tab. The page mounts comments itself, as a second tab there.
    pub side: Option<(&'static str, Slot)>,
}

/// The whole screen. A canvas lasts as long as its page, so other sides are another address.
pub fn page(flow_id: &str, between: Between, slots: Slots) -> AnyView {
    load(flow_id, &between.query(), slots)
}

/// `/flows/{id}/compare`, which compares the published version with the draft unless it is asked for others.
pub fn compare_page(flow_id: &str) -> AnyView {
    let query = window().location().search().unwrap_or_default();
    load(flow_id, &query, Slots { header: Box::new(pickers::pickers), side: None })
}

impl Between {
    fn query(self) -> String {
        format!("?from={}&to={}", self.from, self.to.map_or("draft".into(), |to| to.to_string()))
    }
}

fn load(flow_id: &str, query: &str, slots: Slots) -> AnyView {
    let (opened, slots) = (RwSignal::new(None), StoredValue::new_local(Some(slots)));
    let path = format!("/api/flows/{flow_id}/compare{query}");
    spawn_local(async move { opened.set(Some(api::get(&path).await.map_err(OpenError::Api).and_then(Changes::of))) });
    let shown = move || match opened.get() {
        None => view! { <p class="opening" role="status">"Comparing…"</p> }.into_any(),
        Some(Ok(changes)) => {
            let slots = slots.write_value().take();
            untrack(|| slots.map(|slots| screen::screen(changes, slots))).into_any()
        }
        Some(Err(error)) => screen::failure(error),
    };
    shown.into_any()
}

//! The line of the inspector that says who last changed a node.

use super::viewed;
use crate::api;
use crate::session::{Holding, SaveState, Session};
use crate::team::Team;
use crate::ui::{calendar, words};
use flow_core::Key;
use flow_core::team::Blame;
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::time::Duration;

/// Long enough for the first paint to be over, and for a burst of typing to end.
const FIRST_WAIT_MS: u32 = 300;
const LATER_WAIT_MS: u32 = 1000;

thread_local! {
    /// What the server last said, and of which `Session::version`. It outlasts the inspector of any one node.
    static KNOWN: ArcRwSignal<Option<(u64, Blame)>> = ArcRwSignal::new(None);
}

pub fn last_changed(session: Session, node: Key) -> AnyView {
    let Some(team) = use_context::<Team>().filter(|_| session.holding != Holding::Comparison && !crate::local::is_on())
    else {
        return ().into_any();
    };
    // Each run drops the wait of the one before.
    Effect::new(move |earlier: Option<Timeout>| {
        let (version, is_saved) = (session.version(), *session.save_state.read() == SaveState::Saved);
        Timeout::new(if earlier.is_some() { LATER_WAIT_MS } else { FIRST_WAIT_MS }, move || {
            if is_saved {
                spawn_local(fetch(session, version));
            }
        })
    });
    let minutes = Trigger::new();
    let clock = set_interval_with_handle(move || minutes.notify(), Duration::from_mins(1));
    on_cleanup(move || clock.into_iter().for_each(|clock| clock.clear()));
    // A node that is not listed may be newer than the answer, so then the answer must be a current one.
    let opened_at = untrack(|| session.version());
    let known = KNOWN.with(Clone::clone);
    let last = Memo::new(move |_| {
        let known = known.read();
        let (version, blame) = known.as_ref()?;
        let changed = blame.of(node).map(|touch| ("Last changed by ", touch.clone()));
        changed.or_else(|| (*version >= opened_at).then(|| ("Added with the flow by ", blame.created.clone())))
    });
    let line = move || {
        minutes.track();
        let (lead, touch) = last.get()?;
        let exactly = calendar::day_and_time(touch.at);
        let ago = format!(", {}", words::since(touch.at));
        Some(
            view! { {team.avatar(&touch.by)}<span class="truncate" title=exactly>{lead}{team.named(&touch.by)}{ago}</span> },
        )
    };
    view! { <p class="last-changed">{line}</p> }.into_any()
}

async fn fetch(session: Session, version: u64) {
    let is_known = || KNOWN.with(|known| known.read_untracked().as_ref().is_some_and(|(of, _)| *of >= version));
    if is_known() {
        return;
    }
    let query = viewed(session).map(|number| format!("?version={number}")).unwrap_or_default();
    let answer = api::get(&session.api_path(&format!("/blame{query}"))).await;
    if let (Ok(blame), false) = (answer, is_known()) {
        KNOWN.with(|known| known.set(Some((version, blame))));
    }
}

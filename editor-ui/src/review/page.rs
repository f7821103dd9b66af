//! `/flows/{id}/reviews/{number}`: the comparison screen, with a review's header and panel.

use super::prompts::Seen;
use super::{header, panel};
use crate::api::{self, Method};
use crate::changes::{self, Between, Changes, Slot, Slots};
use crate::session::{OpenError, Session, set_if_changed};
use flow_core::sync::Topic;
use flow_core::team::{ReviewStatus, Role, Verdict, VersionNumber};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;

/// The dialog that is open.
#[derive(Clone, Copy, PartialEq)]
pub enum Prompt {
    Judge(Verdict),
    Update,
    Withdraw,
    Reviews,
}

/// What the header and the panel share.
#[derive(Clone, Copy)]
pub struct Sitting {
    /// What the canvas and the list were loaded for.
    pub seen: Seen,
    /// The earlier version that they compare with, in place of the published one.
    pub since: Option<VersionNumber>,
    pub status: RwSignal<ReviewStatus>,
    pub prompt: RwSignal<Option<Prompt>>,
}

impl Sitting {
    /// Whether the review is now of other changes than those on the screen.
    pub fn is_overtaken(self) -> bool {
        self.status.with(|status| (status.review.version, status.against) != (self.seen.version, self.seen.against))
    }

    pub fn ask(self, prompt: Prompt) -> impl Fn() + Copy {
        move || self.prompt.set(Some(prompt))
    }

    /// Loads the page afresh, with all changes or only those since a version.
    pub fn show_since(self, since: Option<VersionNumber>) {
        let path = window().location().pathname().unwrap_or_default();
        let query = since.map(|version| format!("?since={version}")).unwrap_or_default();
        _ = window().location().replace(&(path + &query));
    }

    fn follow(self, session: Session) {
        let Seen { number, version, .. } = self.seen;
        let fetched = session.follow::<ReviewStatus>(Topic::Reviews, move || format!("/reviews/{number}"));
        Effect::new(move || fetched.get().into_iter().flatten().for_each(|status| set_if_changed(self.status, status)));
        // Edits to the draft, and changes to the team, are no news of the review.
        let listener = window_event_listener(ev::focus, move |_| session.refresh(Topic::Reviews));
        on_cleanup(move || listener.remove());
        if session.you.read_untracked().role >= Role::Reviewer {
            let path = session.api_path(&format!("/reviews/{number}/looks"));
            spawn_local(async move { _ = api::send::<()>(Method::POST, &path, &json!({ "version": version })).await });
        }
    }
}

pub fn review_page(flow_id: &str, number: &str) -> AnyView {
    let opened = RwSignal::new(None);
    let path = format!("/api/flows/{flow_id}/reviews/{number}");
    spawn_local(async move { opened.set(Some(api::get(&path).await)) });
    let shown = move || match opened.get() {
        None => view! { <p class="opening" role="status">"Opening the review…"</p> }.into_any(),
        Some(Ok(status)) => untrack(|| screen(status)),
        Some(Err(error)) => changes::failure(OpenError::Api(error)),
    };
    shown.into_any()
}

fn screen(status: ReviewStatus) -> AnyView {
    let seen = Seen { number: status.review.number, version: status.review.version, against: status.against };
    let since = crate::query("since").and_then(|version| version.parse().ok());
    // Only what you have looked at may be left out, whatever a link says.
    let since = since.filter(|version| Some(*version) == status.last_looked);
    let flow_id = status.flow.id.clone();
    document().set_title(&format!("Review {} · {} · Turnwise", seen.number, status.flow.name));
    let sitting = Sitting { seen, since, status: RwSignal::new(status), prompt: RwSignal::new(None) };
    let header = move |changes: Changes| {
        sitting.follow(changes.session);
        header::header(sitting, changes.session)
    };
    let side: Slot = Box::new(move |changes| panel::panel(sitting, changes.session));
    let slots = Slots { header: Box::new(header), side: Some(("Review", side)) };
    changes::page(&flow_id, Between { from: since.unwrap_or(seen.against), to: Some(seen.version) }, slots)
}

//! Which state of the flow is exported: what is open, or the published version.

use super::{failure, waiting};
use crate::session::{Holding, OpenError, SaveState, Session};
use crate::ui::segment;
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::VersionNumber;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use std::cell::Cell;

thread_local! {
    /// The published version that was last asked for. It has a worker, so it is opened once.
    static OPENED: Cell<Option<Session>> = const { Cell::new(None) };
}

/// The part of `Publishing` that is needed here.
#[derive(Deserialize)]
struct Standing {
    flow: FlowSummary,
    draft_differs: bool,
}

/// The choice, above what `body` makes of the chosen state.
pub fn chooser(session: Session, body: impl Fn(Session) -> AnyView + Send + Sync + 'static) -> AnyView {
    let is_saved = Memo::new(move |_| session.save_state.get() == SaveState::Saved);
    let standing = session.follow::<Standing>(Topic::Reviews, move || {
        is_saved.track();
        session.paced_version();
        "/publishing".into()
    });
    let known = Memo::new(move |_| {
        standing.read().as_ref().and_then(|it| it.as_ref().ok()).map(|it| (it.flow.published, it.draft_differs))
    });
    let published = Memo::new(move |_| known.get().map_or_else(|| session.summary.read().published, |known| known.0));
    // A comparison holds what has been removed too, so it is no file.
    let own = match session.holding {
        Holding::Draft => Some("Draft"),
        Holding::Version(_) => Some("This version"),
        Holding::Comparison => None,
    };
    let wants_published = RwSignal::new(own.is_none());
    let wanted = Memo::new(move |_| wants_published.get().then(|| published.get()));

    let statement = move || {
        let (number, differs) = (published.get(), known.get().filter(|_| is_saved.get()).map(|known| known.1));
        let (what, remark) = match (wants_published.get(), session.holding, differs) {
            (true, _, differs) => {
                let remark = if differs == Some(true) { "The draft’s changes are not in it." } else { "" };
                (format!("the published version ({number})"), remark.into())
            }
            (_, Holding::Version(this), _) if this == number => {
                (format!("version {this}"), "It is the published one.".into())
            }
            (_, Holding::Version(this), _) => {
                (format!("version {this}"), format!("The published one is version {number}."))
            }
            (_, _, Some(true)) => ("the draft".into(), format!("It differs from the published version ({number}).")),
            (_, _, Some(false)) => ("the draft".into(), format!("It is the same as the published version ({number}).")),
            (_, _, None) => ("the draft".into(), String::new()),
        };
        view! { "You are exporting "<strong>{what}</strong>". "{remark} }
    };
    let choice =
        move |label, this| segment(label, move || wants_published.get() == this, move || wants_published.set(this));
    let choices = own.map(|own| {
        view! { <div class="segments" role="group" aria-label="What to export">{choice(own, false)}{choice("Published", true)}</div> }
    });

    let opened = RwSignal::new(None::<Result<Session, String>>);
    Effect::new(move || {
        let Some(number) = wanted.get() else { return };
        opened.set(None);
        spawn_local(async move {
            let outcome = open(session, number).await;
            if wanted.try_get_untracked() == Some(Some(number)) {
                opened.set(Some(outcome));
            }
        });
    });
    let content = move || match wanted.get().map_or(Some(Ok(session)), |_| opened.get()) {
        Some(Ok(chosen)) => untrack(|| body(chosen)),
        Some(Err(why)) => view! { <div class="export pending">{failure(&why)}</div> }.into_any(),
        None => view! { <div class="export pending">{waiting()}</div> }.into_any(),
    };
    view! {
        <div class="export-edition">
            {choices}
            <p aria-live="polite">{statement}</p>
            <a class="link" href=crate::published::address_of(session)>"Fetch it from an agent"</a>
        </div>
        {content}
    }
    .into_any()
}

async fn open(beside: Session, number: VersionNumber) -> Result<Session, String> {
    let holding = Holding::Version(number);
    let version = match OPENED.get().filter(|opened| opened.holding == holding) {
        Some(opened) => opened,
        None => {
            let id = beside.summary.with_untracked(|summary| summary.id.clone());
            Session::open_version(&id, number).await.map_err(|error| match error {
                OpenError::Api(error) => error.to_string(),
                OpenError::NoSuchVersion => "The flow has been deleted for ever.".into(),
                OpenError::Unreadable(why) => why,
            })?
        }
    };
    OPENED.set(Some(version));
    let shown = beside.flow.get_untracked();
    if untrack(|| version.with_document(|document| document.view().flow(shown).is_some())) {
        version.flow.set(shown);
    }
    Ok(version)
}

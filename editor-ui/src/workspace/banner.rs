//! Says why edits are not being saved, and what to do about it.

use crate::api::{self, Method};
use crate::session::{Link, SaveState, Session};
use crate::ui::{button, icon, prose, toast_error};
use flow_core::sync::{Ending, FlowSummary};
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, PartialEq)]
enum Trouble {
    Offline,
    Unavailable(String),
    SignedOut,
    InBin,
    Removed,
    Gone,
    Refused(String),
}

#[component]
pub fn Banner() -> impl IntoView {
    let session = Session::current();
    // Without its socket, a refusal is the first that this tab hears of a flow being binned, and a save of its return.
    Effect::new(move |was_refused: Option<bool>| {
        let is_refused = matches!(*session.save_state.read(), SaveState::Refused(_));
        if was_refused.is_some_and(|was_refused| was_refused != is_refused) {
            spawn_local(async move {
                api::get(&session.api_path("")).await.into_iter().for_each(|summary| session.summary.set(summary));
            });
        }
        is_refused
    });
    let has_ended = move |ending| session.company.link.get() == Link::Ended(ending);
    let trouble = Memo::new(move |_| match session.save_state.get() {
        _ if has_ended(Ending::Removed) => Some(Trouble::Removed),
        _ if has_ended(Ending::FlowGone) => Some(Trouble::Gone),
        _ if has_ended(Ending::SignedOut) => Some(Trouble::SignedOut),
        SaveState::Offline => Some(Trouble::Offline),
        SaveState::Unavailable(why) => Some(Trouble::Unavailable(format!(
            "{why} Keep working: your edits wait in this browser and are saved as soon as they can be."
        ))),
        SaveState::SignedOut => Some(Trouble::SignedOut),
        _ if session.summary.read().deleted_at.is_some() => Some(Trouble::InBin),
        SaveState::Refused(why) => Some(Trouble::Refused(why)),
        SaveState::Saved | SaveState::Saving | SaveState::Conflict => None,
    });
    move || trouble.get().map(|trouble| banner(session, trouble))
}

fn banner(session: Session, trouble: Trouble) -> impl IntoView {
    let action = match trouble {
        Trouble::InBin => Some(button("button small edits", None, "Restore", move || restore(session))),
        Trouble::SignedOut => Some(crate::people::sign_in_again(session.you)),
        _ => None,
    };
    let (symbol, title, advice) = match &trouble {
        Trouble::Offline => (
            "cloud-off",
            "The server cannot be reached.",
            "Keep working: your edits wait in this browser and are saved when it is back.",
        ),
        Trouble::Unavailable(why) => ("cloud-off", "Your edits are not saved yet.", why.as_str()),
        Trouble::SignedOut => (
            "lock",
            "You are signed out.",
            "Your edits wait in this browser, and are saved once you have signed in again.",
        ),
        Trouble::InBin => ("trash-2", "This flow is in the bin.", "Edits are saved only once it is restored."),
        Trouble::Removed => {
            ("lock", "You have been removed from this team.", "This page is no longer kept up to date.")
        }
        Trouble::Gone => {
            ("file-x", "This flow has been deleted for ever.", "Export it now if you want to keep a copy.")
        }
        Trouble::Refused(why) => ("circle-alert", "Your edits are not being saved.", why.as_str()),
    };
    view! { <div class="banner" role="alert">{icon(symbol)}<p><strong>{title}</strong>" "{prose(advice)}</p>{action}</div> }
}

fn restore(session: Session) {
    spawn_local(async move {
        match api::call::<FlowSummary>(Method::POST, &session.api_path("/restore")).await {
            Ok(summary) => session.summary.set(summary),
            Err(error) => toast_error(format!("The flow was not restored. {error}")),
        }
    });
}

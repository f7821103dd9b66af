//! The dialogs in which a verdict is given or a request withdrawn.

use super::submit::{Submission, message_box};
use crate::api::Method;
use crate::session::Session;
use crate::ui::{Dialog, button};
use flow_core::team::{ReviewNumber, Verdict, VersionNumber};
use leptos::prelude::*;
use serde_json::json;

/// What was on the screen. The server refuses a verdict on it, or publishing it, once the review is of anything else.
#[derive(Clone, Copy, PartialEq)]
pub struct Seen {
    pub number: ReviewNumber,
    pub version: VersionNumber,
    pub against: VersionNumber,
}

pub fn verdict_dialog(
    session: Session,
    seen: Seen,
    verdict: Verdict,
    note: RwSignal<String>,
    close: Callback<()>,
) -> AnyView {
    let Seen { number, version, against } = seen;
    let (label, hint, consequence) = match verdict {
        Verdict::Approve => (
            "Approve",
            "Optional",
            format!(
                "You approve the changes that others made in version {version}. Later edits will need approval again."
            ),
        ),
        Verdict::RequestChanges => (
            "Request changes",
            "What should be different?",
            "It cannot be published until you approve or the request is updated.".into(),
        ),
    };
    let submission = Submission::new(session);
    let submit = Callback::new(move |()| {
        let body = json!({ "verdict": verdict, "version": version, "against": against, "note": note.get_untracked() });
        let done = move |_| {
            note.set(String::new());
            close.try_run(());
        };
        submission.send(Method::POST, &format!("/reviews/{number}/verdicts"), body, Box::new(done));
    });
    view! {
        <Dialog title=label on_close=close>
            <p>{consequence}</p>
            {message_box("Note", hint, note, submit)}
            {submission.alert()}
            <div class="dialog-actions">
                {button("button", None, "Cancel", move || close.run(()))}
                {button("button primary", None, label, move || submit.run(()))}
            </div>
        </Dialog>
    }
    .into_any()
}

pub fn withdraw_dialog(session: Session, number: ReviewNumber, close: Callback<()>) -> AnyView {
    let submission = Submission::new(session);
    let withdraw = move || {
        let done = move |_| _ = close.try_run(());
        submission.send(Method::POST, &format!("/reviews/{number}/withdraw"), json!({}), Box::new(done));
    };
    view! {
        <Dialog title="Withdraw the request?" on_close=close>
            <p>"The review closes and nothing is published. The draft keeps every edit, and the review stays readable."</p>
            {submission.alert()}
            <div class="dialog-actions">
                {button("button", None, "Cancel", move || close.run(()))}
                {button("button primary danger", None, "Withdraw", withdraw)}
            </div>
        </Dialog>
    }
    .into_any()
}

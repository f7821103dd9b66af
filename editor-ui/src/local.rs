//! What differs under `turnwise edit`, where each flow is a file and there is no team.

use crate::session::{Link, SaveState, Session};
use crate::ui::{Notice, copy_text, icon, prose, toast, toast_error, toast_with_action};
use flow_core::intent::Intent;
use flow_core::sync::{Ending, Objection, Unopened};
use leptos::prelude::*;

thread_local! {
    /// `file` or `folder`, as the server has marked the page.
    static EDITED: Option<String> = document().document_element().and_then(|page| page.get_attribute("data-local"));
}

pub fn is_on() -> bool {
    EDITED.with(Option::is_some)
}

pub fn is_one_file() -> bool {
    EDITED.with(|edited| edited.as_deref() == Some("file"))
}

/// Whether it changes a waiver that cannot be changed from here. If so, this says what to do instead.
pub fn objects_to(session: Session, intent: &Intent) -> bool {
    let (Intent::Grant(waiver) | Intent::Revoke(waiver)) = intent else { return false };
    let summary = session.summary.get_untracked();
    let of = |document: &_| summary.on_disk.as_ref()?.objection(document, &summary.filename, waiver);
    let Some(Objection { why, table }) = untrack(|| session.with_document(of)) else { return false };
    match table {
        Some(table) => toast_with_action(why, "Copy the lines", move || match copy_text(&table) {
            true => toast("Copied. Paste them at the end of turnwise.toml, and this page follows."),
            false => toast_error("The browser did not allow copying."),
        }),
        None => toast_error(why),
    }
    true
}

/// For the top bar. Where there is no room, the folders give way first.
pub fn path(session: Session) -> AnyView {
    let path = session.summary.read_untracked().name.clone();
    let (folders, file) = path.split_at(path.rfind(['/', '\\']).map_or(0, |slash| slash + 1));
    let (folders, file) = (folders.to_owned(), file.to_owned());
    view! {
        <span class="file-path" title=path>
            <span class="truncate">{folders}</span>
            <strong class="truncate">{file}</strong>
        </span>
    }
    .into_any()
}

pub fn signed_out() -> AnyView {
    view! {
        <Notice symbol="lock" title="This browser is not signed in">
            <p>{prose("Open the link that `turnwise edit` printed. It works once, so if it has been used, start the command again.")}</p>
        </Notice>
    }
    .into_any()
}

/// Says why edits are not reaching the disk, or the page is not following it.
pub fn banner(session: Session) -> AnyView {
    let trouble = Memo::new(move |_| {
        let has_ended = matches!(session.company.link.get(), Link::Ended(Ending::SignedOut | Ending::FlowGone));
        let unopened = session.summary.read().on_disk.as_ref().and_then(|files| files.unopened.first().cloned());
        let state = session.save_state.get();
        if has_ended || matches!(state, SaveState::Offline | SaveState::SignedOut) {
            let advice = "What was saved is in the file. To keep anything newer, use Export before you start it again.";
            return Some((
                "unplug",
                "`turnwise edit` is no longer running for this page.".to_owned(),
                advice.to_owned(),
            ));
        }
        Some(match (unopened, state) {
            (Some(Unopened { path, why }), _) => (
                "file-x",
                format!("The file `{path}` does not open."),
                format!("{why}. Nothing is written to it until it does, and your edits to it wait here."),
            ),
            _ if session.is_computed.get() => (
                "code",
                "This file computes its flow, so it is view only.".into(),
                "You are seeing what its code gives. Change the code in your editor, and this page follows.".into(),
            ),
            (_, SaveState::Refused(why) | SaveState::Unavailable(why)) => {
                ("circle-alert", "Your edits are not on disk yet.".into(), why)
            }
            _ => return None,
        })
    });
    let shown = |(symbol, title, advice): (&'static str, String, String)| {
        view! { <div class="banner" role="alert">{icon(symbol)}<p><strong>{prose(&title)}</strong>" "{prose(&advice)}</p></div> }
    };
    (move || trouble.get().map(shown)).into_any()
}

//! Sending the wording to a spreadsheet, and taking it back.

use super::review;
use crate::session::Session;
use crate::ui::{button, download, toast_error};
use crate::worker::{Answer, Job};
use flow_core::script::sheet::Review;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, HtmlInputElement, TextDecoder};

pub fn buttons(session: Session) -> AnyView {
    let chooser = NodeRef::<html::Input>::new();
    let outcome = RwSignal::new(None);
    let chosen = move |event| {
        let chooser = event_target::<HtmlInputElement>(&event);
        let Some(file) = chooser.files().and_then(|files| files.get(0)) else { return };
        // So that choosing the same file again is heard of.
        chooser.set_value("");
        spawn_local(async move { _ = outcome.try_set(Some(review_of(session, &file).await)) });
    };
    let close = Callback::new(move |()| outcome.set(None));
    view! {
        {button("button small", Some("download"), "Download CSV", move || spawn_local(export(session)))}
        {button("button small edits", Some("upload"), "Import CSV", move || _ = chooser.get().map(|chooser| chooser.click()))}
        <input node_ref=chooser type="file" hidden on:change=chosen />
        {move || outcome.get().map(|outcome| untrack(|| review::dialog(session, outcome, close)))}
    }
    .into_any()
}

async fn export(session: Session) {
    let name = session.summary.with_untracked(|summary| format!("{} wording.csv", summary.name));
    match session.ask(Job::WriteSheet).await {
        Answer::Sheet(text) => download(&name, &text),
        other => toast_error(format!("The sheet could not be written: {}", other.into_failure())),
    }
}

async fn review_of(session: Session, file: &File) -> Result<Review, String> {
    crate::api::require_within_limit(file).map_err(|refusal| refusal.to_string())?;
    match session.ask(Job::ReviewSheet(text_of(file).await.ok_or("The browser could not read that file.")?)).await {
        Answer::Reviewed(review) => Ok(review),
        other => Err(other.into_failure()),
    }
}

async fn text_of(file: &File) -> Option<String> {
    let bytes = js_sys::Uint8Array::new(&JsFuture::from(file.array_buffer()).await.ok()?).to_vec();
    let encoding = match bytes[..] {
        [0xff, 0xfe, ..] | [_, 0, ..] => "utf-16le",
        [0xfe, 0xff, ..] | [0, ..] => "utf-16be",
        [0xef, 0xbb, 0xbf, ..] => "utf-8",
        _ if str::from_utf8(&bytes).is_ok() => "utf-8",
        _ => "windows-1252",
    };
    TextDecoder::new_with_label(encoding).ok()?.decode_with_u8_array(&bytes).ok()
}

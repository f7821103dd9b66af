//! Asks which of two changes to one value stands.

use crate::session::Session;
use crate::team::Team;
use crate::ui::{Dialog, button, copy_text, icon_button, toast};
use flow_core::edit::{Cause, Conflict};
use flow_core::sync::Resolution;
use flow_core::team::PersonId;
use flow_core::{Document, Key};
use leptos::prelude::*;

pub fn dialog(session: Session, Conflict { key, cause, mine, theirs }: Conflict) -> AnyView {
    let place = untrack(|| session.with_document(|document| place(document, key)));
    let settle = move |class, label, resolution| button(class, None, label, move || session.resolve(resolution));
    let (title, explanation) = match cause {
        Cause::Changed => (
            "This was also changed somewhere else",
            " changed it at the same time, and the two cannot be combined. Choose which to keep.",
        ),
        Cause::Gone => {
            ("This was deleted somewhere else", " deleted what you were changing, so your change has nowhere to go.")
        }
        Cause::Malformed => ("Your change could not be saved", "The file, as it now stands, cannot hold it."),
    };
    let who = match session.conflict_with() {
        _ if cause == Cause::Malformed => ().into_any(),
        Some(id) if id == PersonId::disk() => "Another program, writing to the file,".into_any(),
        None if crate::local::is_on() => "Another program or tab".into_any(),
        Some(id) if id == session.you.read_untracked().id => "Another tab of yours".into_any(),
        Some(id) => Team::current().named(&id),
        None => "Another tab or person".into_any(),
    };
    let choice = match cause {
        Cause::Changed => view! {
            <div class="sides">
                <section>{side("Yours", mine)} {settle("button primary", "Keep mine", Resolution::KeepMine)}</section>
                <section>{side("Theirs", theirs)} {settle("button", "Keep theirs", Resolution::KeepTheirs)}</section>
            </div>
        }
        .into_any(),
        Cause::Gone | Cause::Malformed => view! {
            {mine.map(|mine| view! { <div class="sides"><section>{side("Yours", Some(mine))}</section></div> })}
            <div class="dialog-actions">{settle("button primary", "Discard my change", Resolution::KeepTheirs)}</div>
        }
        .into_any(),
    };
    view! {
        <Dialog title=title wide=true>
            <p>{who}{explanation}</p>
            {place.map(|place| view! { <h3 dir="auto">{place}</h3> })}
            {choice}
        </Dialog>
    }
    .into_any()
}

fn side(title: &'static str, value: Option<String>) -> impl IntoView {
    let copy = value.clone().map(|text| {
        icon_button("copy", "Copy this text", move || {
            if copy_text(&text) {
                toast("Copied to the clipboard");
            }
        })
    });
    let is_absent = value.is_none();
    view! {
        <header><h4>{title}</h4>{copy}</header>
        <p dir="auto" tabindex="0" class:muted=is_absent>{value.unwrap_or_else(|| "No text to show".into())}</p>
    }
}

/// The node and the field, as far as they still exist.
fn place(document: &Document, key: Key) -> Option<String> {
    let at = document.get(key)?;
    let node = document.view().node_around(at).map(|(_, node)| node.id.to_string());
    let names: Vec<String> = node.into_iter().chain([at.name().to_string()]).filter(|name| !name.is_empty()).collect();
    (!names.is_empty()).then(|| names.join(" / "))
}

//! Naming and restoring.

use super::{page, viewed};
use crate::api::{self, Method};
use crate::go_to;
use crate::session::Session;
use crate::ui::{Dialog, button, toast};
use flow_core::sync::Topic;
use flow_core::team::{Naming, Version};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::pin::Pin;
use web_sys::SubmitEvent;

/// It ends in what to tell the designer.
type Work = Pin<Box<dyn Future<Output = Result<String, String>>>>;

/// Names `version`, or else keeps the draft as a version with a name.
pub fn name_dialog(session: Session, version: Option<Version>, close: Callback<()>) -> AnyView {
    let number = version.as_ref().map(|version| version.number);
    let given = version.and_then(|version| version.name);
    let help = match (number, &given) {
        (None, _) => "The draft is kept as it is now, so that you can find it, compare with it and come back to it.",
        (_, None) => "A version with a name stands out in the history.",
        (_, Some(_)) => "Leave the box empty to take the name away.",
    };
    let (is_required, name) = (given.is_none(), RwSignal::new(given.unwrap_or_default()));
    let content = view! {
        <p class="muted">{help}</p>
        <input
            class="input"
            aria-label="Version name"
            placeholder="Such as “Shorter greeting”"
            dir="auto"
            maxlength="200"
            autocomplete="off"
            autofocus
            required=is_required
            prop:value=name
            on:input=move |event| name.set(event_target_value(&event))
        />
    };
    let work = move || -> Work {
        let naming = Naming { name: name.get_untracked() };
        Box::pin(async move {
            let (method, rest) = match number {
                Some(number) => (Method::PATCH, format!("/versions/{number}")),
                None => {
                    session.saved().await.map_err(|why| why.to_string())?;
                    (Method::POST, "/versions".into())
                }
            };
            let named = api::send::<Version>(method, &session.api_path(&rest), &naming).await;
            let Version { number, name, .. } = named.map_err(|error| error.to_string())?;
            Ok(match name {
                Some(name) => format!("Version {number} is named “{name}”."),
                None => format!("Version {number} no longer has a name."),
            })
        })
    };
    let title = number.map_or("Name this version".into(), |number| format!("Name version {number}"));
    dialog(session, title, content.into_any(), "Save", Box::new(work), close)
}

pub(super) fn restore_dialog(session: Session, version: Version, close: Callback<()>) -> AnyView {
    let number = version.number;
    let name = version.name.map(|name| view! { ", “"<bdi>{name}</bdi>"”" });
    let content = view! {
        <p>{format!("For everyone, the draft becomes what it was in version {number}")}{name}"."</p>
        <p class="muted">
            "Nothing is lost: the draft is kept as a version first, and comments stay. What is published does not change."
        </p>
    };
    let work = move || -> Work {
        Box::pin(async move {
            session.saved().await.map_err(|why| why.to_string())?;
            let path = session.api_path(&format!("/versions/{number}/restore"));
            let made = api::call::<Version>(Method::POST, &path).await.map_err(|error| error.to_string())?;
            if viewed(session).is_some() {
                go_to(&page(session, None));
            }
            Ok(format!("Version {number} is restored. The draft as it was before is version {}.", made.number - 1))
        })
    };
    dialog(session, format!("Restore version {number}?"), content.into_any(), "Restore", Box::new(work), close)
}

/// It stays open, with what was typed, until the work has succeeded.
fn dialog(
    session: Session,
    title: String,
    content: AnyView,
    verb: &'static str,
    work: Box<dyn Fn() -> Work + Send>,
    close: Callback<()>,
) -> AnyView {
    let (is_busy, failure) = (RwSignal::new(false), RwSignal::new(None::<String>));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if is_busy.get_untracked() {
            return;
        }
        is_busy.set(true);
        let work = work();
        spawn_local(async move {
            match work.await {
                Ok(done) => {
                    toast(done);
                    session.refresh(Topic::Versions);
                    // It may have been closed meanwhile, and another opened.
                    if !is_busy.is_disposed() {
                        close.try_run(());
                    }
                }
                Err(why) => {
                    failure.try_set(Some(why));
                    is_busy.try_set(false);
                }
            }
        });
    };
    view! {
        <Dialog title=title on_close=close>
            <form class="dialog-form" on:submit=submit>
                {content}
                <p class="history-failure" role="alert">{move || failure.get()}</p>
                <div class="dialog-actions">
                    {button("button", None, "Cancel", move || close.run(()))}
                    <button class="button primary" aria-busy=move || is_busy.get().to_string()>{verb}</button>
                </div>
            </form>
        </Dialog>
    }
    .into_any()
}

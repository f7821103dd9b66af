//! What the Account and Team pages share.

use super::go_to_sign_in;
use crate::api::{self, ApiError, Method};
use crate::ui::{Dialog, button, copy_text, icon, prose, toast, toast_error};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::de::DeserializeOwned;

pub fn section(title: &'static str, about: &'static str, action: AnyView, content: AnyView) -> AnyView {
    view! {
        <section class="settings-section" aria-label=title>
            <header><div><h2>{title}</h2><p>{about}</p></div>{action}</header>
            <div class="settings-card">{content}</div>
        </section>
    }
    .into_any()
}

pub fn report(error: &ApiError) {
    if error.is_signed_out() { go_to_sign_in() } else { toast_error(error.to_string()) }
}

/// Runs when this tab is shown again.
pub fn on_return(action: impl Fn() + 'static) {
    let listener = window_event_listener(leptos::ev::visibilitychange, move |_| {
        if !document().hidden() {
            action();
        }
    });
    on_cleanup(move || listener.remove());
}

/// What the server has at a path. None until it has answered.
pub struct Fetched<T> {
    path: &'static str,
    pub value: RwSignal<Option<T>>,
}

impl<T> Clone for Fetched<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Fetched<T> {}

impl<T: DeserializeOwned + Send + Sync + 'static> Fetched<T> {
    pub fn at(path: &'static str) -> Self {
        let fetched = Self { path, value: RwSignal::new(None) };
        fetched.reload();
        on_return(move || fetched.reload());
        fetched
    }

    pub fn reload(self) {
        spawn_local(async move {
            match api::get(self.path).await {
                Ok(value) => drop(self.value.try_set(Some(value))),
                Err(error) => report(&error),
            }
        });
    }

    /// Deletes one of a list.
    pub async fn revoke(self, id: &str) -> Result<(), ApiError> {
        let outcome = api::call(Method::DELETE, &format!("{}/{id}", self.path)).await;
        self.reload();
        outcome
    }
}

/// A link or a token that will not be shown again.
fn shown_once(label: &'static str, secret: String, advice: &'static str, close: Callback<()>) -> AnyView {
    let is_local = web_sys::Url::new(&secret).is_ok_and(|url| {
        let host = url.hostname();
        host.ends_with("localhost") || host.starts_with("127.") || host == "[::1]"
    });
    let local = "This address works only on this computer. For others to reach Turnwise, start it with `--public-url`.";
    let copied = secret.clone();
    let copy = move |_| match copy_text(&copied) {
        true => toast("Copied"),
        false => toast_error("The browser would not copy it. Select it and copy it yourself."),
    };
    let select = |event: web_sys::FocusEvent| event_target::<web_sys::HtmlInputElement>(&event).select();
    // The button that had the focus has just gone.
    let copier = NodeRef::<leptos::html::Button>::new();
    copier.on_load(|button| drop(button.focus()));
    view! {
        <p data-fleeting="">{advice}</p>
        <div class="shown-once">
            <input class="input" readonly aria-label=label value=secret on:focus=select />
            <button node_ref=copier type="button" class="button primary" on:click=copy>{icon("copy")}"Copy"</button>
        </div>
        {is_local.then(|| view! { <p class="caution">{icon("triangle-alert")}<span>{prose(local)}</span></p> })}
        <div class="dialog-actions">{button("button", None, "Done", move || close.run(()))}</div>
    }
    .into_any()
}

/// A dialog whose form makes a secret, which then takes the form's place.
pub fn secret_dialog(
    title: String,
    (label, advice): (&'static str, &'static str),
    close: Callback<()>,
    form: impl Fn(RwSignal<Option<String>>) -> AnyView + Send + Sync + 'static,
) -> AnyView {
    let secret = RwSignal::new(None::<String>);
    let content = move || match secret.get() {
        None => untrack(|| form(secret)),
        Some(secret) => shown_once(label, secret, advice, close),
    };
    view! { <Dialog title=title on_close=close>{content}</Dialog> }.into_any()
}

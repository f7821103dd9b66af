//! Making, listing and revoking a flow's tokens.

use super::{Page, copyable};
use crate::api::{self, Method};
use crate::ui::words::since;
use crate::ui::{Dialog, button, icon, prose, toast, toast_error};
use flow_core::team::{FetchToken, NewFetchToken, Role, TokenPurpose};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::json;
use web_sys::SubmitEvent;

#[derive(Clone, Copy)]
struct Tokens {
    page: Page,
    purpose: TokenPurpose,
    listed: RwSignal<Vec<FetchToken>>,
    made: RwSignal<Option<NewFetchToken>>,
    revoking: RwSignal<Option<FetchToken>>,
}

impl Tokens {
    async fn reload(self) {
        match api::get::<Vec<FetchToken>>(&self.page.api_path("/tokens")).await {
            Ok(tokens) => self.listed.set(tokens.into_iter().filter(|it| it.purpose == self.purpose).collect()),
            Err(error) => toast_error(error.to_string()),
        }
    }
}

pub fn manager(page: Page, purpose: TokenPurpose) -> AnyView {
    let about = match purpose {
        TokenPurpose::Fetch => "A fetch token reads what has been published of this flow, and nothing else.",
        TokenPurpose::Run => {
            "A run token holds conversations on this flow, at your model’s cost. Keep it on your own server."
        }
    };
    if !page.team.is_at_least(Role::Editor) {
        return view! { <p>{about}" An editor can make one for you."</p> }.into_any();
    }
    let tokens =
        Tokens { page, purpose, listed: RwSignal::default(), made: RwSignal::new(None), revoking: RwSignal::new(None) };
    spawn_local(tokens.reload());
    view! {
        <p>{about}</p>
        {form(tokens)}
        <ul class="published-rows">{move || tokens.listed.get().into_iter().map(|it| row(tokens, it)).collect_view()}</ul>
        {move || tokens.made.get().map(|made| reveal(tokens, made))}
        {move || tokens.revoking.get().map(|token| confirm(tokens, token))}
    }
    .into_any()
}

fn form(tokens: Tokens) -> AnyView {
    let (name, is_busy) = (RwSignal::new(String::new()), StoredValue::new(false));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if std::mem::replace(&mut *is_busy.write_value(), true) {
            return;
        }
        spawn_local(async move {
            let body = json!({ "name": name.get_untracked(), "purpose": tokens.purpose });
            match api::send(Method::POST, &tokens.page.api_path("/tokens"), &body).await {
                Ok(made) => {
                    name.set(String::new());
                    tokens.made.set(Some(made));
                }
                Err(error) => toast_error(error.to_string()),
            }
            is_busy.set_value(false);
            tokens.reload().await;
        });
    };
    let label = match tokens.purpose {
        TokenPurpose::Fetch => "Name of the new token",
        TokenPurpose::Run => "Name of the new run token",
    };
    view! {
        <form class="published-copy" on:submit=submit>
            <input
                class="input"
                aria-label=label
                placeholder="Name, such as Production"
                dir="auto"
                required
                maxlength="200"
                prop:value=name
                on:input=move |event| name.set(event_target_value(&event))
            />
            <button class="button">{icon("plus")}"Make a token"</button>
        </form>
    }
    .into_any()
}

fn row(tokens: Tokens, token: FetchToken) -> AnyView {
    let used = token.used_at.map_or("Never used".into(), |at| format!("Used {}", since(at)));
    let (name, maker) = (token.name.clone(), tokens.page.team.named(&token.made_by));
    let (label, made) = (format!("Revoke {name}"), format!(" {}", since(token.made_at)));
    view! {
        <li>
            <span class="kind-icon">{icon("lock")}</span>
            <div><h3><bdi class="truncate">{name}</bdi></h3><p>{used}" · made by "{maker}{made}</p></div>
            <button type="button" class="button small danger" aria-label=label on:click=move |_| tokens.revoking.set(Some(token.clone()))>
                "Revoke"
            </button>
        </li>
    }
    .into_any()
}

fn reveal(tokens: Tokens, made: NewFetchToken) -> AnyView {
    let close = move || tokens.made.set(None);
    view! {
        <Dialog title="Copy the token now" wide=true on_close=Callback::new(move |()| close())>
            <p>{prose("It is shown only this once. Give it to your agent as the environment variable `TURNWISE_TOKEN`.")}</p>
            {copyable("The token", "Copy the token", made.secret)}
            <div class="dialog-actions">{button("button primary", None, "Done", close)}</div>
        </Dialog>
    }
    .into_any()
}

fn confirm(tokens: Tokens, FetchToken { id, name, .. }: FetchToken) -> AnyView {
    let close = move || tokens.revoking.set(None);
    let revoke = move || {
        let path = tokens.page.api_path(&format!("/tokens/{id}"));
        spawn_local(async move {
            close();
            match api::call::<()>(Method::DELETE, &path).await {
                Ok(()) => toast("The token has been revoked"),
                Err(error) => toast_error(error.to_string()),
            }
            tokens.reload().await;
        });
    };
    let loss = match tokens.purpose {
        TokenPurpose::Fetch => " will no longer get this flow.",
        TokenPurpose::Run => " will no longer run this flow.",
    };
    view! {
        <Dialog title="Revoke this token?" on_close=Callback::new(move |()| close())>
            <p>"An agent that uses "<strong><bdi>{name}</bdi></strong>{loss}" This cannot be undone."</p>
            <div class="dialog-actions">
                {button("button", None, "Cancel", close)}
                {button("button primary danger", None, "Revoke", revoke)}
            </div>
        </Dialog>
    }
    .into_any()
}

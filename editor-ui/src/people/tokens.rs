//! One's API tokens.

use super::form::{Form, Holds, Text, field};
use super::parts::{Fetched, secret_dialog, section};
use crate::api::{self, Method};
use crate::ui::{Dialog, button, icon, toast, words};
use flow_core::team::{ApiToken, IssuedApiToken, NewApiToken};
use leptos::prelude::*;

const PATH: &str = "/api/account/tokens";

type Tokens = Fetched<Vec<ApiToken>>;

#[derive(Clone)]
enum Prompt {
    New,
    Revoke(ApiToken),
}

pub fn tokens() -> AnyView {
    let (tokens, prompt) = (Tokens::at(PATH), RwSignal::new(None::<Prompt>));
    let row = move |token: ApiToken| {
        let made = token.created_at.map(|at| format!("Made {}", words::since(at)));
        let revoked = token.clone();
        view! {
            <li>
                <span class="row-icon">{icon("key-round")}</span>
                <span class="two-lines"><strong class="truncate"><bdi>{token.name}</bdi></strong><small>{made}</small></span>
                {button("button ghost", None, "Revoke…", move || prompt.set(Some(Prompt::Revoke(revoked.clone()))))}
            </li>
        }
    };
    let list = move || match tokens.value.get() {
        Some(tokens) if tokens.is_empty() => view! { <p class="settings-empty">"You have no tokens."</p> }.into_any(),
        tokens => view! { <ul>{tokens.into_iter().flatten().map(row).collect_view()}</ul> }.into_any(),
    };
    let close = Callback::new(move |()| prompt.set(None));
    let dialog = move |prompt| match prompt {
        Prompt::New => new_token(tokens, close),
        Prompt::Revoke(token) => revoke(tokens, token, close),
    };
    let add = button("button", Some("plus"), "New token", move || prompt.set(Some(Prompt::New)));
    let about = "A script that sends one acts as you, with your role.";
    (section("API tokens", about, add, list.into_any()), move || prompt.get().map(dialog)).into_any()
}

fn new_token(tokens: Tokens, close: Callback<()>) -> AnyView {
    let advice = "Copy it now: it will not be shown again. Send it as a bearer token, in the Authorization header.";
    secret_dialog("New API token".into(), ("Token", advice), close, move |secret| {
        let name = Text::default();
        let fields = vec![field("Name", Holds::Label, name, "What will use it, such as “Nightly check”.")];
        Form::of(fields).focused().cancelled_by(close).sent_by("Make token", move || async move {
            let new = NewApiToken { name: name.get_untracked() };
            secret.try_set(Some(api::send::<IssuedApiToken>(Method::POST, PATH, &new).await?.secret));
            tokens.reload();
            Ok(())
        })
    })
}

fn revoke(tokens: Tokens, ApiToken { id, name, .. }: ApiToken, close: Callback<()>) -> AnyView {
    let id = StoredValue::new(id);
    let form = Form::of(Vec::new()).button_class("button primary danger").cancelled_by(close);
    let form = form.sent_by("Revoke", move || async move {
        tokens.revoke(&id.get_value()).await?;
        close.run(());
        toast("The token is revoked.");
        Ok(())
    });
    view! {
        <Dialog title="Revoke this token?" on_close=close>
            <p>"Whatever uses "<strong><bdi>{name}</bdi></strong>" will be refused from now on."</p>
            {form}
        </Dialog>
    }
    .into_any()
}

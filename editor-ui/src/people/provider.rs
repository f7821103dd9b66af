//! Single sign-on: the button, the words for a refusal, and the Account page's section.

use super::form::{Form, Holds, Text, field, refusal};
use super::parts::{Fetched, report, section};
use crate::api::{self, ApiError, Method};
use crate::ui::{button, icon, toast};
use flow_core::team::{LinkedAccount, ProviderLinking, ProviderSignIn, Rebuff, SecretLink, WaysIn};
use leptos::prelude::*;
use leptos::task::spawn_local;

const PATH: &str = "/api/sign-in/sso";
const OWN_PATH: &str = "/api/account/sso";
/// In the sign-in page's address, it leaves for the provider at once.
const AT_ONCE: &str = "sso";

/// None until the server has answered. If it cannot, a password is worth a try.
pub fn ways_in() -> ReadSignal<Option<WaysIn>> {
    let (ways, set) = signal(None);
    spawn_local(async move {
        set.try_set(Some(api::get(PATH).await.unwrap_or(WaysIn { provider: None, has_passwords: true })));
    });
    ways
}

pub fn with_ways_in(build: impl Fn(WaysIn) -> AnyView + Send + Sync + 'static) -> AnyView {
    let ways = ways_in();
    (move || ways.get().map(|ways| untrack(|| build(ways)))).into_any()
}

/// Why the server has sent them back to this page.
fn rebuff() -> Option<Rebuff> {
    Rebuff::coded(&crate::query("refused")?)
}

/// The provider would otherwise send the same account straight back.
fn asks_again() -> bool {
    rebuff().is_some_and(Rebuff::is_about_the_account)
}

fn leave(to: SecretLink) {
    crate::go_to(&to.url);
}

/// The provider's button above the password's form, as far as each is offered. `secret` is that of a link to use.
pub fn choices(ways: &WaysIn, secret: Option<String>, form: impl FnOnce() -> AnyView) -> AnyView {
    let Some(provider) = &ways.provider else { return form() };
    let (is_busy, why) = (RwSignal::new(false), RwSignal::new(rebuff().map(|rebuff| rebuff.words(provider))));
    let start = move || {
        let wanted = ProviderSignIn { next: crate::query("next"), secret: secret.clone(), asks_again: asks_again() };
        is_busy.set(true);
        spawn_local(async move {
            let outcome: Result<(), ApiError> = api::send(Method::POST, PATH, &wanted).await.map(leave);
            why.try_set(outcome.err().map(|error| error.to_string()));
            is_busy.try_set(false);
        });
    };
    if crate::query(AT_ONCE).is_some() {
        // The Back button must not set off again.
        _ = window()
            .history()
            .and_then(|past| past.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some("/sign-in")));
        start();
    }
    let way = view! {
        {move || why.get().map(refusal)}
        <button type="button" class="button provider" class:primary=!ways.has_passwords
            aria-busy=move || is_busy.get().to_string() on:click=move |_| start()>
            {face(provider)}
        </button>
    };
    beside(ways, way.into_any(), form)
}

/// The same for a page that must stay open: the provider gets a tab of its own.
pub fn choices_in_new_tab(ways: &WaysIn, form: impl FnOnce() -> AnyView) -> AnyView {
    let Some(provider) = &ways.provider else { return form() };
    let way = view! {
        <a class="button provider" href=format!("/sign-in?{AT_ONCE}") target="_blank">{face(provider)}</a>
        <small class="muted">"It opens a new tab. Come back to this one afterwards."</small>
    };
    beside(ways, way.into_any(), form)
}

fn face(provider: &str) -> AnyView {
    view! { {icon("shield-check")}<span class="truncate">{format!("Continue with {provider}")}</span> }.into_any()
}

fn beside(ways: &WaysIn, way: AnyView, form: impl FnOnce() -> AnyView) -> AnyView {
    let form = ways.has_passwords.then(|| view! { <p class="or">"or"</p>{form()} });
    view! { <div class="form ways-in">{way}{form}</div> }.into_any()
}

/// `has_password` is whether they have one that works.
pub fn account_section(provider: String, has_password: bool, is_owner: bool) -> AnyView {
    let linked = Fetched::<Option<LinkedAccount>>::at(OWN_PATH);
    let known_as = Memo::new(move |_| linked.value.get().map(|linked| linked.map(|linked| linked.known_as)));
    let refused = RwSignal::new(rebuff().map(|rebuff| rebuff.words(&provider)));
    let unlink = move || {
        spawn_local(async move {
            match api::call(Method::DELETE, OWN_PATH).await {
                Ok(()) => toast("Your account is unlinked, and other browsers are signed out."),
                Err(error) => report(&error),
            }
            refused.try_set(None);
            linked.reload();
        })
    };
    let row = move |about: String, action: AnyView| {
        view! {
            <div class="profile">
                <span class="row-icon">{icon("shield-check")}</span>
                <span class="two-lines"><strong><bdi>{provider.clone()}</bdi></strong><small class="truncate">{about}</small></span>
                {action}
            </div>
        }
        .into_any()
    };
    let content = move |known_as: Option<String>| match known_as {
        Some(known_as) if has_password || is_owner => {
            row(format!("Linked to {known_as}"), button("button", None, "Unlink", unlink))
        }
        Some(known_as) => {
            let note = view! { <small class="muted">"Your only way to sign in"</small> };
            row(format!("Linked to {known_as}"), note.into_any())
        }
        None => {
            let password = Text::default();
            let mut fields = vec![row("Not linked".into(), ().into_any())];
            fields.extend(
                has_password.then(|| field("Your password", Holds::Password, password, "To show that it is you.")),
            );
            fields.push((move || refused.get().map(refusal)).into_any());
            Form::of(fields).button_class("button").sent_by("Link account", move || async move {
                refused.set(None);
                let linking = ProviderLinking { password: Some(password.get_untracked()), asks_again: asks_again() };
                api::send(Method::POST, OWN_PATH, &linking).await.map(leave)
            })
        }
    };
    let content = move || known_as.get().map(|known_as| untrack(|| content(known_as)));
    section("Single sign-on", "Sign in with the account that you use at work.", ().into_any(), content.into_any())
}

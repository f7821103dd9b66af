//! The pages for someone who is not signed in.

use super::form::{Form, Holds, Text, field, known_sign_in_name, new_password, new_sign_in_name};
use super::parts::on_return;
use super::provider::{choices, with_ways_in};
use super::roles;
use super::sign_in::{other_ways_in, sign_in_form};
use crate::api::{self, ApiError, Method};
use crate::ui::button;
use flow_core::team::{Joining, LinkPurpose, LinkSecret, PasswordReset, Person, Role, WaysIn};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Url;

fn card(title: &'static str, lead: impl IntoView + 'static, content: AnyView, foot: AnyView) -> AnyView {
    document().set_title(&format!("{} · Turnwise", title.trim_end_matches(" to Turnwise")));
    view! {
        <main class="entrance">
            <img src="/assets/favicon.svg" alt="Turnwise" />
            <h1>{title}</h1>
            <p class="entrance-lead">{lead}</p>
            <div class="entrance-card">{content}</div>
            {foot}
        </main>
    }
    .into_any()
}

/// The address that was asked for, if it is on this server.
fn destination() -> Option<String> {
    let root = window().location().origin().ok()? + "/";
    Some(Url::new_with_base(&crate::query("next")?, &root).ok()?.href()).filter(|address| address.starts_with(&root))
}

fn enter(_: Person) {
    _ = window().location().replace(destination().as_deref().unwrap_or("/"));
}

pub fn sign_in_page() -> AnyView {
    // The owner's link is opened in another tab.
    let enter_if_signed_in = || spawn_local(async { api::get("/api/me").await.into_iter().for_each(enter) });
    enter_if_signed_in();
    on_return(enter_if_signed_in);
    with_ways_in(|ways| {
        let content = choices(&ways, None, || sign_in_form(Callback::new(enter)));
        card("Sign in to Turnwise", "Your team’s conversation flows are inside.", content, other_ways_in(&ways))
    })
}

/// What an invitation or a reset link opens. Its secret follows `#`, which a browser sends to nobody.
pub fn link_page() -> AnyView {
    let location = window().location();
    let secret = StoredValue::new(location.hash().unwrap_or_default().replace(|c: char| !c.is_alphanumeric(), ""));
    window_event_listener(leptos::ev::hashchange, move |_| drop(location.reload()));
    let purpose = RwSignal::new(None::<Result<LinkPurpose, ApiError>>);
    let load = move || {
        let link = LinkSecret { secret: secret.get_value() };
        spawn_local(async move { purpose.set(Some(api::send(Method::POST, "/api/sign-in/link", &link).await)) });
    };
    load();
    let page = move |purpose: Result<LinkPurpose, ApiError>| match purpose {
        Ok(LinkPurpose::Join { invited_by, role }) => {
            with_ways_in(move |ways| join(&ways, secret, invited_by.clone(), role))
        }
        Ok(LinkPurpose::Reset { name, sign_in_name }) => {
            with_ways_in(move |ways| reset(&ways, secret, name.clone(), sign_in_name.clone()))
        }
        Err(error) if error.is_signed_out() => card(
            "This link no longer works",
            "It has been used, has expired or was taken back. Ask whoever sent it for a new one.",
            view! { <a class="button" href="/sign-in">"Go to the sign-in page"</a> }.into_any(),
            ().into_any(),
        ),
        Err(error) => {
            let again = button("button", Some("refresh-cw"), "Try again", load);
            card("The link could not be checked", error.to_string(), again, ().into_any())
        }
    };
    (move || purpose.get().map(|purpose| untrack(|| page(purpose)))).into_any()
}

/// Admins try their own links.
fn already_signed_in() -> AnyView {
    let you = RwSignal::new(None::<Person>);
    spawn_local(async move { you.set(api::get("/api/me").await.ok()) });
    let note = |you: Person| {
        view! {
            <p class="other-ways">
                "This browser is signed in as "<strong><bdi>{you.name}</bdi></strong>". Going on ends that sign-in, and uses the link up."
            </p>
        }
    };
    (move || you.get().map(note)).into_any()
}

fn join(ways: &WaysIn, secret: StoredValue<String>, invited_by: String, role: Role) -> AnyView {
    let [name, sign_in_name, password] = [(); 3].map(|()| Text::default());
    let fields = vec![
        field("Your name", Holds::Name, name, "The team sees it beside your edits and comments."),
        new_sign_in_name(sign_in_name),
        new_password("Password", password),
    ];
    let form = Form::of(fields).focused().sent_by("Join the team", move || async move {
        let [name, sign_in_name, password] = [name, sign_in_name, password].map(|text| text.get_untracked());
        let joining = Joining { secret: secret.get_value(), name, sign_in_name, password };
        api::send(Method::POST, "/api/sign-in/join", &joining).await.map(enter)
    });
    let lead = view! { <strong><bdi>{invited_by}</bdi></strong>" has invited you to Turnwise." };
    let content = view! {
        <div class="form">
            <p class="offered-role"><span class="badge">{roles::title(role)}</span>{roles::summary(role)}</p>
            {choices(ways, Some(secret.get_value()), || form)}
        </div>
    };
    card("Join the team", lead, content.into_any(), already_signed_in())
}

fn reset(ways: &WaysIn, secret: StoredValue<String>, name: String, known: Option<String>) -> AnyView {
    let (sign_in_name, password) = (Text::new(known.clone().unwrap_or_default()), Text::default());
    let naming = if known.is_some() { known_sign_in_name(sign_in_name.into()) } else { new_sign_in_name(sign_in_name) };
    let ending = match ways.provider {
        Some(_) => {
            "What you choose becomes your only way in. This signs you out everywhere else, and revokes your API tokens."
        }
        None => "This signs you out everywhere else, and revokes your API tokens.",
    };
    let fields = vec![naming, new_password("New password", password)];
    let form = Form::of(fields).focused().sent_by("Set the password and sign in", move || async move {
        let (sign_in_name, password) = (Some(sign_in_name.get_untracked()), password.get_untracked());
        let reset = PasswordReset { secret: secret.get_value(), password, sign_in_name };
        api::send(Method::POST, "/api/sign-in/reset", &reset).await.map(enter)
    });
    let handle = known.map(|known| view! { ", who signs in as "<strong><bdi>{known}</bdi></strong> });
    let content = view! { <div class="form"><p class="muted">{ending}</p>{choices(ways, Some(secret.get_value()), || form)}</div> };
    card(
        if ways.provider.is_some() { "Get back into your account" } else { "Choose a new password" },
        view! { "For "<strong><bdi>{name}</bdi></strong>{handle}"." },
        content.into_any(),
        already_signed_in(),
    )
}

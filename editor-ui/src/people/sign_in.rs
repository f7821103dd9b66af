//! Signing in with a password, on its own page or over the editor.

use super::form::{Form, Holds, Text, field};
use super::parts::on_return;
use super::provider::{choices_in_new_tab, with_ways_in};
use crate::api::{self, Method};
use crate::ui::{Dialog, prose};
use flow_core::team::{Credentials, Person, WaysIn};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// The sign-in page brings them back here.
pub fn go_to_sign_in() {
    let location = window().location();
    let here: String = [location.pathname(), location.search(), location.hash()].into_iter().flatten().collect();
    let query = if here == "/" { String::new() } else { format!("?next={}", js_sys::encode_uri_component(&here)) };
    _ = location.replace(&format!("/sign-in{query}"));
}

pub fn sign_in_form(done: Callback<Person>) -> AnyView {
    let (name, password) = (Text::default(), Text::default());
    let fields =
        vec![field("Sign-in name", Holds::SignInName, name, ""), field("Password", Holds::Password, password, "")];
    Form::of(fields).focused().sent_by("Sign in", move || async move {
        let credentials = Credentials { sign_in_name: name.get_untracked(), password: password.get_untracked() };
        done.try_run(api::send(Method::POST, "/api/sign-in", &credentials).await?);
        Ok(())
    })
}

pub fn other_ways_in(ways: &WaysIn) -> AnyView {
    let trouble = if ways.has_passwords { "Forgotten your password?" } else { "Cannot get into your account?" };
    let owner =
        "Run `turnwise login-link` where the server runs, with its `--data` or `--database`, and open the link.";
    view! {
        <div class="other-ways">
            <p><strong>{trouble}</strong>" Ask an admin for a reset link."</p>
            <p><strong>"Is this your server?"</strong>" "{prose(owner)}</p>
        </div>
    }
    .into_any()
}

/// A button that signs in without leaving the page, so that edits that wait to be saved stay where they are.
pub fn sign_in_again(you: RwSignal<Person>) -> AnyView {
    let is_open = RwSignal::new(false);
    let close = Callback::new(move |()| is_open.set(false));
    let done = Callback::new(move |person: Person| {
        if person.id != you.read_untracked().id {
            _ = window().location().reload();
        }
        // Whatever waits to connect again need wait no longer.
        _ = web_sys::Event::new("online").and_then(|event| window().dispatch_event(&event));
        is_open.set(false);
    });
    let ways = move |ways: WaysIn| {
        if ways.provider.is_some() {
            on_return(move || {
                spawn_local(async move {
                    if let Ok(person) = api::get("/api/me").await {
                        done.try_run(person);
                    }
                })
            });
        }
        (choices_in_new_tab(&ways, || sign_in_form(done)), other_ways_in(&ways)).into_any()
    };
    let dialog = move || {
        view! {
            <Dialog title="Sign in again" on_close=close>
                <p>"Your edits stay in this tab, and are saved as soon as you are signed in."</p>
                {with_ways_in(ways)}
            </Dialog>
        }
        .into_any()
    };
    let open = crate::ui::button("button small", None, "Sign in", move || is_open.set(true));
    (open, move || is_open.get().then(dialog)).into_any()
}

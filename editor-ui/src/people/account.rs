//! The Account page: one's names, password and API tokens.

use super::form::{Form, Holds, Text, field, known_sign_in_name, new_password, new_sign_in_name};
use super::parts::{Fetched, section};
use super::{provider, roles, tokens};
use crate::api::{self, Method};
use crate::team::Team;
use crate::ui::toast;
use flow_core::team::{Account, AccountNames, PasswordChange, PersonId, WaysIn};
use leptos::prelude::*;

pub fn account_page() -> AnyView {
    document().set_title("Account · Turnwise");
    let team = Team::current();
    let account = Fetched::<Account>::at("/api/account");
    // The forms are built again only when their fields differ, so that nothing typed is lost.
    let has_password = Memo::new(move |_| account.value.read().as_ref().map(|account| account.has_password));
    let ways = provider::ways_in();
    let forms = move |(has_password, ways): (bool, WaysIn)| {
        untrack(|| {
            let (works, is_owner) = (has_password && ways.has_passwords, team.you.read().id == PersonId::owner());
            let linking = ways.provider.map(|name| provider::account_section(name, works, is_owner));
            (profile(team, account), linking, ways.has_passwords.then(|| password(account, has_password)))
        })
    };
    view! {
        <div class="settings">
            <div class="home-heading"><h1>"Account"</h1></div>
            {move || has_password.get().zip(ways.get()).map(forms)}
            {tokens::tokens()}
        </div>
    }
    .into_any()
}

fn sign_in_name_of(account: Fetched<Account>) -> Option<String> {
    account.value.read().as_ref()?.sign_in_name.clone()
}

fn profile(team: Team, account: Fetched<Account>) -> AnyView {
    let you = team.you.get_untracked();
    let (name, sign_in_name) = (Text::new(you.name), sign_in_name_of(account).map(Text::new));
    let face = view! {
        <div class="profile">
            {team.avatar(&you.id)}
            <span class="two-lines">{team.named(&you.id)}<small>{roles::title(you.role)}" · "{roles::summary(you.role)}</small></span>
        </div>
    };
    let mut fields = vec![face.into_any(), field("Your name", Holds::Name, name, "")];
    fields.extend(sign_in_name.map(new_sign_in_name));
    let form = Form::of(fields).button_class("button").sent_by("Save", move || async move {
        let sign_in_name = sign_in_name.map(|name| name.get_untracked());
        let names = AccountNames { name: Some(name.get_untracked()), sign_in_name };
        let saved: Account = api::send(Method::PATCH, "/api/account", &names).await?;
        team.you.set(saved.person.clone());
        account.value.set(Some(saved));
        toast("Your profile is saved.");
        Ok(())
    });
    section("Profile", "The team sees your name beside your edits, comments and approvals.", ().into_any(), form)
}

fn password(account: Fetched<Account>, has_password: bool) -> AnyView {
    let [sign_in_name, old, new] = [(); 3].map(|()| Text::default());
    let mut fields = vec![match sign_in_name_of(account) {
        Some(_) => known_sign_in_name(Signal::derive(move || sign_in_name_of(account).unwrap_or_default())),
        None => new_sign_in_name(sign_in_name),
    }];
    fields.extend(has_password.then(|| field("Current password", Holds::Password, old, "")));
    fields.push(new_password("New password", new));
    let (label, about) = match has_password {
        true => ("Change password", "Changing it signs you out of every other browser."),
        false => ("Set password", "You have none yet. With one, you can sign in by name and password."),
    };
    let form = Form::of(fields).button_class("button").sent_by(label, move || async move {
        let change = PasswordChange {
            old_password: Some(old.get_untracked()),
            password: new.get_untracked(),
            sign_in_name: Some(sign_in_name.get_untracked()),
        };
        api::send::<()>(Method::PUT, "/api/account/password", &change).await?;
        [old, new].iter().for_each(|text| text.set(String::new()));
        account.reload();
        toast("Your password is set, and other browsers are signed out.");
        Ok(())
    });
    section("Password", about, ().into_any(), form)
}

use super::roles;
use crate::api::{self, Method};
use crate::team::Team;
use crate::ui::{Menu, icon, menu_item, toast_error};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// One's avatar, which leads to the Account page and to signing out.
pub fn user_menu() -> AnyView {
    let team = Team::current();
    let face = move || team.avatar(&team.you.read_untracked().id);
    view! {
        <Menu label="Your account" class="icon-button user-button" face=face>
            <div class="two-lines menu-heading">
                <strong class="truncate"><bdi>{move || team.you.read().name.clone()}</bdi></strong>
                <small>{move || roles::title(team.you.read().role)}</small>
            </div>
            <hr />
            <a class="menu-item" role="menuitem" href="/account">{icon("user")}"Account"</a>
            {menu_item("log-out", "Sign out", sign_out)}
        </Menu>
    }
    .into_any()
}

fn sign_out() {
    spawn_local(async {
        match api::call::<()>(Method::POST, "/api/sign-out").await {
            Err(error) if !error.is_signed_out() => toast_error(format!("You are still signed in. {error}")),
            _ => crate::go_to("/sign-in"),
        }
    });
}

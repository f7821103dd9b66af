//! What each role means, and ways to choose one.

use crate::ui::{Menu, icon};
use flow_core::team::Role;
use leptos::prelude::*;

pub fn title(role: Role) -> &'static str {
    match role {
        Role::Viewer => "Viewer",
        Role::Reviewer => "Reviewer",
        Role::Editor => "Editor",
        Role::Admin => "Admin",
    }
}

pub fn summary(role: Role) -> &'static str {
    match role {
        Role::Viewer => "Reads and exports flows.",
        Role::Reviewer => "Reads, comments and approves changes.",
        Role::Editor => "Edits, reviews and publishes flows.",
        Role::Admin => "Does all that an editor does, and manages the team.",
    }
}

fn explained(role: Role) -> AnyView {
    view! { <span class="two-lines"><strong>{title(role)}</strong><small>{summary(role)}</small></span> }.into_any()
}

pub fn legend() -> AnyView {
    let line = |role| view! { <div><dt>{title(role)}</dt><dd>{summary(role)}</dd></div> };
    view! { <dl class="role-legend">{Role::ALL.map(line)}</dl> }.into_any()
}

pub fn options(chosen: RwSignal<Role>) -> AnyView {
    let option = move |role| {
        view! {
            <label>
                <input type="radio" name="role" prop:checked=move || chosen.get() == role on:change=move |_| chosen.set(role) />
                {explained(role)}
            </label>
        }
    };
    view! { <fieldset class="role-options"><legend>"Role"</legend>{Role::ALL.map(option)}</fieldset> }.into_any()
}

/// A menu and not a list box, in which the arrow keys would grant each role that they passed.
pub fn menu(current: Signal<Role>, choose: Callback<Role>) -> AnyView {
    let item = move |role| {
        let is_chosen = current.get_untracked() == role;
        view! {
            <button type="button" class="menu-item" role="menuitemradio" aria-checked=is_chosen.to_string() on:click=move |_| choose.run(role)>
                {explained(role)}
                {is_chosen.then(|| icon("check"))}
            </button>
        }
    };
    let face = move || (move || title(current.get()), icon("chevron-down"));
    view! { <Menu label="Change role" class="button ghost role-button" face=face>{Role::ALL.map(item)}</Menu> }
        .into_any()
}

//! Inviting someone, and the invitations that are still open.

use super::form::{Form, Holds, Text, field};
use super::parts::{Fetched, report, secret_dialog, section};
use super::roles;
use crate::api::{self, Method};
use crate::team::Team;
use crate::ui::{button, icon, toast, words};
use flow_core::team::{Account, AccountNames, Invitation, NewInvitation, PersonId, Role, SecretLink, UNNAMED_OWNER};
use leptos::prelude::*;
use leptos::task::spawn_local;

pub const PATH: &str = "/api/invitations";

pub type Invitations = Fetched<Vec<Invitation>>;

/// Nothing while there are none.
pub fn open_invitations(team: Team, invitations: Invitations) -> AnyView {
    let row = move |Invitation { id, role, note, invited_by, expires_at }| {
        let left = match ((expires_at as f64 - js_sys::Date::now()) / 3_600_000.0).ceil().max(1.0) as usize {
            hours @ ..24 => words::count(hours, "hour"),
            hours => words::count((hours + 12) / 24, "day"),
        };
        let revoke = move || {
            let id = id.clone();
            spawn_local(async move {
                match invitations.revoke(&id).await {
                    Ok(()) => toast("The invitation no longer works."),
                    Err(error) => report(&error),
                }
            });
        };
        let title = if note.is_empty() { "Whoever has the link".into() } else { note };
        view! {
            <li>
                <span class="row-icon">{icon("link")}</span>
                <span class="two-lines">
                    <strong class="truncate"><bdi>{title}</bdi></strong>
                    <small>{roles::title(role)}" · From "{team.named(&invited_by)}" · Expires in "{left}</small>
                </span>
                {button("button ghost", None, "Revoke", revoke)}
            </li>
        }
    };
    let list = move |open: Vec<Invitation>| {
        let rows = view! { <ul>{open.into_iter().map(row).collect_view()}</ul> };
        section("Invitations", "Each link lets one person join.", ().into_any(), rows.into_any())
    };
    (move || invitations.value.get().filter(|open| !open.is_empty()).map(list)).into_any()
}

pub fn invite(team: Team, invitations: Invitations, close: Callback<()>) -> AnyView {
    let advice = "Send this link to the person yourself. It works once, within a week, and will not be shown again.";
    secret_dialog("Invite someone".into(), ("Invitation link", advice), close, move |secret| {
        let is_unnamed = team.you.with(|you| you.id == PersonId::owner() && you.name == UNNAMED_OWNER);
        let (own_name, note, role) = (Text::default(), Text::default(), RwSignal::new(Role::Editor));
        let why = "The team will see it beside your work, in place of “Owner”.";
        let mut fields = Vec::from_iter(is_unnamed.then(|| field("First, your own name", Holds::Name, own_name, why)));
        fields.push(field("Who it is for", Holds::OptionalLabel, note, "Optional. Only admins see this."));
        fields.push(roles::options(role));
        Form::of(fields).focused().cancelled_by(close).sent_by("Make link", move || async move {
            let new = NewInvitation { role: role.get_untracked(), note: note.get_untracked() };
            if is_unnamed {
                let names = AccountNames { name: Some(own_name.get_untracked()), sign_in_name: None };
                team.you.set(api::send::<Account>(Method::PATCH, "/api/account", &names).await?.person);
            }
            secret.try_set(Some(api::send::<SecretLink>(Method::POST, PATH, &new).await?.url));
            invitations.reload();
            Ok(())
        })
    })
}

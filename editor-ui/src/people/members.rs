//! The Team page. Everyone sees who is in it, and admins change that.

use super::form::Form;
use super::invitations::{self, Invitations};
use super::parts::{Fetched, on_return, report, secret_dialog, section};
use super::roles;
use crate::api::{self, Method};
use crate::review::approvals_setting;
use crate::team::Team;
use crate::ui::{Dialog, Menu, button, icon, menu_item, toast};
use flow_core::team::{Account, LinkedAccount, NewRole, Person, PersonId, Role, SecretLink};
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone)]
enum Prompt {
    Invite(Invitations),
    Reset(Person),
    Remove(Person),
}

/// What only an admin may ask for.
#[derive(Clone, Copy)]
struct Records {
    accounts: Fetched<Vec<Account>>,
    linked: Fetched<Vec<LinkedAccount>>,
    invitations: Invitations,
}

#[derive(Clone, Copy)]
struct Page {
    team: Team,
    records: Option<Records>,
    prompt: RwSignal<Option<Prompt>>,
}

impl Page {
    fn reload(self) {
        self.team.reload();
        // An admin's invitations end with their role.
        self.records.inspect(|records| records.invitations.reload());
    }
}

pub fn team_page() -> AnyView {
    document().set_title("Team · Turnwise");
    let team = Team::current();
    let records = team.is_at_least(Role::Admin).then(|| Records {
        accounts: Fetched::at("/api/accounts"),
        linked: Fetched::at("/api/accounts/sso"),
        invitations: Fetched::at(invitations::PATH),
    });
    let page = Page { team, records, prompt: RwSignal::new(None) };
    on_return(move || team.reload());

    let invite = records.map(|Records { invitations, .. }| {
        button("button primary", Some("user-plus"), "Invite", move || {
            page.prompt.set(Some(Prompt::Invite(invitations)))
        })
    });
    let members = move || team.people().into_iter().filter(|person| !person.is_removed).collect::<Vec<_>>();
    let list = view! { <ul><For each=members key=|person| person.id.clone() children=move |person| member(page, person) /></ul> };
    let about = match records {
        Some(_) => "Everyone here can open every flow. Their role says what else they may do.",
        None => "Everyone here can open every flow. An admin can invite others and change roles.",
    };
    let close = Callback::new(move |()| page.prompt.set(None));
    let dialog = move |prompt| match prompt {
        Prompt::Invite(invitations) => invitations::invite(team, invitations, close),
        Prompt::Reset(person) => reset(person, close),
        Prompt::Remove(person) => remove(page, person, close),
    };
    view! {
        <div class="settings">
            <div class="home-heading"><h1>"Team"</h1>{invite}</div>
            {section("People", about, ().into_any(), list.into_any())}
            {records.map(|records| invitations::open_invitations(team, records.invitations))}
            {section("Publishing", "What the team asks of a change before agents get it.", ().into_any(), approvals_setting())}
            {section("Roles", "Each may do all that the one above it may.", ().into_any(), roles::legend())}
            {move || page.prompt.get().map(dialog)}
        </div>
    }
    .into_any()
}

fn member(page: Page, first_seen: Person) -> AnyView {
    let Page { team, records, prompt } = page;
    let id = first_seen.id.clone();
    let (is_you, is_owner) = (id == team.you.read_untracked().id, id == PersonId::owner());
    let person = Memo::new(move |_| {
        team.people().into_iter().find(|person| person.id == first_seen.id).unwrap_or_else(|| first_seen.clone())
    });
    let role = Signal::derive(move || person.read().role);
    let known_as = move || {
        let linked = records?.linked.value.read();
        Some(linked.as_ref()?.iter().find(|linked| linked.person == person.read().id)?.known_as.clone())
    };
    let sign_in_name = move || {
        let accounts = records?.accounts.value.read();
        let account = accounts.as_ref()?.iter().find(|account| account.person.id == person.read().id)?;
        Some(
            account
                .sign_in_name
                .clone()
                .or_else(known_as)
                .unwrap_or_else(|| "Signs in with a link from the server".into()),
        )
    };
    let controls = if records.is_some() && !is_you && !is_owner {
        let ask = move |about: fn(Person) -> Prompt| move || prompt.set(Some(about(person.get_untracked())));
        view! {
            {roles::menu(role, Callback::new(move |role| change_role(page, person.get_untracked(), role)))}
            <Menu label="Actions" face=|| icon("ellipsis")>
                {menu_item("key-round", "Make a reset link…", ask(Prompt::Reset))}
                <hr />
                {menu_item("user-minus", "Remove from the team…", ask(Prompt::Remove))}
            </Menu>
        }
        .into_any()
    } else {
        view! { <span class="fixed-role">{move || roles::title(role.get())}</span> }.into_any()
    };
    let badge = |text: &'static str| view! { <span class="badge">{text}</span> };
    let linked =
        |known_as: String| view! { <span class="badge" title=format!("Linked to {known_as}")>"Single sign-on"</span> };
    view! {
        <li>
            {team.avatar(&id)}
            <span class="two-lines">
                <span class="member-name">{team.named(&id)}{is_owner.then(|| badge("Owner"))}{is_you.then(|| badge("You"))}{move || known_as().map(linked)}</span>
                <small class="truncate"><bdi>{sign_in_name}</bdi></small>
            </span>
            {controls}
        </li>
    }
    .into_any()
}

fn path_of(person: &Person) -> String {
    format!("/api/people/{}", person.id.0)
}

fn change_role(page: Page, person: Person, role: Role) {
    spawn_local(async move {
        match api::send::<Person>(Method::PATCH, &path_of(&person), &NewRole { role }).await {
            Ok(person) => toast(format!("{} now has the role of {}.", person.name, role.name())),
            Err(error) => report(&error),
        }
        page.reload();
    });
}

fn reset(person: Person, close: Callback<()>) -> AnyView {
    let path = StoredValue::new(path_of(&person) + "/reset-link");
    let advice = "Send this link to them and nobody else. It works once, within a day, and will not be shown again.";
    secret_dialog(format!("Reset link for {}", person.name), ("Reset link", advice), close, move |secret| {
        let warning = view! {
            <p>
                "Whoever opens the link can choose a new way to sign in as them. The activity log shows everyone that you made it, and when it was used."
            </p>
        };
        Form::of(vec![warning.into_any()]).cancelled_by(close).sent_by("Make link", move || async move {
            secret.try_set(Some(api::call::<SecretLink>(Method::POST, &path.get_value()).await?.url));
            Ok(())
        })
    })
}

fn remove(page: Page, person: Person, close: Callback<()>) -> AnyView {
    let title = format!("Remove {} from the team?", person.name);
    let form = Form::of(Vec::new()).button_class("button primary danger").cancelled_by(close);
    let form = form.sent_by("Remove", move || {
        let (path, done) = (path_of(&person), format!("{} has been removed.", person.name));
        async move {
            api::call::<()>(Method::DELETE, &path).await?;
            close.run(());
            page.reload();
            toast(done);
            Ok(())
        }
    });
    view! {
        <Dialog title=title on_close=close>
            <p>"They are signed out at once, and their tokens and links stop working. Their name stays on their edits, comments and approvals. To come back, they need a new invitation."</p>
            {form}
        </Dialog>
    }
    .into_any()
}

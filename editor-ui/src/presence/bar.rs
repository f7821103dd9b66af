use super::people_of;
use crate::session::{Command, Link, Session, set_if_changed};
use crate::team::Team;
use crate::ui::{Menu, icon, toast};
use flow_core::team::PersonId;
use leptos::prelude::*;

/// The rest are in a menu.
const MOST_SHOWN: usize = 3;

/// The others, each as a button that goes to where they are. It also has them told where this tab is.
pub fn avatars(session: Session) -> AnyView {
    let (company, team) = (session.company, Team::current());
    let moved = move || (session.flow.track(), session.selection.track(), company.field.track());
    Effect::watch(moved, move |_, _, _| session.report_soon(), false);
    // A field that is taken off the page is not told that it has been left.
    Effect::watch(move || session.selection.track(), move |_, _, _| company.field.set(None), false);

    let people = Memo::new(move |_| people_of(company.others.read().iter()));
    Effect::new(move || {
        let mut present = people.get();
        present.push(session.you.read().id.clone());
        present.sort();
        set_if_changed(team.present, present);
    });
    let face = move |id: &PersonId| {
        let (named, sought) = (id.clone(), id.clone());
        let label = move || format!("Go to {}", team.name(&named));
        view! {
            <button type="button" class="present" aria-label=label on:click=move |_| go_to(session, team, &sought)>
                {team.avatar(id)}
            </button>
        }
        .into_any()
    };
    let row = move |id: &PersonId| {
        let sought = id.clone();
        view! {
            <button type="button" class="menu-item" role="menuitem" on:click=move |_| go_to(session, team, &sought)>
                <span aria-hidden="true">{team.avatar(id)}</span>
                {team.named(id)}
            </button>
        }
        .into_any()
    };
    let is_crowded = Memo::new(move |_| people.read().len() > MOST_SHOWN);
    let crowd = move || {
        let count = move || format!("+{}", people.read().len().saturating_sub(MOST_SHOWN));
        view! {
            <Menu label="Everyone who is here" class="present more" face=move || count>
                {move || people.read().iter().map(row).collect_view()}
            </Menu>
        }
        .into_any()
    };
    let lost = || {
        let label = "Reconnecting. Other people’s edits will appear when the connection is back.";
        view! { <span class="link-lost" role="img" aria-label=label title=label>{icon("cloud-off")}</span> }.into_any()
    };
    view! {
        <div class="company" data-live=move || (company.link.get() == Link::Open).then_some("")>
            {move || people.read().iter().take(MOST_SHOWN).map(face).collect_view()}
            {move || is_crowded.get().then(crowd)}
            {move || (company.link.get() == Link::Lost).then(lost)}
        </div>
    }
    .into_any()
}

fn go_to(session: Session, team: Team, person: &PersonId) {
    // Of their tabs, the one that has moved most lately and has something selected.
    let theirs = session.company.others.get_untracked().into_iter().filter(|tab| tab.person == *person);
    let Some(at) = theirs.map(|tab| tab.at).max_by_key(|at| !at.selected.is_empty()) else { return };
    let has_flow = untrack(|| session.with_document(|document| document.view().flow(at.flow).is_some()));
    match at.selected.first() {
        Some(key) => session.command(Command::Reveal(*key)),
        None if has_flow && at.flow != session.flow.get_untracked() => session.show_flow(at.flow),
        None => toast(format!("{} is in this flow, with nothing selected.", untrack(|| team.name(person)))),
    }
}

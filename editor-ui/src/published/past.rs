//! The list of publications, and rolling back to one.

use super::{Page, copy, may_roll_back};
use crate::api::{self, Method};
use crate::ui::words::since;
use crate::ui::{Dialog, Menu, button, calendar, icon, menu_item, toast, toast_error};
use flow_core::sync::FlowSummary;
use flow_core::team::{Publication, PublicationCause, Publishing, RollBack};
use leptos::prelude::*;
use leptos::task::spawn_local;

const FIRST_SHOWN: usize = 8;

pub fn list(page: Page, publishing: &Publishing) -> AnyView {
    let (publishing, shown) = (publishing.clone(), RwSignal::new(FIRST_SHOWN));
    let count = publishing.publications.len();
    let rows = move || {
        let row = |(place, publication): (usize, &Publication)| {
            let number = publication.version;
            view! {
                <li>
                    {page.team.avatar(&publication.by)}
                    <div>
                        <h3>
                            <a href=page.path(&format!("/versions/{number}"))>{format!("Version {number}")}</a>
                            {version_name(publication)}
                            {(place == 0).then(|| view! { <span class="badge current">"Published"</span> })}
                        </h3>
                        {story(page, publication)}
                    </div>
                    {actions(page, &publishing, number)}
                </li>
            }
        };
        publishing.publications.iter().enumerate().take(shown.get()).map(row).collect_view()
    };
    let more = move || button("button small", None, "Show earlier ones", move || shown.update(|shown| *shown += 50));
    view! { <ol class="published-rows">{rows}</ol> {move || (shown.get() < count).then(more)} }.into_any()
}

fn actions(page: Page, publishing: &Publishing, number: u32) -> AnyView {
    let (current, file) = (publishing.flow.published, format!("/versions/{number}/export"));
    let may_return = number != current && may_roll_back(page, publishing);
    let pinned = format!("{}{file}", publishing.address.trim_end_matches("/published"));
    let items = move || {
        let (pinned, ask) = (pinned.clone(), move || page.rollback.set(Some((current, number))));
        view! {
            {may_return.then(|| menu_item("rotate-ccw", "Roll back to this version…", ask))}
            <a class="menu-item" role="menuitem" href=page.api_path(&file) download="">{icon("download")}"Download this version"</a>
            {menu_item("copy", "Copy its permanent address", move || copy(&pinned))}
        }
    };
    view! { <Menu label="Actions" face=|| icon("ellipsis")>{items()}</Menu> }.into_any()
}

pub fn version_name(publication: &Publication) -> AnyView {
    publication.name.clone().map(|name| view! { <bdi class="published-name truncate">{name}</bdi> }).into_any()
}

/// How, when and by whom it came to be published.
pub fn story(page: Page, Publication { cause, by, at, .. }: &Publication) -> AnyView {
    let (verb, review) = match *cause {
        PublicationCause::Import => ("Added".into(), None),
        PublicationCause::Direct => ("Published".into(), None),
        PublicationCause::Review { review } => ("Published".into(), Some(review)),
        PublicationCause::RollBack { from } => (format!("Rolled back from version {from}"), None),
    };
    let review = review.map(|number| {
        view! { " after "<a class="link" href=page.path(&format!("/reviews/{number}"))>{format!("review {number}")}</a> }
    });
    let exactly = calendar::day_and_time(*at);
    view! { <p>{verb}" by "{page.team.named(by)}{review}", "<span title=exactly>{since(*at)}</span></p> }.into_any()
}

/// Going to a later version undoes a rollback.
pub fn invitation(from: u32, to: u32) -> String {
    format!("{} to version {to}", if to < from { "Roll back" } else { "Return" })
}

pub fn dialog(page: Page, from: u32, to: u32) -> AnyView {
    let close = move || page.rollback.set(None);
    let confirm = move |_| {
        spawn_local(async move {
            close();
            let body = RollBack { from, to: Some(to) };
            match api::send::<FlowSummary>(Method::POST, &page.api_path("/rollback"), &body).await {
                Ok(_) => toast(format!("Version {to} is published again")),
                Err(error) => toast_error(error.to_string()),
            }
            page.refresh();
        });
    };
    view! {
        <Dialog title=format!("{}?", invitation(from, to)) on_close=Callback::new(move |()| close())>
            <p>
                {format!("Agents get version {to} in place of version {from} the next time that they fetch the flow. ")}
                "It needs no review, the draft does not change, and you can undo it in the same way."
            </p>
            <p><a class="link" href=page.path(&format!("/compare?from={from}&to={to}"))>"See what would change"</a></p>
            <div class="dialog-actions">
                {button("button", None, "Cancel", close)}
                <button type="button" class="button primary" on:click=confirm>{invitation(from, to)}</button>
            </div>
        </Dialog>
    }
    .into_any()
}

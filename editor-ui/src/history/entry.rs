//! The lines of the History tab, and what can be done from each.

use super::lines::{Line, occasion, title};
use super::panel::{Panel, Prompt};
use super::{comparison, may_change, page, viewed};
use crate::inspector::focus_soon;
use crate::session::Session;
use crate::ui::{Menu, calendar, copy_text, icon, menu_item, toast, toast_error, words};
use flow_core::team::{Occasion, PersonId, Version, VersionNumber};
use leptos::prelude::*;

const MOST_FACES: usize = 3;

pub(super) fn line(panel: Panel, line: Line) -> AnyView {
    match line {
        Line::Day(day) => view! { <h3>{day}</h3> }.into_any(),
        Line::Version(version) => version_line(panel, version, false),
        Line::Unfolded(version) => version_line(panel, version, true),
        Line::Fold { oldest, count, authors } => fold(panel, oldest, count, &authors),
    }
}

pub(super) fn draft(panel: Panel) -> AnyView {
    let session = panel.session;
    let changes = move || comparison(session, panel.published.get(), None);
    view! {
        <div class="version draft">
            <span class="version-mark">{icon("pencil")}</span>
            <div class="version-text">
                {opener(panel, None, "Draft".into())}
                <small><a class="link" href=changes>"Compare with published"</a></small>
            </div>
        </div>
    }
    .into_any()
}

/// Leads to a version or the draft, or to its comparison with the version that waits for one.
fn opener(panel: Panel, number: Option<VersionNumber>, title: String) -> AnyView {
    let session = panel.session;
    let address = move || match panel.comparing.get().filter(|waiting| Some(*waiting) != number) {
        Some(waiting) => comparison(session, waiting, number),
        None => page(session, number),
    };
    let current = (viewed(session) == number).then_some("page");
    view! { <a class="version-title" dir="auto" href=address aria-current=current>{title}</a> }.into_any()
}

fn version_line(panel: Panel, version: Version, is_nested: bool) -> AnyView {
    let number = version.number;
    let symbol = match version.occasion {
        _ if version.name.is_some() => "tag",
        Occasion::Import => "upload",
        Occasion::Asked | Occasion::Pause => "clock",
        Occasion::Review => "user-check",
        Occasion::Restore(_) => "rotate-ccw",
    };
    let mut facts = format!("Version {number} · {}", calendar::time_of_day(version.made_at));
    if version.name.is_some() && !matches!(version.occasion, Occasion::Asked | Occasion::Pause) {
        facts = format!("{facts} · {}", occasion(&version));
    }
    let authors = if version.authors.is_empty() { std::slice::from_ref(&version.made_by) } else { &version.authors };
    let (faces, opener) = (faces(panel, authors), opener(panel, Some(number), title(&version)));
    let is_named = version.name.is_some();
    let published = || view! { <span class="badge published">{icon("globe")}"Published"</span> };
    let version = StoredValue::new(version);
    view! {
        <div
            class="version"
            class:named=is_named
            class:nested=is_nested
            role="group"
            aria-label=format!("Version {number}")
            data-version=number
        >
            <span class="version-mark">{icon(symbol)}</span>
            <div class="version-text">
                {opener}
                <small>{facts}</small>
                {move || (panel.published.get() == number).then(published)}
            </div>
            {faces}
            <Menu label="Actions" class="icon-button small" face=|| icon("ellipsis")>
                {actions(panel, version.get_value())}
            </Menu>
        </div>
    }
    .into_any()
}

fn actions(panel: Panel, version: Version) -> Vec<AnyView> {
    let (session, number, published) = (panel.session, version.number, panel.published.get_untracked());
    let compare = |label, other| link("git-compare", label, comparison(session, number, other));
    let rule = || view! { <hr /> }.into_any();
    let choose = move || {
        panel.comparing.set(Some(number));
        focus_soon(".history .version-title".into());
    };
    let mut items = vec![link("eye", "View", page(session, Some(number))), rule()];
    items.extend((number > 1).then(|| compare("Compare with the one before", Some(number - 1))));
    items.push(compare("Compare with the draft", None));
    items.extend((number != published).then(|| compare("Compare with published", Some(published))));
    items.extend([
        menu_item("git-compare", "Compare with another…", choose),
        rule(),
        link("download", "Export this version", file_address(session, number)),
        menu_item("link", "Copy its permanent address", move || copy_address(session, number)),
    ]);
    if untrack(|| may_change(session)) {
        let label = if version.name.is_some() { "Rename…" } else { "Give it a name…" };
        let ask = |prompt: Prompt| move || panel.prompt.set(Some(prompt.clone()));
        items.extend([
            rule(),
            menu_item("tag", label, ask(Prompt::Name(version.clone()))),
            menu_item("rotate-ccw", "Restore…", ask(Prompt::Restore(version))),
        ]);
    }
    items
}

fn link(symbol: &'static str, label: &'static str, address: String) -> AnyView {
    // A download that is not marked as one would count as leaving the page.
    let download = (symbol == "download").then_some("");
    view! { <a class="menu-item" role="menuitem" href=address download=download>{icon(symbol)}{label}</a> }.into_any()
}

fn file_address(session: Session, number: VersionNumber) -> String {
    session.api_path(&format!("/versions/{number}/export"))
}

fn copy_address(session: Session, number: VersionNumber) {
    let address = window().location().origin().unwrap_or_default() + &file_address(session, number);
    if copy_text(&address) {
        toast(format!("Copied. With an API token, that address always gives the file of version {number}."));
    } else {
        toast_error(format!("The browser would not copy it. The address is `{address}`."));
    }
}

fn fold(panel: Panel, oldest: VersionNumber, count: usize, authors: &[PersonId]) -> AnyView {
    let is_open = move || panel.unfolded.read().contains(&oldest);
    let toggle = move |_| {
        let was_open = is_open();
        let mut unfolded = panel.unfolded.write();
        if was_open { unfolded.retain(|open| *open != oldest) } else { unfolded.push(oldest) }
    };
    view! {
        <div class="version folded">
            <span class="version-mark">{icon("chevron-right")}</span>
            <div class="version-text">
                <button type="button" class="version-title" aria-expanded=move || is_open().to_string() on:click=toggle>
                    {words::count(count, "automatic version")}
                </button>
            </div>
            {faces(panel, authors)}
        </div>
    }
    .into_any()
}

fn faces(panel: Panel, people: &[PersonId]) -> AnyView {
    let (shown, others) = people.split_at(people.len().min(MOST_FACES));
    let others = others.to_vec();
    let more = (!others.is_empty()).then(|| {
        let count = format!("+{}", others.len());
        let names = move || others.iter().map(|person| panel.team.name(person)).collect::<Vec<_>>().join(", ");
        view! { <small title=names>{count}</small> }
    });
    let shown: Vec<AnyView> = shown.iter().map(|person| panel.team.avatar(person)).collect();
    view! { <span class="version-faces">{shown}{more}</span> }.into_any()
}

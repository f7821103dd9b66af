//! The list of changes, under a count of them.

use super::entry::{avatars, entry, sign};
use super::index::tone;
use super::{Changes, problems};
use crate::session::{Command, Selection, set_if_changed};
use crate::team::Team;
use crate::ui::keys::{caps, letter};
use crate::ui::words::count;
use crate::ui::{Notice, icon, icon_button};
use flow_core::compare::Verb;
use flow_core::team::PersonId;
use leptos::prelude::*;
use std::collections::BTreeSet;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent};

const PAGE: usize = 100;
const TAKES_KEYS: &str =
    "input, textarea, select, [contenteditable], dialog:not(.proposal), [role=menu], [role=listbox], .changes-side";

pub fn list(changes: Changes, team: Team) -> AnyView {
    let (page, related) = (RwSignal::new(0), Memo::new(move |_| changes.of_selection()));
    Effect::new(move || {
        let Some(chosen) = changes.chosen.get() else { return };
        set_if_changed(page, chosen / PAGE);
        request_animation_frame(move || bring_into_view(chosen));
    });
    let keys = window_event_listener(leptos::ev::keydown, move |event| {
        if let Some(is_forward) = direction(&event).filter(|_| changes.count() > 0) {
            event.prevent_default();
            changes.step(is_forward);
        }
    });
    on_cleanup(move || keys.remove());
    let is_bundle = changes.session.with_document(|document| document.view().flows().len() > 1);
    let entries = move || {
        let (comparison, mut last_flow, mut entries) = (changes.comparison.read_value(), None, Vec::new());
        for (index, change) in comparison.changes.iter().enumerate().skip(page.get() * PAGE).take(PAGE) {
            let flow = change.flow.as_ref().map(|flow| flow.key).filter(|_| is_bundle);
            if let Some(flow) = flow.filter(|flow| last_flow.replace(*flow) != Some(*flow)) {
                let name = changes.session.with_document(|it| it.view().flow(flow).map(|flow| flow.label().to_owned()));
                entries.push(view! { <li class="changes-flow">{icon("workflow")}<bdi>{name}</bdi></li> }.into_any());
            }
            entries.push(entry(changes, team, index, change, related));
        }
        entries
    };
    let body = match changes.count() {
        0 => nothing(changes),
        _ => view! { <ol class="changes-list" aria-label="Changes">{entries}</ol> }.into_any(),
    };
    view! {
        <section class="changes-panel" aria-label="What changed">
            {(changes.count() > 0).then(|| heading(changes, team))}
            <div class="changes-scroll">{problems::new(changes)}{body}{problems::fixed(changes)}{moves(changes)}</div>
            {(changes.count() > 1).then(|| footer(changes, page))}
        </section>
    }
    .into_any()
}

fn direction(event: &KeyboardEvent) -> Option<bool> {
    let target: Element = event.target()?.dyn_into().ok()?;
    let is_ours = !(event.ctrl_key() || event.meta_key() || event.alt_key() || event.default_prevented());
    (is_ours && target.closest(TAKES_KEYS).ok()?.is_none()).then_some(())?;
    match letter(event).as_str() {
        "j" | "arrowdown" => Some(true),
        "k" | "arrowup" => Some(false),
        _ => None,
    }
}

/// With its top in sight, however long it is. The focus follows while it is in the list.
fn bring_into_view(change: usize) {
    let find = |selector: &str| document().query_selector(selector).ok().flatten();
    let Some((list, entry)) = find(".changes-scroll").zip(find(&format!("#change-{change}"))) else { return };
    let (frame, own) = (list.get_bounding_client_rect(), entry.get_bounding_client_rect());
    let by = (own.bottom() - frame.bottom()).max(0.0).min(own.top() - frame.top());
    list.scroll_by_with_x_and_y(0.0, by);
    let summary = find(".change-summary:focus").and(find(&format!("#change-{change} .change-summary")));
    summary.into_iter().for_each(|summary| _ = summary.unchecked_into::<web_sys::HtmlElement>().focus());
}

/// The tallies are also the key to the canvas's colours.
fn heading(changes: Changes, team: Team) -> AnyView {
    let comparison = changes.comparison.read_value();
    let tally = |(verb, word): (Verb, &str)| {
        let number = comparison.changes.iter().filter(|change| tone(change.verb) == tone(verb)).count();
        (number > 0).then(|| view! { <span>{sign(verb)}{format!("{number} {word}")}</span> })
    };
    let tallies = [(Verb::Added, "added"), (Verb::Removed, "removed"), (Verb::Changed, "changed")].map(tally);
    let authors: BTreeSet<&PersonId> = comparison.changes.iter().flat_map(|change| &change.authors).collect();
    view! {
        <header class="changes-heading">
            <h2>{count(comparison.changes.len(), "change")}</h2>
            {avatars(team, &authors.into_iter().cloned().collect::<Vec<_>>())}
            <p class="changes-tallies">{tallies.into_iter().collect_view()}</p>
        </header>
    }
    .into_any()
}

fn nothing(changes: Changes) -> AnyView {
    let (title, explanation) = match changes.between.to {
        Some(to) if to == changes.between.from => ("This is one version twice", "Choose another on either side."),
        Some(_) => ("Nothing has changed", "An agent would behave the same with either version."),
        None => ("Nothing has changed", "An agent would behave the same with the draft as with this version."),
    };
    view! { <Notice symbol="circle-check" title=title><p>{explanation}</p></Notice> }.into_any()
}

fn moves(changes: Changes) -> Option<AnyView> {
    let (session, number) = (changes.session, changes.comparison.read_value().moved.len());
    let show = move |_| {
        let moved = changes.comparison.read_value().moved.clone();
        let home = |node| untrack(|| session.with_document(|it| it.view().node(node).map(|(flow, _)| flow.key)));
        let here = session.flow.get_untracked();
        let flow = moved.iter().filter_map(|node| home(*node)).min_by_key(|flow| *flow != here).unwrap_or(here);
        session.show_flow(flow);
        session.select(Selection::of_nodes(moved.into_iter().filter(|node| home(*node) == Some(flow)).collect()));
        session.command(Command::ShowSelection);
    };
    (number > 0).then(|| {
        view! {
            <p class="changes-moves">
                {icon("move")}
                <span>{format!("{} moved, which changes nothing for the agent", count(number, "card"))}</span>
                <button type="button" class="link" aria-label="Show the cards that moved" on:click=show>"Show"</button>
            </p>
        }
        .into_any()
    })
}

fn footer(changes: Changes, page: RwSignal<usize>) -> AnyView {
    let total = changes.count();
    let turn = move |is_forward: bool| {
        let first =
            if is_forward { (page.get_untracked() + 1) * PAGE } else { page.get_untracked().saturating_sub(1) * PAGE };
        changes.choose(first);
    };
    let pages = (total > PAGE).then(|| {
        view! {
            {icon_button("arrow-left", "Previous page", move || turn(false))}
            <span>{move || format!("Page {} of {}", page.get() + 1, total.div_ceil(PAGE))}</span>
            {icon_button("arrow-right", "Next page", move || turn(true))}
        }
    });
    let place = move || changes.chosen.get().map(|chosen| format!("{} of {total}", chosen + 1));
    view! {
        <footer class="changes-footer">
            {icon_button("chevron-up", "Previous change", move || changes.step(false))}
            {icon_button("chevron-down", "Next change", move || changes.step(true))}
            <span role="status">{place}</span>
            <span class="spacer" />
            {pages.map_or_else(|| view! { <span class="changes-keys">{caps(&["J", "K"])}"to step through"</span> }.into_any(), IntoAny::into_any)}
        </footer>
    }
    .into_any()
}

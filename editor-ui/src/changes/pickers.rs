//! Choosing the two sides.

use super::{Between, Changes};
use crate::session::Fetched;
use crate::ui::theme::ThemeMenu;
use crate::ui::{button, icon};
use flow_core::sync::Topic;
use flow_core::team::{VersionNumber, VersionPage};
use leptos::prelude::*;

pub fn pickers(changes: Changes) -> AnyView {
    let Changes { session, between, .. } = changes;
    Effect::new(move || document().set_title(&format!("Changes · {} · Turnwise", session.summary.read().name)));
    let versions: Fetched<VersionPage> = session.follow(Topic::Versions, || "/versions?limit=500".into());
    let picker = move |label: &'static str, chosen: Option<VersionNumber>, is_later: bool| {
        let go = move |event| {
            let number = event_target_value(&event).parse().ok();
            let sides = match is_later {
                true => Between { to: number, ..between },
                false => Between { from: number.unwrap_or(between.from), ..between },
            };
            _ = window().location().set_search(&sides.query());
        };
        let options = move || {
            let (fetched, published) = (versions.read(), session.summary.read().published);
            let known = fetched.iter().flatten().flat_map(|page| &page.versions);
            let mut all: Vec<_> = known.map(|version| (Some(version.number), version.name.as_deref())).collect();
            if is_later {
                all.insert(0, (None, None));
            }
            all.extend(all.iter().all(|(number, _)| *number != chosen).then_some((chosen, None)));
            let option = |(number, name): (Option<VersionNumber>, Option<&str>)| {
                let mut text = number.map_or("The draft".into(), |number| format!("Version {number}"));
                text.extend(name.map(|name| format!(" · {name}")));
                text.extend((number == Some(published)).then_some(" (published)"));
                let value = number.map_or("draft".into(), |number| number.to_string());
                view! { <option value=value prop:selected=number == chosen>{text}</option> }
            };
            all.into_iter().map(option).collect_view()
        };
        view! { <select class="input" aria-label=label on:change=go>{options}</select> }
    };
    let is_outdated = move || between.to.is_none() && session.company.has_draft_moved.get();
    let outdated = || {
        let again = button("button small", Some("refresh-cw"), "Compare again", || drop(window().location().reload()));
        view! { <span class="truncate">"The draft has changed since."</span>{again} }
    };
    view! {
        <h1 class="changes-title">"Changes"</h1>
        <div class="changes-pickers">
            {picker("Compare from", Some(between.from), false)}
            {icon("arrow-right")}
            {picker("Compare to", between.to, true)}
        </div>
        <span class="spacer" />
        <div class="changes-outdated" role="status">{move || is_outdated().then(outdated)}</div>
        <ThemeMenu />
        <a class="button" href=session.summary.with_untracked(|flow| format!("/flows/{}", flow.id))>"Open the draft"</a>
    }
    .into_any()
}

//! One line of the log.

use crate::team::Team;
use crate::ui::{calendar, icon};
use flow_core::team::{Activity, Deed, Phrase};
use leptos::prelude::*;

pub fn entry(team: Team, activity: &Activity) -> AnyView {
    let phrase = |phrase| match phrase {
        Phrase::Words(words) => words.into_any(),
        Phrase::Given(name) => view! { <bdi>{name}</bdi> }.into_any(),
        Phrase::Person(id) => team.named(&id),
        Phrase::Link { text, path } => view! { <a href=path><bdi>{text}</bdi></a> }.into_any(),
    };
    let message = activity.deed.message().map(|text| view! { <blockquote dir="auto">{text.to_owned()}</blockquote> });
    let mark =
        mark(&activity.deed).map(|(symbol, hue)| view! { <span class="kind-icon" data-hue=hue>{icon(symbol)}</span> });
    let exactly = String::from(calendar::date(activity.at).to_iso_string());
    view! {
        <li>
            {team.avatar(&activity.by)}
            <div><p>{activity.sentence().into_iter().map(phrase).collect_view()}</p>{message}</div>
            {mark}
            <time datetime=exactly>{calendar::time_of_day(activity.at)}</time>
        </li>
    }
    .into_any()
}

/// The icon and hue of what should catch the eye.
fn mark(deed: &Deed) -> Option<(&'static str, &'static str)> {
    match deed {
        Deed::Approved { .. } => Some(("check", "green")),
        Deed::RequestedChanges { .. } => Some(("pencil-line", "amber")),
        Deed::Published { .. } => Some(("globe", "blue")),
        Deed::RolledBack { .. } => Some(("rotate-ccw", "orange")),
        Deed::Deployed { is_complete, .. } => Some(("cloud-upload", if *is_complete { "blue" } else { "amber" })),
        _ => None,
    }
}

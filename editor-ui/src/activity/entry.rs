//! One line of the log.

use crate::team::Team;
use crate::ui::icon;
use flow_core::team::{Activity, Deed, Phrase, Time};
use js_sys::Date;
use leptos::prelude::*;

const WEEKDAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];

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
    let at = date(activity.at);
    view! {
        <li>
            {team.avatar(&activity.by)}
            <div><p>{activity.sentence().into_iter().map(phrase).collect_view()}</p>{message}</div>
            {mark}
            <time datetime=String::from(at.to_iso_string())>{format!("{:02}:{:02}", at.get_hours(), at.get_minutes())}</time>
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
        _ => None,
    }
}

fn date(at: Time) -> Date {
    Date::new(&(at as f64).into())
}

/// In the reader's time zone.
pub fn day(at: Time) -> String {
    let written = |date: &Date| {
        let (weekday, month) = (WEEKDAYS[date.get_day() as usize], MONTHS[date.get_month() as usize]);
        format!("{weekday} {} {month} {}", date.get_date(), date.get_full_year())
    };
    let now = Date::new_0();
    let yesterday =
        Date::new_with_year_month_day(now.get_full_year(), now.get_month() as i32, now.get_date() as i32 - 1);
    match written(&date(at)) {
        day if day == written(&now) => "Today".into(),
        day if day == written(&yesterday) => "Yesterday".into(),
        day => day,
    }
}

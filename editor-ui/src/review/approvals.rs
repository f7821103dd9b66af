//! The team's setting for how many approvals a change needs.

use crate::api::{self, Method};
use crate::team::Team;
use crate::ui::{toast, toast_error, words};
use flow_core::team::{MAX_APPROVALS, Role, can_review, is_alone};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};

const PATH: &str = "/api/settings/approvals";

#[derive(Serialize, Deserialize)]
struct Approvals {
    count: u32,
}

pub fn approvals_setting() -> AnyView {
    let team = Team::current();
    let stored = RwSignal::new(None::<u32>);
    spawn_local(async move { stored.set(api::get(PATH).await.ok().map(|Approvals { count }| count)) });
    let chosen = move |event| {
        let Ok(count) = event_target_value(&event).parse() else { return };
        spawn_local(async move {
            match api::send(Method::PUT, PATH, &Approvals { count }).await {
                Ok(Approvals { count }) => {
                    stored.set(Some(count));
                    toast(format!("Each change now needs {}.", words::count(count as usize, "approval")));
                }
                Err(error) => {
                    stored.notify();
                    toast_error(format!("The setting was not changed. {error}"));
                }
            }
        });
    };
    let shortage = move || {
        let people = team.people();
        let besides_an_author = people.iter().filter(|person| can_review(person)).count().saturating_sub(1);
        let is_short = !is_alone(&people) && besides_an_author < stored.get()? as usize;
        let text = "The team has too few reviewers, editors and admins for that, so nothing can be published.";
        is_short.then(|| view! { <p class="review-note" data-mood="waiting" role="status">{text}</p> })
    };
    let option = |count: u32| view! { <option value=count>{count}</option> };
    view! {
        <div class="approvals-setting">
            <label>
                <span>
                    <strong>"Approvals for each change"</strong>
                    <small>"They must come from people who did not make the change. A team of one publishes without a review."</small>
                </span>
                <select
                    class="input"
                    disabled=move || !team.is_at_least(Role::Admin) || stored.read().is_none()
                    prop:value=move || stored.get().unwrap_or(1)
                    on:change=chosen
                >
                    {(1..=MAX_APPROVALS).map(option).collect_view()}
                </select>
            </label>
            {shortage}
        </div>
    }
    .into_any()
}

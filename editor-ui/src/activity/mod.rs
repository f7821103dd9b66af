//! The Activity page: who did what, by day.

mod entry;

use crate::api::{self, ApiError};
use crate::team::Team;
use crate::ui::{Notice, button, calendar, prose, toast_error};
use flow_core::sync::FlowSummary;
use flow_core::team::{Activity, ActivityPage};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

#[derive(Clone, Copy)]
struct Log {
    /// Ids to filter by, or nothing.
    flow: RwSignal<String>,
    person: RwSignal<String>,
    /// None until the first page has come.
    shown: RwSignal<Option<Result<ActivityPage, ApiError>>>,
    /// Counts the requests, so that a slow answer cannot replace a newer one.
    requests: StoredValue<u32>,
}

impl Log {
    fn query(self) -> String {
        let filters = [("flow", self.flow.get_untracked()), ("person", self.person.get_untracked())];
        let filters = filters.into_iter().filter(|(_, id)| !id.is_empty());
        filters.map(|(name, id)| format!("{name}={}", js_sys::encode_uri_component(&id))).collect::<Vec<_>>().join("&")
    }

    /// The newest page, or else adds the one before `cursor`.
    fn load(self, cursor: Option<String>) {
        self.requests.update_value(|count| *count += 1);
        let request = self.requests.get_value();
        let path = format!("/api/activity?before={}&{}", cursor.as_deref().unwrap_or_default(), self.query());
        spawn_local(async move {
            let answer = api::get::<ActivityPage>(&path).await;
            if self.requests.try_get_value() != Some(request) {
                return;
            }
            match (cursor, answer) {
                (None, answer) => self.shown.set(Some(answer)),
                (Some(_), Err(error)) => toast_error(error.to_string()),
                (Some(_), Ok(older)) => self.shown.update(|shown| {
                    if let Some(Ok(page)) = shown {
                        page.entries.extend(older.entries);
                        page.next = older.next;
                    }
                }),
            }
        });
    }

    fn page<T: Default>(self, read: impl FnOnce(&ActivityPage) -> T) -> T {
        self.shown.read().as_ref().and_then(|shown| shown.as_ref().ok()).map(read).unwrap_or_default()
    }
}

pub fn page() -> AnyView {
    document().set_title("Activity · Turnwise");
    let asked = |name| RwSignal::new(crate::query(name).unwrap_or_default());
    let log =
        Log { flow: asked("flow"), person: asked("person"), shown: RwSignal::new(None), requests: StoredValue::new(0) };
    Effect::new(move || {
        log.flow.track();
        log.person.track();
        let address = format!("/activity?{}", log.query());
        let address = Some(address.trim_end_matches('?'));
        _ = window().history().and_then(|history| history.replace_state_with_url(&JsValue::NULL, "", address));
        log.shown.set(None);
        log.load(None);
    });

    let (team, flows) = (Team::current(), RwSignal::new(Vec::<FlowSummary>::new()));
    spawn_local(async move { flows.set(api::get("/api/flows").await.unwrap_or_default()) });
    let flows = Signal::derive(move || {
        let mut named: Vec<_> = flows.read().iter().map(|flow| (flow.id.clone(), flow.name.clone())).collect();
        named.sort_by_cached_key(|(_, name)| name.to_lowercase());
        named
    });
    let people = Signal::derive(move || team.people().into_iter().map(|person| (person.id.0, person.name)).collect());
    let has_older = Memo::new(move |_| log.page(|page| page.next.is_some()));
    let older = move || log.load(untrack(|| log.page(|page| page.next.clone())));
    view! {
        <div class="activity">
            <div class="home-heading">
                <h1>"Activity"</h1>
                {filter("Flow", "All flows", log.flow, flows)}
                {filter("Person", "Everyone", log.person, people)}
            </div>
            {move || content(team, log)}
            {move || has_older.get().then(|| button("button more", None, "Show older activity", older))}
        </div>
    }
    .into_any()
}

/// `choices` are ids and names.
fn filter(
    label: &'static str,
    all: &'static str,
    chosen: RwSignal<String>,
    choices: Signal<Vec<(String, String)>>,
) -> AnyView {
    let options = move || {
        let (mut choices, chosen) = (choices.get(), chosen.get());
        choices.insert(0, (String::new(), all.into()));
        if !choices.iter().any(|(id, _)| *id == chosen) {
            choices.push((chosen.clone(), format!("One {}", label.to_lowercase())));
        }
        let option = |(id, name): (String, String)| {
            let is_chosen = id == chosen;
            view! { <option value=id prop:selected=is_chosen>{name}</option> }
        };
        choices.into_iter().map(option).collect_view()
    };
    view! {
        <select class="input" aria-label=label on:change=move |event| chosen.set(event_target_value(&event))>{options}</select>
    }
    .into_any()
}

fn content(team: Team, log: Log) -> AnyView {
    match &*log.shown.read() {
        None => view! { <p class="activity-wait" role="status">"Loading the activity…"</p> }.into_any(),
        Some(Ok(page)) if page.entries.is_empty() => nothing(log),
        Some(Ok(page)) => days(team, &page.entries),
        Some(Err(error)) => {
            let why = prose(&error.to_string());
            view! {
                <Notice symbol="cloud-off" title="The activity could not be loaded">
                    <p>{why}</p>
                    {button("button", Some("refresh-cw"), "Try again", move || log.load(None))}
                </Notice>
            }
            .into_any()
        }
    }
}

fn nothing(log: Log) -> AnyView {
    let clear = move || {
        log.flow.set(String::new());
        log.person.set(String::new());
    };
    let (title, help, action) = match log.query().is_empty() {
        true => (
            "Nothing has happened yet",
            "As your team imports, edits, reviews and publishes flows, this page says who did what, and when.",
            view! { <a class="button" href="/">"Go to your flows"</a> }.into_any(),
        ),
        false => (
            "No activity matches",
            "Nothing has been done to that flow or by that person.",
            button("button", None, "Show all activity", clear),
        ),
    };
    view! { <Notice symbol="activity" title=title><p>{help}</p>{action}</Notice> }.into_any()
}

fn days(team: Team, entries: &[Activity]) -> AnyView {
    let dated: Vec<_> = entries.iter().map(|activity| (calendar::day(activity.at), activity)).collect();
    let day = |of_day: &[(String, &Activity)]| {
        view! {
            <section class="activity-day">
                <h2>{of_day[0].0.clone()}</h2>
                <ol>{of_day.iter().map(|(_, activity)| entry::entry(team, activity)).collect_view()}</ol>
            </section>
        }
    };
    dated.chunk_by(|one, next| one.0 == next.0).map(day).collect_view().into_any()
}

//! The demo's card of things to try.

use crate::ui::icon_button;
use crate::{api, demo};
use flow_core::team::TourStop;
use gloo::storage::{LocalStorage, Storage};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Holds the first link of the tour that was closed. Each demo has other links, so the next one shows its own.
const STORAGE_KEY: &str = "turnwise.closed-tour";

pub fn tour() -> AnyView {
    let stops = RwSignal::new(Vec::<TourStop>::new());
    if crate::query(demo::TOUR).is_some() {
        LocalStorage::delete(STORAGE_KEY);
    }
    spawn_local(async move {
        let fetched: Vec<TourStop> = api::get("/api/tour").await.unwrap_or_default();
        let closed: Option<String> = LocalStorage::get(STORAGE_KEY).ok();
        if fetched.first().map(|stop| &stop.link) != closed.as_ref() {
            stops.try_set(fetched);
        }
    });
    let close = move || {
        _ = LocalStorage::set(STORAGE_KEY, stops.read_untracked().first().map(|stop| &stop.link));
        stops.set(Vec::new());
    };
    let stop = |TourStop { title, text, link }| {
        view! { <li><a href=link><strong>{title}</strong><span>{text}</span></a></li> }
    };
    let card = move || {
        view! {
            <section class="demo-tour" aria-labelledby="demo-tour-title">
                <h2 id="demo-tour-title">"Turnwise in ten minutes"</h2>
                <p>
                    "This is a demo, so try anything: all that you change is deleted when it stops. "
                    "To keep your work, export it, and run "<code class="name">"turnwise"</code>" without "
                    <code class="name">"--demo"</code>"."
                </p>
                {icon_button("x", "Close the tour", close)}
                <ol>{stops.get().into_iter().map(stop).collect_view()}</ol>
            </section>
        }
    };
    (move || (!stops.read().is_empty()).then(card)).into_any()
}

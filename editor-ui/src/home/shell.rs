//! The bar above every page that shows no canvas. A new section is one more row of `SECTIONS`.

use crate::api::{self, ApiError};
use crate::local;
use crate::review::{self, INBOX};
use crate::team::Team;
use crate::ui::theme::ThemeMenu;
use crate::ui::{Notice, button, prose, signed_out_notice};
use flow_core::team::Person;
use leptos::prelude::*;
use leptos::task::spawn_local;

pub struct Section {
    /// The one part of its address's path.
    pub id: &'static str,
    pub label: &'static str,
    pub build: fn() -> AnyView,
}

pub const SECTIONS: &[Section] = &[
    Section { id: "", label: "Flows", build: super::flows_page },
    Section { id: INBOX, label: "Inbox", build: review::inbox_page },
    Section { id: "activity", label: "Activity", build: crate::activity::page },
    Section { id: "team", label: "Team", build: crate::people::team_page },
    Section { id: "model", label: "Model", build: super::model::page },
];

/// Shows `build` under the bar, with a `Team`, once it is known who is signed in.
pub fn shell(section: &'static str, build: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let you = RwSignal::new(None::<Result<Person, ApiError>>);
    let load = move || spawn_local(async move { you.set(Some(api::get("/api/me").await)) });
    load();
    let page = move || match you.get() {
        None => bar(()),
        Some(Ok(person)) => untrack(|| {
            let team = Team::provide(RwSignal::new(person));
            if !local::is_on() {
                review::Inbox::provide(team);
            }
            (bar(controls(section)), view! { <main>{build()}</main> }).into_any()
        }),
        Some(Err(error)) if error.is_signed_out() => (bar(()), view! { <main>{signed_out_notice()}</main> }).into_any(),
        Some(Err(error)) => view! {
            {bar(())}
            <main>
                <Notice symbol="cloud-off" title="Turnwise could not be loaded">
                    <p>{prose(&error.to_string())}</p>
                    {button("button", Some("refresh-cw"), "Try again", load)}
                </Notice>
            </main>
        }
        .into_any(),
    };
    view! { <div class="home">{page}</div> }.into_any()
}

pub fn bar(controls: impl IntoView + 'static) -> AnyView {
    view! {
        <header class="home-bar">
            <a class="brand" href="/"><img src="/assets/favicon.svg" alt="" />"Turnwise"</a>
            {controls}
        </header>
    }
    .into_any()
}

fn controls(current: &'static str) -> AnyView {
    let link = |Section { id, label, .. }: &'static Section| {
        view! { <a href=format!("/{id}") aria-current=(*id == current).then_some("page")>{*label}{(*id == INBOX).then(review::inbox_count)}</a> }
    };
    let is_offered = |section: &&Section| !local::is_on() || matches!(section.id, "" | "model");
    view! {
        <nav class="home-tabs" aria-label="Sections">{SECTIONS.iter().filter(is_offered).map(link).collect_view()}</nav>
        <span class="spacer" />
        {crate::demo::badge()}
        <ThemeMenu />
        {(!local::is_on()).then(crate::people::user_menu)}
    }
    .into_any()
}

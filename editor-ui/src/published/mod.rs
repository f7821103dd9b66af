//! The page on which publishing ends: what agents get of a flow, and how.

mod conversations;
mod deploy;
mod past;
mod running;
mod snippets;
mod tokens;

use crate::api::{self, ApiError};
use crate::team::Team;
use crate::ui::{Notice, button, copy_text, format_badge, icon, prose, toast, toast_error};
use flow_core::dialect;
use flow_core::team::{Publishing, Role, TokenPurpose};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;

#[derive(Clone, Copy)]
struct Page {
    team: Team,
    id: StoredValue<String>,
    fetched: RwSignal<Option<Result<Publishing, ApiError>>>,
    /// The version that the dialog offers to roll back to, after the one that was published when it opened.
    rollback: RwSignal<Option<(u32, u32)>>,
}

impl Page {
    /// The flow's page, followed by `rest`.
    fn path(self, rest: &str) -> String {
        format!("/flows/{}{rest}", &*self.id.read_value())
    }

    fn api_path(self, rest: &str) -> String {
        format!("/api{}", self.path(rest))
    }

    fn refresh(self) {
        spawn_local(async move {
            let answer = api::get(&self.api_path("/publishing")).await;
            let is_shown = matches!(*self.fetched.read_untracked(), Some(Ok(_)));
            match answer {
                // What is shown stays, since it may hold a token that is shown only once.
                Err(error) if is_shown => toast_error(error.to_string()),
                answer => self.fetched.set(Some(answer)),
            }
        });
    }
}

/// That of the page for the flow that `session` has open.
pub fn address_of(session: crate::session::Session) -> String {
    format!("/flows/{}/published", session.summary.read_untracked().id)
}

pub fn page(id: &str) -> AnyView {
    let (id, fetched) = (StoredValue::new(id.to_owned()), RwSignal::new(None));
    let page = Page { team: Team::current(), id, fetched, rollback: RwSignal::new(None) };
    page.refresh();
    let listener = window_event_listener(ev::visibilitychange, move |_| {
        if !document().hidden() {
            page.refresh();
        }
    });
    on_cleanup(move || listener.remove());

    let outcome = Memo::new(move |_| fetched.read().as_ref().map(|answer| answer.as_ref().err().cloned()));
    let content = move || match outcome.get() {
        None => view! { <p class="activity-wait" role="status">"Loading…"</p> }.into_any(),
        Some(None) => untrack(|| loaded(page)),
        Some(Some(error)) => failure(page, &error),
    };
    view! { <div class="published">{content}</div> }.into_any()
}

fn loaded(page: Page) -> AnyView {
    let publishing = Memo::new(move |_| page.fetched.get().and_then(Result::ok));
    let part = move |build: fn(Page, &Publishing) -> AnyView| move || publishing.get().map(|it| build(page, &it));
    let published = Memo::new(move |_| publishing.get().map_or(0, |it| it.flow.published));
    let snippets = Memo::new(move |_| publishing.get().map(|it| it.snippets).unwrap_or_default());
    view! {
        {part(heading)}
        {part(standing)}
        {deploy::section(page, published)}
        <div class="published-columns">
            {card("Connect your agent", (part(address), snippets::chooser(snippets)).into_any())}
            <div>
                {card("Fetch tokens", tokens::manager(page, TokenPurpose::Fetch))}
                {card("Publications", part(past::list).into_any())}
            </div>
        </div>
        {running::section(page, part(running::guide).into_any())}
        {move || page.rollback.get().map(|(from, to)| past::dialog(page, from, to))}
    }
    .into_any()
}

fn card(title: &'static str, content: AnyView) -> AnyView {
    view! { <section class="published-card" aria-label=title><h2>{title}</h2>{content}</section> }.into_any()
}

fn heading(page: Page, Publishing { flow, .. }: &Publishing) -> AnyView {
    document().set_title(&format!("Published: {} · Turnwise", flow.name));
    view! {
        <div class="home-heading">
            <h1 class="truncate" dir="auto">{flow.name.clone()}</h1>
            {dialect::by_id(&flow.dialect).map(format_badge)}
            {flow.deleted_at.map(|_| view! { <span class="badge">{icon("trash-2")}"In the bin"</span> })}
            <span class="spacer" />
            <a class="button ghost" href=format!("/activity?flow={}", flow.id)>{icon("activity")}"Its activity"</a>
            <a class="button" href=page.path("")>{icon("pencil")}"Open the draft"</a>
        </div>
    }
    .into_any()
}

fn standing(page: Page, publishing: &Publishing) -> AnyView {
    let Some(current) = publishing.publications.first() else { return ().into_any() };
    let number = current.version;
    let draft = match publishing.draft_differs {
        true => view! {
            <p class="published-draft ahead">
                {icon("pencil-line")}
                "The draft has changes that agents do not get."
                <a class="link" href=page.path(&format!("/compare?from={number}"))>"See the changes"</a>
            </p>
        }
        .into_any(),
        false => {
            view! { <p class="published-draft">{icon("check")}"The draft is the same as this version."</p> }.into_any()
        }
    };
    let before = publishing.publications.get(1).filter(|_| may_roll_back(page, publishing));
    let roll_back = before.map(|before| {
        let to = before.version;
        view! {
            <button type="button" class="button" on:click=move |_| page.rollback.set(Some((number, to)))>
                {icon("rotate-ccw")}{past::invitation(number, to)}
            </button>
        }
    });
    view! {
        <section class="published-standing" aria-label="What is published">
            <div>
                <span class="kind-icon" data-hue="green">{icon("globe")}</span>
                <div>
                    <h2>
                        <a href=page.path(&format!("/versions/{number}"))>{format!("Version {number}")}</a>
                        " is published"
                        {past::version_name(current)}
                    </h2>
                    {past::story(page, current)}
                </div>
                {roll_back}
                <a class="button primary" href=page.api_path(&format!("/versions/{number}/export")) download="">
                    {icon("download")}{format!("Download version {number}")}
                </a>
            </div>
            {draft}
        </section>
    }
    .into_any()
}

fn may_roll_back(page: Page, publishing: &Publishing) -> bool {
    page.team.is_at_least(Role::Editor) && publishing.flow.deleted_at.is_none()
}

fn address(_: Page, publishing: &Publishing) -> AnyView {
    view! {
        <p>"This address always gives the published file, to whoever sends a token."</p>
        {copyable("The address", "Copy the address", publishing.address.clone())}
    }
    .into_any()
}

fn copyable(label: &'static str, action: &'static str, text: String) -> AnyView {
    let shown = text.clone();
    view! {
        <div class="published-copy">
            <input class="input" readonly aria-label=label value=shown />
            <button type="button" class="button" aria-label=action on:click=move |_| copy(&text)>{icon("copy")}"Copy"</button>
        </div>
    }
    .into_any()
}

fn copy(text: &str) {
    match copy_text(text) {
        true => toast("Copied to the clipboard"),
        false => toast_error("The browser would not copy it. Select it and copy it yourself."),
    }
}

fn failure(page: Page, error: &ApiError) -> AnyView {
    let (symbol, title, action) = match error.status() {
        Some(404) => {
            let back = view! { <a class="button" href="/">"Back to your flows"</a> };
            ("file-x", "There is no flow at this address", back.into_any())
        }
        _ => {
            let again = button("button", Some("refresh-cw"), "Try again", move || page.refresh());
            ("cloud-off", "What is published could not be loaded", again)
        }
    };
    let why = prose(&error.to_string());
    view! { <Notice symbol=symbol title=title><p>{why}</p>{action}</Notice> }.into_any()
}

//! The column beside a review's changes: the request, the checks, the reviewers and the timeline.

use super::checks::checks;
use super::labels::Mood;
use super::page::{Prompt, Sitting};
use super::timeline::{reviewers, timeline};
use crate::session::Session;
use crate::team::Team;
use crate::testing::{self, Subject};
use crate::ui::words::since;
use crate::ui::{button, icon};
use flow_core::team::{ReviewState, ReviewStatus, Role};
use leptos::prelude::*;

pub fn panel(sitting: Sitting, session: Session) -> AnyView {
    let tests = testing::summary(session, Subject::Version(sitting.seen.version), sitting.seen.against);
    let status = sitting.status;
    let section = move |heading: &'static str, build: fn(&ReviewStatus) -> Option<AnyView>| {
        move || build(&status.read()).map(|content| view! { <section><h3>{heading}</h3>{content}</section> })
    };
    view! {
        <div class="review-panel" tabindex="0" role="group" aria-label="About this review">
            <section>{move || request(sitting, &status.read())} {notice(sitting)}</section>
            {section("Before it can be published", |status| status.gate.as_ref().map(checks))}
            <section><h3>"Tests"</h3>{tests}</section>
            {section("Reviewers", |status| Some(reviewers(status)))}
            {section("Timeline", |status| Some(timeline(status)))}
        </div>
    }
    .into_any()
}

fn request(sitting: Sitting, status: &ReviewStatus) -> AnyView {
    let (team, review) = (Team::current(), &status.review);
    let Sitting { seen, since: looked, .. } = sitting;
    let base = match looked {
        Some(looked) => format!("version {looked}, which you last looked at"),
        None if review.is_open() => format!("the published version {}", seen.against),
        None => format!("version {}, which was published then", seen.against),
    };
    let message = Some(review.message.clone()).filter(|message| !message.is_empty());
    view! {
        <p class="review-byline">
            <span aria-hidden="true">{team.avatar(&review.requested_by)}</span>
            <span>{team.named(&review.requested_by)}" asked "{review.events.first().map(|event| since(event.at))}</span>
        </p>
        {message.map(|message| view! { <p class="review-message" dir="auto">{message}</p> })}
        <small class="muted">{format!("Version {} against {base}", seen.version)}</small>
    }
    .into_any()
}

#[derive(Clone, Copy, PartialEq)]
enum Notice {
    Updated,
    RolledBack,
    Behind,
    Published,
}

fn notice(sitting: Sitting) -> AnyView {
    let team = Team::current();
    let notice = Memo::new(move |_| match &*sitting.status.read() {
        status if status.review.version != sitting.seen.version => Some(Notice::Updated),
        status if status.against != sitting.seen.against => Some(Notice::RolledBack),
        status if status.review.state == ReviewState::Published => Some(Notice::Published),
        status => status.is_behind.then_some(Notice::Behind),
    });
    let shown = move |notice| {
        let (mood, text, action) = match notice {
            Notice::Updated => (Mood::Waiting, "The request has been updated since you opened this page.", None),
            Notice::RolledBack => {
                (Mood::Waiting, "Another version is published now, so the changes differ from these.", None)
            }
            Notice::Behind => {
                let update = || button("button small", None, "Update the request", sitting.ask(Prompt::Update));
                let text = "The draft has later edits. They are not in this review, and will not be published with it.";
                (Mood::Waiting, text, team.is_at_least(Role::Editor).then(update))
            }
            Notice::Published => {
                let href = format!("/flows/{}/published", sitting.status.read_untracked().flow.id);
                let link = view! { <a class="button small" href=href>"See what is published now"</a> };
                (Mood::Good, "These changes were published.", Some(link.into_any()))
            }
        };
        view! { <div class="review-note" data-mood=mood.name()>{icon("info")}<div><p>{text}</p>{action}</div></div> }
    };
    view! { <div class="contents" role="status">{move || notice.get().map(shown)}</div> }.into_any()
}

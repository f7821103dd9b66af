//! What waits for you, across all flows.

use super::labels::{Mood, address, badge, look_of, title};
use super::row::linked_row;
use crate::api::{self, ApiError};
use crate::team::Team;
use crate::ui::{Notice, button, prose};
use flow_core::team::{PersonId, Progress, ReviewStatus, UnreadThread};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::time::Duration;

/// The id of its section.
pub const INBOX: &str = "inbox";

/// No socket tells these pages of news.
const LOOK_EVERY: Duration = Duration::from_secs(30);

#[derive(Clone, PartialEq)]
struct Post {
    reviews: Vec<ReviewStatus>,
    threads: Vec<UnreadThread>,
}

/// Where an open review is listed.
#[derive(Clone, Copy, PartialEq)]
enum Tray {
    ToReview,
    YourMove,
    Elsewhere,
}

fn tray_of(status: &ReviewStatus, you: &PersonId) -> Tray {
    match status.waits_for(you) {
        false => Tray::Elsewhere,
        true if status.review.requested_by == *you && status.progress() != Progress::Waiting => Tray::YourMove,
        true => Tray::ToReview,
    }
}

#[derive(Clone, Copy)]
pub struct Inbox {
    team: Team,
    post: RwSignal<Option<Result<Post, ApiError>>>,
}

impl Inbox {
    pub fn provide(team: Team) {
        let inbox = Self { team, post: RwSignal::new(None) };
        provide_context(inbox);
        inbox.fetch();
        let fetch_if_seen = move || {
            if !document().hidden() {
                inbox.fetch();
            }
        };
        let listener = window_event_listener(ev::visibilitychange, move |_| fetch_if_seen());
        let timer = set_interval_with_handle(fetch_if_seen, LOOK_EVERY);
        on_cleanup(move || {
            listener.remove();
            timer.iter().for_each(IntervalHandle::clear);
        });
    }

    fn fetch(self) {
        spawn_local(async move {
            let post = async {
                Ok::<_, ApiError>(Post {
                    reviews: api::get("/api/reviews").await?,
                    threads: api::get("/api/unread-threads").await?,
                })
            };
            crate::session::set_if_changed(self.post, Some(post.await));
        });
    }

    fn with<T>(self, read: impl FnOnce(&Post) -> Option<T>) -> Option<T> {
        read(self.post.read().as_ref()?.as_ref().ok()?)
    }

    fn waiting(self, post: &Post) -> usize {
        let you = &self.team.you.read().id;
        post.reviews.iter().filter(|status| status.waits_for(you)).count() + post.threads.len()
    }
}

/// For the bar.
pub fn inbox_count() -> AnyView {
    let inbox: Inbox = expect_context();
    let count = move || inbox.with(|post| Some(inbox.waiting(post)).filter(|count| *count > 0));
    (move || count().map(|count| view! { <span class="inbox-count" title="Waiting for you">{count}</span> })).into_any()
}

/// For a flow's tile.
pub fn tile_badge(flow_id: String) -> AnyView {
    let inbox: Inbox = expect_context();
    let open = move || {
        inbox.with(|post| {
            let status = post.reviews.iter().find(|status| status.flow.id == flow_id)?;
            let href = address(&flow_id, status.review.number);
            Some(view! { <a class="tile-review" href=href>{badge(look_of(status.progress()))}</a> })
        })
    };
    open.into_any()
}

pub fn inbox_page() -> AnyView {
    let inbox: Inbox = expect_context();
    document().set_title("Inbox · Turnwise");
    let content = move || match &*inbox.post.read() {
        None => ().into_any(),
        Some(Ok(post)) => trays(inbox, post),
        Some(Err(error)) => {
            let why = prose(&error.to_string());
            view! {
                <Notice symbol="cloud-off" title="Your inbox could not be loaded">
                    <p>{why}</p>
                    {button("button", Some("refresh-cw"), "Try again", move || inbox.fetch())}
                </Notice>
            }
            .into_any()
        }
    };
    view! { <div class="inbox"><div class="home-heading"><h1>"Inbox"</h1></div>{content}</div> }.into_any()
}

fn trays(inbox: Inbox, post: &Post) -> AnyView {
    let (team, you) = (inbox.team, inbox.team.you.read().id.clone());
    let reviews = |tray| {
        let held = post.reviews.iter().filter(|status| tray_of(status, &you) == tray);
        held.map(|status| review_row(team, status)).collect()
    };
    let empty = (inbox.waiting(post) == 0).then(|| {
        view! {
            <Notice symbol="inbox" title="Nothing waits for you">
                <p>"Reviews to give, answers to your requests, and comments that mention you will be here."</p>
            </Notice>
        }
    });
    view! {
        {empty}
        {tray("Reviews to give", reviews(Tray::ToReview))}
        {tray("Your requests", reviews(Tray::YourMove))}
        {tray("Mentions and replies", post.threads.iter().map(|thread| thread_row(team, thread)).collect())}
        {tray("Waiting for others", reviews(Tray::Elsewhere))}
    }
    .into_any()
}

fn tray(heading: &'static str, rows: Vec<AnyView>) -> Option<AnyView> {
    (!rows.is_empty()).then(|| {
        view! { <section aria-label=heading><h2>{heading}</h2><ul class="review-rows">{rows}</ul></section> }.into_any()
    })
}

fn review_row(team: Team, status: &ReviewStatus) -> AnyView {
    let ReviewStatus { flow, review, .. } = status;
    let facts = view! { <bdi>{flow.name.clone()}</bdi> " · requested by " {team.named(&review.requested_by)} };
    let (href, end) = (address(&flow.id, review.number), badge(look_of(status.progress())));
    linked_row(href, &review.requested_by, title(review), facts.into_any(), review.updated_at(), end)
}

fn thread_row(team: Team, thread: &UnreadThread) -> AnyView {
    let facts = view! { <bdi>{thread.flow.name.clone()}</bdi> " · " <bdi>{thread.place.clone()}</bdi> " · " {team.named(&thread.by)} };
    let end = badge(("message-square-text", if thread.is_mention { "Mention" } else { "Reply" }, Mood::Plain));
    linked_row(thread.link(), &thread.by, thread.excerpt.clone(), facts.into_any(), thread.at, end)
}

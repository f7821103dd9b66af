//! The list of a flow's reviews.

use super::labels::{address, badge, look_of, title};
use super::row::linked_row;
use super::submit::alert;
use crate::session::Session;
use crate::team::Team;
use crate::ui::Dialog;
use flow_core::sync::Topic;
use flow_core::team::{Progress, Review, ReviewState};
use leptos::prelude::*;

pub fn reviews_dialog(session: Session, close: Callback<()>) -> AnyView {
    view! { <Dialog title="Reviews of this flow" on_close=close wide=true>{past_reviews(session)}</Dialog> }.into_any()
}

pub fn past_reviews(session: Session) -> AnyView {
    let team = Team::current();
    let reviews = session.follow::<Vec<Review>>(Topic::Reviews, || "/reviews".into());
    let row = move |review: &Review| {
        let progress = match review.state {
            ReviewState::Open => Progress::Waiting,
            ReviewState::Published => Progress::Published,
            ReviewState::Withdrawn => Progress::Withdrawn,
        };
        let href = session.summary.with_untracked(|flow| address(&flow.id, review.number));
        let facts = (format!("Review {} by ", review.number), team.named(&review.requested_by));
        let end = badge(look_of(progress));
        linked_row(href, &review.requested_by, title(review), facts.into_any(), review.updated_at(), end)
    };
    let list = move || match &*reviews.read() {
        None => ().into_any(),
        Some(Err(error)) => alert(&error.to_string()),
        Some(Ok(reviews)) if reviews.is_empty() => view! { <p>"This flow has had no review yet."</p> }.into_any(),
        Some(Ok(reviews)) => view! { <ul class="review-rows">{reviews.iter().map(row).collect_view()}</ul> }.into_any(),
    };
    list.into_any()
}

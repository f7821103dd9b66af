//! The words, badges and addresses that all of review's screens share.

use crate::ui::icon;
use flow_core::team::{Progress, Review, ReviewNumber};
use leptos::prelude::*;

/// How something is coloured, as `data-mood`.
#[derive(Clone, Copy, PartialEq)]
pub enum Mood {
    Good,
    Bad,
    Waiting,
    Plain,
}

impl Mood {
    pub fn name(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Bad => "bad",
            Self::Waiting => "waiting",
            Self::Plain => "plain",
        }
    }
}

/// Its icon, label and mood.
pub fn look_of(progress: Progress) -> (&'static str, &'static str, Mood) {
    match progress {
        Progress::Waiting => ("clock", "In review", Mood::Waiting),
        Progress::ChangesRequested => ("pencil-line", "Changes requested", Mood::Bad),
        Progress::HasErrors => ("circle-alert", "Has new errors", Mood::Bad),
        Progress::Ready => ("circle-check", "Ready to publish", Mood::Good),
        Progress::Published => ("cloud-check", "Published", Mood::Good),
        Progress::Withdrawn => ("undo-2", "Withdrawn", Mood::Plain),
    }
}

pub fn badge((symbol, label, mood): (&'static str, &'static str, Mood)) -> AnyView {
    view! { <span class="badge review-badge" data-mood=mood.name()>{icon(symbol)}{label}</span> }.into_any()
}

pub fn address(flow_id: &str, number: ReviewNumber) -> String {
    format!("/flows/{flow_id}/reviews/{number}")
}

/// The first line of its message.
pub fn title(review: &Review) -> String {
    review.message.lines().next().map_or_else(|| format!("Review {}", review.number), Into::into)
}

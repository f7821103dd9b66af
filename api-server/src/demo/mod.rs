//! `turnwise --demo`: an empty database, filled through the HTTP API with things to try.

mod member;
mod stops;

use crate::http::extract::SignedIn;
use crate::store::{Store, StoreError};
use crate::{App, Outside, Site, routes, services};
use axum::{Json, Router, routing::get};
use flow_core::syntax::{ReadError, WriteError};
use flow_core::team::TourStop;
use member::Member;
use std::net::Ipv4Addr;

#[derive(Debug, thiserror::Error)]
pub enum DemoError {
    #[error("{path} answered: {answer}")]
    Refused { path: String, answer: String },
    #[error("a template no longer has `{0}`")]
    Missing(&'static str),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// `store` must be empty. The tour that this returns goes in the server's `Outside`.
pub async fn fill(store: &Store) -> Result<Vec<TourStop>, DemoError> {
    // Routes of its own, so that the operator's model is not called and their rate limits do not apply.
    let site = Site { listening: (Ipv4Addr::LOCALHOST, 0).into(), host: String::new(), public_url: None };
    let api = routes::all().with_state(services(store.clone(), site, &[], None, Outside::default()).await?);
    let owner = Member::by_link(api, &crate::sign_in_link(store, "").await?).await?;

    // Alone, the owner publishes without a review. The home page lists the newest flow first.
    let convert = stops::convert(&owner).await?;
    let (history, published) = stops::history_and_published(&owner).await?;
    let colleague = owner.invite("Demo colleague", "demo-colleague").await?;
    let (comment, review) = stops::comment_and_review(&colleague).await?;
    let tests = stops::tests(&owner).await?;
    let problems = stops::problems(&colleague).await?;
    let preview = stops::preview(&owner).await?;

    colleague.sign_out().await?;
    owner.sign_out().await?;
    Ok(vec![preview, problems, tests, comment, review, history, published, convert])
}

/// None, unless this is a demo.
pub(crate) fn routes(tour: Option<Vec<TourStop>>) -> Router<App> {
    tour.map_or_else(Router::new, |tour| Router::new().route("/api/tour", get(|_: SignedIn| async { Json(tour) })))
}

/// Tells the page's program that this is a demo, before it asks for anything.
pub(crate) fn marked(page: &str) -> String {
    page.replacen("<html", "<html data-demo", 1)
}

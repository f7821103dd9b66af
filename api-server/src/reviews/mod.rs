//! Reviews and publishing. Each change is made while the database holds the flow, so no two can cross.

mod publishing;
mod requests;
mod standing;

pub use publishing::Warrant;
pub use requests::{Judgement, LaterEdits, ReviewRequest};
pub use standing::{StakesCache, stakes_cache};

use crate::Services;
use crate::http::error::{ApiError, ApiResult};
use crate::store::HeldFlow;
use flow_core::sync::FlowSummary;
use flow_core::team::{Review, ReviewNumber, ReviewState, VersionNumber};

impl Services {
    /// Until it is let go, use no other connection: all of the pool's may be waiting for this one.
    async fn hold(&self, flow: &FlowSummary) -> ApiResult<HeldFlow> {
        let held = self.store.hold_flow(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
        if held.is_in_bin { Err(ApiError::InBin) } else { Ok(held) }
    }

    pub async fn review(&self, flow: &FlowSummary, number: ReviewNumber) -> ApiResult<Review> {
        self.store.review(&flow.id, number).await?.ok_or(ApiError::NoSuch("review"))
    }
}

async fn open_review(held: &mut HeldFlow, number: ReviewNumber) -> ApiResult<Review> {
    check_open(held.review(number).await?.ok_or(ApiError::NoSuch("review"))?)
}

fn check_open(review: Review) -> ApiResult<Review> {
    let fate = match review.state {
        ReviewState::Open => return Ok(review),
        ReviewState::Published => "published",
        ReviewState::Withdrawn => "withdrawn",
    };
    Err(ApiError::NotNow("review-closed", format!("Review {} has been {fate}.", review.number)))
}

fn check_none_open(open: Option<Review>) -> ApiResult<()> {
    let Some(Review { number, .. }) = open else { return Ok(()) };
    Err(ApiError::NotNow("review-open", format!("Review {number} of this flow is open. Update or withdraw it.")))
}

fn check_version(review: &Review, seen: VersionNumber) -> ApiResult<()> {
    if review.version == seen {
        return Ok(());
    }
    let why = format!("The request has been updated, and is now of version {}. Look at it again.", review.version);
    Err(ApiError::NotNow("review-updated", why))
}

fn check_published(published: VersionNumber, seen: VersionNumber) -> ApiResult<()> {
    if published == seen {
        return Ok(());
    }
    let why = format!("The published version is now {published}, not {seen}. Look at the changes again.");
    Err(ApiError::NotNow("published-changed", why))
}

//! What people do with a review, short of publishing it.

use super::{check_none_open, check_open, check_published, check_version, open_review};
use crate::Services;
use crate::http::error::{ApiError, ApiResult};
use crate::store::HeldFlow;
use flow_core::sync::{FlowSummary, Revision, Topic};
use flow_core::team::{
    Deed, MAX_REVIEW_TEXT, Occasion, Person, PersonId, Review, ReviewNumber, ReviewState, ReviewStep, Verdict,
    VersionNumber, can_review,
};
use serde::Deserialize;
use utoipa::ToSchema;

#[derive(Deserialize, ToSchema)]
pub struct ReviewRequest {
    /// The draft's revision that you saw. If the draft has moved on, the request is refused.
    revision: u64,
    /// Ask for the draft as it was at `revision`, even if it has moved on. This is refused only if a version has been
    /// made of the later edits.
    #[serde(default)]
    without_later_edits: bool,
    /// At most 4,000 characters. An update without one keeps the one before.
    message: Option<String>,
    /// An update without them keeps those before.
    reviewers: Option<Vec<PersonId>>,
}

/// What becomes of a request when the draft has been edited since its sender saw it.
#[derive(Clone, Copy, PartialEq)]
pub enum LaterEdits {
    Refuse,
    LeaveOut,
}

impl ReviewRequest {
    fn later_edits(&self) -> LaterEdits {
        if self.without_later_edits { LaterEdits::LeaveOut } else { LaterEdits::Refuse }
    }
}

#[derive(Deserialize, ToSchema)]
pub struct Judgement {
    verdict: Verdict,
    /// The review's version that you saw.
    version: u32,
    /// The published version that you saw it compared with.
    against: u32,
    /// At most 4,000 characters.
    #[serde(default)]
    note: String,
}

impl Services {
    pub async fn request_review(&self, flow: &FlowSummary, by: &PersonId, asked: ReviewRequest) -> ApiResult<Review> {
        let later = asked.later_edits();
        let message = bounded(&asked.message.unwrap_or_default())?;
        let reviewers = self.reviewers(asked.reviewers.unwrap_or_default()).await?;
        check_none_open(self.store.open_review(&flow.id).await?)?;
        let version = self.version_to_publish(flow, by, asked.revision, later).await?;

        let mut held = self.hold(flow).await?;
        check_none_open(held.open_review().await?)?;
        check_published(held.published, flow.published)?;
        let number = held.next_review_number().await?;
        let deed = Deed::RequestedReview { review: number, message: message.clone(), reviewers: reviewers.clone() };
        let events = vec![held.event(by, ReviewStep::Requested { version })];
        let requested_by = by.clone();
        let review = Review { number, state: ReviewState::Open, version, requested_by, message, reviewers, events };
        self.settle(flow, held, review, by, Some(deed)).await
    }

    /// If the draft has not moved on, only the message and the reviewers change, and the verdicts stand.
    pub async fn update_review(
        &self,
        flow: &FlowSummary,
        number: ReviewNumber,
        by: &PersonId,
        asked: ReviewRequest,
    ) -> ApiResult<Review> {
        let later = asked.later_edits();
        let message = asked.message.as_deref().map(bounded).transpose()?;
        let reviewers = match asked.reviewers {
            Some(reviewers) => Some(self.reviewers(reviewers).await?),
            None => None,
        };
        let before = check_open(self.review(flow, number).await?)?.version;
        let kept = self.store.version(&flow.id, before).await?.ok_or(ApiError::NoSuchFlow)?;
        let version = match kept.revision == asked.revision {
            true => before,
            false => self.version_to_publish(flow, by, asked.revision, later).await?,
        };

        let mut held = self.hold(flow).await?;
        let mut review = open_review(&mut held, number).await?;
        check_version(&review, before)?;
        review.message = message.unwrap_or(review.message);
        review.reviewers = reviewers.unwrap_or(review.reviewers);
        let deed = (version != before).then(|| {
            review.take(held.event(by, ReviewStep::Updated { version }));
            Deed::UpdatedReview { review: number, version }
        });
        self.settle(flow, held, review, by, deed).await
    }

    pub async fn judge_review(
        &self,
        flow: &FlowSummary,
        number: ReviewNumber,
        by: &Person,
        Judgement { verdict, version, against, note }: Judgement,
    ) -> ApiResult<Review> {
        let note = bounded(&note)?;
        check_version(&check_open(self.review(flow, number).await?)?, version)?;
        check_published(flow.published, against)?;
        if !self.stakes(flow, version).await?.may_judge(by) {
            let why = "You had a hand in every change here, so someone else must review it.";
            return Err(ApiError::Forbidden("own-change", why.into()));
        }

        let mut held = self.hold(flow).await?;
        let mut review = open_review(&mut held, number).await?;
        check_version(&review, version)?;
        check_published(held.published, against)?;
        let step = ReviewStep::Judged { verdict, version, against, note: note.clone() };
        // Sent again, because the answer was lost.
        if review.events.iter().rfind(|event| event.by == by.id).is_some_and(|event| event.step == step) {
            return Ok(review);
        }
        review.take(held.event(&by.id, step));
        let deed = match verdict {
            Verdict::Approve => Deed::Approved { review: number, message: note },
            Verdict::RequestChanges => Deed::RequestedChanges { review: number, message: note },
        };
        self.settle(flow, held, review, &by.id, Some(deed)).await
    }

    pub async fn withdraw_review(&self, flow: &FlowSummary, number: ReviewNumber, by: &PersonId) -> ApiResult<Review> {
        let mut held = self.hold(flow).await?;
        let mut review = open_review(&mut held, number).await?;
        review.take(held.event(by, ReviewStep::Withdrawn { against: held.published }));
        self.settle(flow, held, review, by, Some(Deed::WithdrewReview { review: number })).await
    }

    /// Keeps the draft as a version, as it was at the revision that was `seen`, if there is anything to publish.
    pub async fn version_to_publish(
        &self,
        flow: &FlowSummary,
        by: &PersonId,
        seen: Revision,
        later: LaterEdits,
    ) -> ApiResult<VersionNumber> {
        if flow.deleted_at.is_some() {
            return Err(ApiError::InBin);
        }
        if flow.revision != seen && later == LaterEdits::Refuse {
            return Err(ApiError::Stale(flow.revision));
        }
        if !self.differed_at(flow, seen).await? {
            return Err(ApiError::NotNow("no-difference", "The draft is the same as the published version.".into()));
        }
        Ok(self.keep_version_until(flow, by, Occasion::Review, Some(seen)).await?.number)
    }

    /// In the team's order, each once.
    async fn reviewers(&self, asked: Vec<PersonId>) -> ApiResult<Vec<PersonId>> {
        let able: Vec<PersonId> = self.store.people().await?.into_iter().filter(can_review).map(|one| one.id).collect();
        if asked.iter().any(|id| !able.contains(id)) {
            let why = "Each reviewer must be a member of the team with the role of reviewer, editor or admin.";
            return Err(ApiError::BadRequest(why.into()));
        }
        Ok(able.into_iter().filter(|id| asked.contains(id)).collect())
    }

    async fn settle(
        &self,
        flow: &FlowSummary,
        mut held: HeldFlow,
        review: Review,
        by: &PersonId,
        deed: Option<Deed>,
    ) -> ApiResult<Review> {
        held.save_review(&review).await?;
        match deed {
            Some(deed) => self.commit_recording(held, by, flow, deed).await?,
            None => held.commit().await?,
        }
        self.store.note_look(&flow.id, review.number, by, review.version).await?;
        self.live.changed(&flow.id, Topic::Reviews);
        Ok(review)
    }
}

fn bounded(text: &str) -> ApiResult<String> {
    match text.trim() {
        text if text.chars().count() <= MAX_REVIEW_TEXT => Ok(text.into()),
        _ => Err(ApiError::BadRequest(format!("A message can have at most {MAX_REVIEW_TEXT} characters."))),
    }
}

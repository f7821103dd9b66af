//! A request to publish one version, and all that has been said to it.

use super::{Gate, NamedFlow, PersonId, Time, VersionNumber};
use crate::compare::Comparison;
use crate::sync::Revision;
use serde::{Deserialize, Serialize};

/// Counts a flow's reviews from 1.
pub type ReviewNumber = u32;

/// The most characters in a request's message or a verdict's note.
pub const MAX_REVIEW_TEXT: usize = 4000;

/// It is stored as JSON, so fields may be added but not changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Review {
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub number: ReviewNumber,
    pub state: ReviewState,
    /// What it would publish.
    #[cfg_attr(feature = "openapi", schema(value_type = u32))]
    pub version: VersionNumber,
    pub requested_by: PersonId,
    pub message: String,
    /// Those who were asked. Others may give a verdict too.
    pub reviewers: Vec<PersonId>,
    /// The oldest first.
    pub events: Vec<ReviewEvent>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReviewState {
    Open,
    Published,
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReviewEvent {
    pub by: PersonId,
    #[cfg_attr(feature = "openapi", schema(value_type = i64))]
    pub at: Time,
    pub step: ReviewStep,
}

/// `against` is the version that was published at the time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReviewStep {
    Requested { version: u32 },
    Updated { version: u32 },
    Judged { verdict: Verdict, version: u32, against: u32, note: String },
    Withdrawn { against: u32 },
    Published { version: u32, against: u32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Approve,
    RequestChanges,
}

impl Review {
    pub fn take(&mut self, event: ReviewEvent) {
        match event.step {
            ReviewStep::Requested { version } | ReviewStep::Updated { version } => self.version = version,
            ReviewStep::Judged { .. } => {}
            ReviewStep::Withdrawn { .. } => self.state = ReviewState::Withdrawn,
            ReviewStep::Published { .. } => self.state = ReviewState::Published,
        }
        self.events.push(event);
    }

    pub fn is_open(&self) -> bool {
        self.state == ReviewState::Open
    }

    /// The version that it is compared with: the `published` one, or once it is closed, the one that was then.
    pub fn against(&self, published: VersionNumber) -> VersionNumber {
        match self.events.last().map(|event| &event.step) {
            Some(ReviewStep::Withdrawn { against } | ReviewStep::Published { against, .. }) => *against,
            _ => published,
        }
    }

    /// Each person's last word on the present version. After a rollback, publishing would make other changes than an
    /// approver saw, so an approval holds only against the same `published` version.
    pub fn verdicts(&self, published: VersionNumber) -> Vec<(PersonId, Verdict)> {
        let mut verdicts: Vec<(PersonId, Verdict)> = Vec::new();
        for event in &self.events {
            let ReviewStep::Judged { verdict, version, against, .. } = event.step else { continue };
            verdicts.retain(|(by, _)| *by != event.by);
            if version == self.version && (verdict == Verdict::RequestChanges || against == published) {
                verdicts.push((event.by.clone(), verdict));
            }
        }
        verdicts
    }

    pub fn updated_at(&self) -> Time {
        self.events.last().map_or(0, |event| event.at)
    }
}

/// A review as it stands for the person who asks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ReviewStatus {
    pub flow: NamedFlow,
    pub review: Review,
    /// The version that it is compared with.
    pub against: u32,
    /// None once it is closed.
    pub gate: Option<Gate>,
    /// Whether it is open and holds a change that you could approve.
    pub may_judge: bool,
    /// Whether it is open and the draft has been edited since its version.
    pub is_behind: bool,
    /// The latest of its earlier versions that you have looked at.
    pub last_looked: Option<u32>,
}

/// Where a review has got to, in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Waiting,
    ChangesRequested,
    HasErrors,
    Ready,
    Published,
    Withdrawn,
}

impl ReviewStatus {
    pub fn progress(&self) -> Progress {
        match (&self.gate, self.review.state) {
            (Some(gate), _) => gate.progress(),
            (None, ReviewState::Published) => Progress::Published,
            (None, _) => Progress::Withdrawn,
        }
    }

    /// Whether the next move is that person's, for whom it must have been made.
    pub fn waits_for(&self, you: &PersonId) -> bool {
        let Some(gate) = &self.gate else { return false };
        let Review { requested_by, reviewers, .. } = &self.review;
        let progress = gate.progress();
        if requested_by == you && progress != Progress::Waiting {
            return true;
        }
        let has_spoken = self.review.verdicts(self.against).iter().any(|(by, _)| by == you);
        // When those who were asked cannot settle it, it waits for all who can.
        let is_needed = gate.shortfalls().any(|shortfall| {
            let asked = shortfall.could_approve.iter().filter(|person| reviewers.contains(person));
            shortfall.could_approve.contains(you) && asked.count() < shortfall.missing as usize
        });
        let is_asked = reviewers.contains(you) && progress != Progress::Ready;
        self.may_judge && !has_spoken && (is_asked || is_needed)
    }
}

/// What can be done next about publishing a flow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Outlook {
    /// Whether the team has one member, who publishes without a review.
    pub is_alone: bool,
    pub open: Option<ReviewStatus>,
    /// Whether it has ever had a review.
    pub has_reviews: bool,
}

/// What publishing the draft would come to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Proposal {
    #[cfg_attr(feature = "openapi", schema(value_type = u64))]
    pub revision: Revision,
    /// The published version.
    pub against: u32,
    /// Whether the draft differs from that in any way.
    pub differs: bool,
    pub comparison: Comparison,
    /// As it would stand before any verdict.
    pub gate: Gate,
}

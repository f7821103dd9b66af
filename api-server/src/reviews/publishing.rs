//! The one place that changes which version is published.

use super::{check_none_open, check_open, check_published, check_version, open_review};
use crate::Services;
use crate::http::error::{ApiError, ApiResult};
use crate::store::NewPublication;
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::{Deed, Gate, Person, PersonId, ReviewNumber, ReviewStep, VersionNumber};

/// Why a version may be published.
#[derive(Clone, Copy)]
pub enum Warrant {
    /// It is the version of that open review, and passes the gate.
    Review(ReviewNumber),
    /// It passes the gate with no approvals, as it can only in a team of one.
    Direct,
    /// It has been published before.
    RollBack,
}

impl Services {
    /// Publishes `version` if `replacing` is still the published one (or else 409 `published-changed`) and the
    /// warrant holds (for a rollback, or else 409 `never-published`), all in one transaction. Then it adds a row to
    /// `publications`, logs `Published` or `RolledBack`, and tells open pages. Returns the flow as it now stands.
    pub async fn publish_version(
        &self,
        flow: &FlowSummary,
        by: &PersonId,
        version: VersionNumber,
        replacing: VersionNumber,
        warrant: Warrant,
    ) -> ApiResult<FlowSummary> {
        // Asked first, since it is the plainer reason.
        if let Warrant::Review(number) = warrant {
            check_open(self.review(flow, number).await?)?;
        }
        check_published(flow.published, replacing)?;
        // Versions never change, so this slow part can be done before the flow is held.
        let stakes = match warrant {
            Warrant::RollBack => None,
            _ => Some(self.stakes(flow, version).await?),
        };

        let mut held = self.hold(flow).await?;
        check_published(held.published, replacing)?;
        if version == replacing {
            return Err(ApiError::NotNow("already-published", format!("Version {version} is already published.")));
        }
        let mut review = match warrant {
            Warrant::Review(number) => Some(open_review(&mut held, number).await?),
            Warrant::Direct => check_none_open(held.open_review().await?).map(|()| None)?,
            Warrant::RollBack if held.was_published(version).await? => None,
            Warrant::RollBack => {
                let why = format!("Version {version} has never been published. Restore it, and have it reviewed.");
                return Err(ApiError::NotNow("never-published", why));
            }
        };
        if let Some(review) = &review {
            check_version(review, version)?;
        }
        if let Some(stakes) = stakes {
            let (people, needed) = (held.people().await?, held.approvals_needed().await?);
            let verdicts = review.as_ref().map(|review| review.verdicts(replacing)).unwrap_or_default();
            check_gate(&Gate::of(&stakes, &verdicts, &people, needed), &people)?;
        }
        if let Some(review) = &mut review {
            review.take(held.event(by, ReviewStep::Published { version, against: replacing }));
            held.save_review(review).await?;
        }
        let (review, is_rollback) = (review.map(|review| review.number), matches!(warrant, Warrant::RollBack));
        held.publish(&NewPublication { version, by, review, is_rollback }).await?;
        let deed = match warrant {
            Warrant::RollBack => Deed::RolledBack { from: replacing, to: version },
            _ => Deed::Published { review, version },
        };
        let flow = FlowSummary { published: version, ..flow.clone() };
        self.commit_recording(held, by, &flow, deed).await?;
        self.live.changed(&flow.id, Topic::Reviews);
        self.live.changed(&flow.id, Topic::Versions);
        Ok(flow)
    }
}

fn check_gate(gate: &Gate, people: &[Person]) -> ApiResult<()> {
    let Some(first) = gate.obstacles.first() else { return Ok(()) };
    let reasons: Vec<String> = gate.obstacles.iter().map(|obstacle| obstacle.explain(people)).collect();
    Err(ApiError::NotNow(first.code(), format!("This cannot be published yet. {}", reasons.join(" "))))
}

//! How a review, or the draft, stands against the published version.

use crate::Services;
use crate::drafts::{Cache, heavy_on, weight};
use crate::history::Stretch;
use crate::http::error::{ApiError, ApiResult};
use flow_core::Document;
use flow_core::compare::{Authorship, Comparison};
use flow_core::sync::{FlowSummary, Revision};
use flow_core::team::{Gate, NamedFlow, Person, PersonId, Proposal, Review, ReviewStatus, Stakes, VersionNumber};
use std::sync::Arc;

/// Every page of the home asks how all open reviews stand, and two versions always differ in the same way.
pub type StakesCache = Cache<Arc<Stakes>>;

pub fn stakes_cache() -> StakesCache {
    Cache::new(1024, 16 << 20, |stakes| stakes.bytes())
}

impl Services {
    /// Of publishing `version` in place of the one that `flow` names.
    pub(super) async fn stakes(&self, flow: &FlowSummary, version: VersionNumber) -> ApiResult<Arc<Stakes>> {
        let pair = format!("{} {} {version}", flow.id, flow.published);
        if let Some(stakes) = self.stakes.get(&pair, 0) {
            return Ok(stakes);
        }
        let comparison = self.compare(flow, flow.published, Some(version)).await?;
        let stakes = Arc::new(Stakes::of(&comparison, &self.editors(flow, Some(version)).await?));
        self.stakes.put(&pair, 0, stakes.clone());
        Ok(stakes)
    }

    pub async fn review_status(&self, flow: &FlowSummary, review: Review, you: &Person) -> ApiResult<ReviewStatus> {
        let against = review.against(flow.published);
        let (mut gate, mut may_judge) = (None, false);
        if review.is_open() {
            let stakes = self.stakes(flow, review.version).await?;
            let (people, needed) = (self.store.people().await?, self.store.approvals_needed().await?);
            gate = Some(Gate::of(&stakes, &review.verdicts(against), &people, needed));
            may_judge = stakes.may_judge(you);
        }
        let version = self.store.version(&flow.id, review.version).await?.ok_or(ApiError::NoSuchFlow)?;
        let is_behind = review.is_open() && flow.revision > version.revision;
        let last_looked = self.store.last_look(&flow.id, &review, &you.id).await?;
        let flow = NamedFlow { id: flow.id.clone(), name: flow.name.clone() };
        Ok(ReviewStatus { flow, review, against, gate, may_judge, is_behind, last_looked })
    }

    /// Of the draft at exactly the revision that it names.
    pub async fn proposal(&self, flow: &FlowSummary) -> ApiResult<Proposal> {
        let Stretch { old, new, authorship, revision } = self.stretch(flow, flow.published, None).await?;
        let bytes = weight(&old) + weight(&new);
        let compare = move || {
            let comparison = Comparison::of(&old, &new, &authorship);
            (differs(&old, &new, &comparison), comparison)
        };
        let (differs, comparison) = heavy_on(bytes, compare).await?;
        let flow = &FlowSummary { revision, ..flow.clone() };
        let stakes = Stakes::of(&comparison, &self.editors(flow, None).await?);
        let gate = Gate::of(&stakes, &[], &self.store.people().await?, self.store.approvals_needed().await?);
        Ok(Proposal { revision, against: flow.published, differs, comparison, gate })
    }

    /// All who have changed the flow between the published version and another, or else the draft.
    async fn editors(&self, flow: &FlowSummary, up_to: Option<VersionNumber>) -> ApiResult<Vec<PersonId>> {
        let mut editors = Vec::new();
        let last = match up_to {
            Some(version) => version,
            None => {
                let latest = self.store.latest_version(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
                let since = self.store.timed_edits(&flow.id, latest.revision + 1..=flow.revision).await?;
                editors.extend(since.into_iter().map(|(touch, _)| touch.by));
                latest.number
            }
        };
        let versions = self.store.versions(&flow.id, last + 1, last.saturating_sub(flow.published)).await?;
        editors.extend(versions.into_iter().flat_map(|version| version.authors));
        editors.sort();
        editors.dedup();
        Ok(editors)
    }

    /// Whether the draft at `revision` was other than the published version.
    pub(super) async fn differed_at(&self, flow: &FlowSummary, revision: Revision) -> ApiResult<bool> {
        let old = self.version_document(&flow.id, flow.published).await?;
        let new = self.drafts.document_at(flow, revision).await?;
        heavy_on(weight(&old) + weight(&new), move || {
            differs(&old, &new, &Comparison::of(&old, &new, &Authorship::default()))
        })
        .await
    }
}

/// Be it only in their layout or their files' comments.
fn differs(old: &Document, new: &Document, comparison: &Comparison) -> bool {
    !comparison.changes.is_empty() || !comparison.moved.is_empty() || old.export().ok() != new.export().ok()
}

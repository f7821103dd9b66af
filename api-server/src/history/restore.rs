//! Going back to a version, by going forward.

use super::{MAX_ATTEMPTS, NO_SUCH_VERSION};
use crate::Services;
use crate::http::error::{ApiError, ApiResult};
use crate::store::StoreError;
use flow_core::Document;
use flow_core::edit::Edit;
use flow_core::sync::{Batch, BatchId, FlowSummary};
use flow_core::team::{Deed, Occasion, PersonId, Version, VersionNumber};

impl Services {
    /// Keeps the draft as a version, replaces it in one edit, and returns the version made of the result.
    pub async fn restore_version(
        &self,
        flow: &FlowSummary,
        by: &PersonId,
        number: VersionNumber,
    ) -> ApiResult<Version> {
        let wanted = self.store.version_snapshot(&flow.id, number).await?.ok_or(NO_SUCH_VERSION)?;
        let id = BatchId(format!("restore-{:x}", getrandom::u64().map_err(StoreError::from)?));
        for _ in 0..MAX_ATTEMPTS {
            let (_, revision) = self.keep_work(flow).await?;
            let kept = FlowSummary { revision, ..flow.clone() };
            let old = self.drafts.read(&kept, |_, draft: &Document| draft.snapshot()).await?;
            let edits = vec![Edit::Replace { old: Box::new(old), new: Box::new(wanted.clone()) }];
            // An edit that slips in after the draft was kept would be in no version, so then it is kept again.
            match self.drafts.commit(&flow.id, by, Batch { id: id.clone(), edits }, Some(revision)).await {
                Err(ApiError::Stale(_)) => continue,
                committed => committed?,
            };
            let version = self.keep_version(flow, by, Occasion::Restore(number)).await?;
            self.record(by, Some(flow), Deed::RestoredVersion { version: number }).await?;
            return Ok(version);
        }
        Err(ApiError::Busy)
    }
}

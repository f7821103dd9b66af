//! Folding the edit log into the stored snapshot now and then, while writers carry on.

use super::Drafts;
use crate::http::error::ApiResult;
use crate::limits::work::aside;
use flow_core::sync::Revision;
use std::sync::Arc;
use std::time::Duration;

pub(super) const SNAPSHOT_EVERY: Revision = 64;
/// Between two snapshots of a busy flow, since each writes the whole file.
const REST: Duration = Duration::from_secs(3);

impl Drafts {
    pub(super) fn snapshot_soon(self: &Arc<Self>, id: &str) {
        if !self.snapshots_due.join(id, ()) {
            return;
        }
        let (drafts, id) = (self.clone(), id.to_owned());
        tokio::spawn(async move {
            while drafts.snapshots_due.next(&id).is_some() {
                if let Err(error) = aside(drafts.snapshot(&id)).await {
                    tracing::warn!("the snapshot of flow {id} was put off: {error}");
                }
                tokio::time::sleep(REST).await;
            }
        });
    }

    async fn snapshot(&self, id: &str) -> ApiResult<()> {
        let Some(flow) = self.store.flow(id).await? else { return Ok(()) };
        let (revision, snapshot) = self.read(&flow, |revision, document| (revision, document.snapshot())).await?;
        Ok(self.store.keep_snapshot(id, revision, &snapshot).await?)
    }
}

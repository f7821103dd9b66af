//! Adding a batch to a draft. The database alone decides the order, so several servers may share it.

use super::{Drafts, heavy};
use crate::http::error::{ApiError, ApiResult};
use crate::store::{Advance, Contents, Outcome};
use flow_core::Document;
use flow_core::edit::{Edit, Rebase, inverse};
use flow_core::limits::MAX_NODES;
use flow_core::secrets;
use flow_core::sync::{Batch, Commit, Revision};
use flow_core::team::PersonId;
use std::sync::Arc;

/// Opening a draft never reads more commits than this.
pub(super) const SNAPSHOT_EVERY: Revision = 64;

/// Each lost race is another writer's success, so only a flood of writers gets this far.
const MAX_ATTEMPTS: usize = 200;

impl Drafts {
    /// Applies `batch` over whatever has been committed, unless it has been applied before.
    /// With `only_at`, the draft must stand at that revision.
    pub async fn commit(
        &self,
        id: &str,
        author: &PersonId,
        batch: Batch,
        only_at: Option<Revision>,
    ) -> ApiResult<Commit> {
        let batch = Arc::new(batch);
        for _ in 0..MAX_ATTEMPTS {
            let flow = self.store.flow(id).await?.ok_or(ApiError::NoSuchFlow)?;
            let (revision, mut document) = self.take(&flow).await?;
            // Asked after loading, so that a batch is never judged against a document that holds it.
            let settled = match self.store.commit_of(id, &batch.id).await? {
                Some(commit) => Some(Ok(commit)),
                None if flow.deleted_at.is_some() => Some(Err(ApiError::InBin)),
                None if only_at.is_some_and(|wanted| wanted != revision) => Some(Err(ApiError::Stale(revision))),
                None => None,
            };
            if let Some(answer) = settled {
                self.documents.put(id, revision, document);
                return answer;
            }
            let (batch, author) = (batch.clone(), author.clone());
            let (step, mut document) =
                heavy(move || (step(Arc::make_mut(&mut document), revision + 1, author, &batch), document)).await?;
            let step = step.inspect_err(|_| self.documents.put(id, revision, document.clone()))?;
            if self.store.advance(id, &step).await? == Outcome::Committed {
                let revision = step.commit.revision;
                self.documents.put(id, revision, document);
                self.live.committed(id, revision);
                return Ok(step.commit);
            }
            let undone = heavy(move || take_back(Arc::make_mut(&mut document), &step.commit.edits).map(|()| document));
            self.documents.put(id, revision, undone.await??);
        }
        Err(ApiError::Busy)
    }
}

/// Applies `batch`, or fails and leaves the document as it was.
fn step(document: &mut Document, revision: Revision, author: PersonId, batch: &Batch) -> ApiResult<Advance> {
    let edits = document.rebase(&batch.edits, Rebase::Merge);
    let edits = edits.map_err(|conflict| ApiError::Conflict(secrets::mask_conflict(document.root(), conflict)))?;
    let contents = Contents::of(document);
    if contents.node_count as usize > MAX_NODES {
        take_back(document, &edits)?;
        return Err(ApiError::TooManyNodes);
    }
    let is_replaced = edits.iter().any(|edit| matches!(edit, Edit::Replace { .. }));
    let snapshot = (is_replaced || revision.is_multiple_of(SNAPSHOT_EVERY)).then(|| document.snapshot());
    Ok(Advance { commit: Commit { revision, id: batch.id.clone(), author, edits }, contents, snapshot })
}

fn take_back(document: &mut Document, edits: &[Edit]) -> ApiResult<()> {
    document.apply(&inverse(edits)).map_err(ApiError::internal)
}

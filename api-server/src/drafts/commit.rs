//! Adding a batch to a draft. The database alone decides the order, so several servers may share it. Within one
//! server a flow's batches queue, only so that they need not race and can share a write.

use super::snapshots::SNAPSHOT_EVERY;
use super::{Drafts, Loaded, heavy};
use crate::http::error::{ApiError, ApiResult};
use crate::limits::{LARGE_BYTES, work::aside};
use crate::store::{Advance, Contents, Outcome};
use flow_core::Document;
use flow_core::document::Extent;
use flow_core::edit::{Edit, Rebase, inverse};
use flow_core::sync::{Batch, Commit, Revision};
use flow_core::team::PersonId;
use flow_core::tree::Value;
use flow_core::{secrets, syntax};
use std::sync::Arc;
use tokio::sync::oneshot;

/// Each lost race is another server's success, so only a flood of writers gets this far.
const MAX_ATTEMPTS: usize = 200;

pub(super) struct Submission {
    author: PersonId,
    batch: Batch,
    only_at: Option<Revision>,
}

impl Submission {
    fn is_typing(&self) -> bool {
        let is_short = |value: &Value| value.as_shown().is_none_or(|text| text.len() <= LARGE_BYTES);
        matches!(&self.batch.edits[..], [Edit::Set { old, new, .. }] if is_short(old) && is_short(new))
    }
}

pub(super) type Waiting = (Arc<Submission>, oneshot::Sender<ApiResult<Commit>>);

impl Drafts {
    /// Applies `batch` over whatever has been committed, unless it has been applied before.
    /// With `only_at`, the draft must stand at that revision.
    pub async fn commit(
        self: &Arc<Self>,
        id: &str,
        author: &PersonId,
        batch: Batch,
        only_at: Option<Revision>,
    ) -> ApiResult<Commit> {
        let (answer, answered) = oneshot::channel();
        if self.submissions.join(id, (Arc::new(Submission { author: author.clone(), batch, only_at }), answer)) {
            // A task of its own, so that a caller who hangs up cannot leave a commit unannounced.
            tokio::spawn(self.clone().work_through(id.to_owned()));
        }
        answered.await.map_err(ApiError::internal)?
    }

    async fn work_through(self: Arc<Self>, id: String) {
        while let Some(waiting) = self.submissions.next(&id) {
            let (group, answers): (Vec<_>, Vec<_>) = waiting.into_iter().unzip();
            // As a rule the copy in hand is current and every batch is new and fits, which the write itself proves.
            let together = match self.working.take(&id) {
                Some(draft) if group.iter().all(|it| it.is_typing()) => self.attempt(&id, draft, group.clone()).await,
                Some(draft) => aside(self.attempt(&id, draft, group.clone())).await,
                None => Ok(None),
            };
            // One wait for a failing database answers for the whole group.
            let mut outage = together.as_ref().err().and_then(ApiError::outage);
            let mut commits = together.into_iter().flatten().flatten();
            for (submission, answer) in group.into_iter().zip(answers) {
                let outcome = match (commits.next(), outage) {
                    (Some(commit), _) => Ok(commit),
                    (None, Some(outage)) => Err(ApiError::Outage(outage)),
                    (None, None) => aside(self.commit_alone(&id, submission)).await,
                };
                outage = outcome.as_ref().err().and_then(ApiError::outage);
                // It fails only if the caller has hung up.
                answer.send(outcome).ok();
            }
        }
    }

    /// Asks the database how things stand first, so that a refusal is the true one.
    async fn commit_alone(self: &Arc<Self>, id: &str, submission: Arc<Submission>) -> ApiResult<Commit> {
        for _ in 0..MAX_ATTEMPTS {
            let flow = self.store.flow(id).await?.ok_or(ApiError::NoSuchFlow)?;
            let cached = self.working.take(id).or_else(|| self.documents.latest(id));
            let (revision, document) = self.load(&flow, cached).await?;
            // Asked after loading, so that a batch is never judged against a document that holds it.
            let settled = match self.store.commit_of(id, &submission.batch.id).await? {
                Some(commit) => Some(Ok(commit)),
                None => flow.deleted_at.map(|_| Err(ApiError::InBin)),
            };
            if let Some(answer) = settled {
                self.working.put(id, revision, document);
                return answer;
            }
            let commits = self.attempt(id, (revision, document), vec![submission.clone()]).await?;
            if let Some(commit) = commits.into_iter().flatten().next() {
                return Ok(commit);
            }
        }
        Err(ApiError::Busy)
    }

    /// Commits all of `group` or nothing. None if the database would not have it.
    async fn attempt(
        self: &Arc<Self>,
        id: &str,
        (revision, mut document): Loaded,
        group: Vec<Arc<Submission>>,
    ) -> ApiResult<Option<Vec<Commit>>> {
        let (steps, mut document) =
            heavy(move || (steps(Arc::make_mut(&mut document), revision, &group), document)).await?;
        let steps = steps.inspect_err(|_| self.working.put(id, revision, document.clone()))?;
        let outcome = self.store.advance_by(id, &steps).await;
        // A failed write may yet have been committed. The draft at `revision` is true either way, and catches up.
        if !matches!(outcome, Ok(Outcome::Committed)) {
            let undone = heavy(move || take_back(Arc::make_mut(&mut document), &steps).map(|()| document));
            self.working.put(id, revision, undone.await??);
            return Ok(outcome.map(|_| None)?);
        }
        self.working.put(id, revision + steps.len() as Revision, document);
        let commits: Vec<Commit> = steps.into_iter().map(|step| step.commit).collect();
        crate::operating::metrics::METRICS.commits.inc_by(commits.len() as u64);
        commits.iter().for_each(|commit| self.live.committed(id, commit));
        if commits.iter().any(|commit| commit.revision.is_multiple_of(SNAPSHOT_EVERY)) {
            self.snapshot_soon(id);
        }
        Ok(Some(commits))
    }
}

/// Applies each batch in turn to a draft at `revision`, or fails and leaves it as it was.
fn steps(document: &mut Document, revision: Revision, group: &[Arc<Submission>]) -> ApiResult<Vec<Advance>> {
    let mut steps = Vec::with_capacity(group.len());
    for (submission, revision) in group.iter().zip(revision..) {
        match step(document, revision, submission) {
            Ok(step) => steps.push(step),
            Err(refusal) => return take_back(document, &steps).and(Err(refusal)),
        }
    }
    Ok(steps)
}

fn step(document: &mut Document, revision: Revision, submission: &Submission) -> ApiResult<Advance> {
    let Submission { author, batch, only_at } = submission;
    if only_at.is_some_and(|wanted| wanted != revision) {
        return Err(ApiError::Stale(revision));
    }
    for edit in &batch.edits {
        if let Edit::Replace { new, .. } = edit {
            syntax::admit(&new.source.text)?;
        }
    }
    let before = document.extent();
    let edits = document.rebase(&batch.edits, Rebase::Merge);
    let edits = edits.map_err(|conflict| ApiError::Conflict(secrets::mask_conflict(document.root(), conflict)))?;
    // Otherwise everyone who opens the draft would be sent the old file too.
    let snapshot = edits.iter().any(|edit| matches!(edit, Edit::Replace { .. })).then(|| document.snapshot());
    let commit = Commit { revision: revision + 1, id: batch.id.clone(), author: author.clone(), edits };
    let step = Advance { commit, contents: Contents::of(document), snapshot };
    if let Err(refusal) = require_within_limits(before, document) {
        return take_back(document, &[step]).and(Err(refusal));
    }
    Ok(step)
}

pub fn require_within_limits(before: Extent, after: &Document) -> ApiResult<()> {
    after.extent().excess_since(before).map_or(Ok(()), |excess| Err(ApiError::Outgrown(excess)))
}

fn take_back(document: &mut Document, steps: &[Advance]) -> ApiResult<()> {
    steps.iter().rev().try_for_each(|step| document.apply(&inverse(&step.commit.edits))).map_err(ApiError::internal)
}

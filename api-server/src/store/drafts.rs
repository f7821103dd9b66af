//! A draft is a snapshot and the commits after it. Commits never change, and only the oldest leave the log, so
//! reading needs no transaction.

use super::flows::summary;
use super::shared_writes::{Statements, each_changes_a_row};
use super::{Connection, Contents, Result, Store, StoreError, now};
use flow_core::document::{Snapshot, Source};
use flow_core::edit::extend_folding;
use flow_core::sync::{BatchId, Commit, FlowSummary, Revision};
use flow_core::team::PersonId;
use sqlx::Row;
use sqlx::any::AnyRow;
use std::ops::RangeInclusive;

/// A draft at the revision of `flow`.
pub struct StoredDraft {
    pub flow: FlowSummary,
    pub snapshot: Snapshot,
}

/// One step of a draft.
pub struct Advance {
    pub commit: Commit,
    pub contents: Contents,
    /// The draft with this commit in it, to be read from now on in place of the older commits.
    pub snapshot: Option<Snapshot>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Committed,
    /// Nothing was written: the draft has moved on, has that batch already, or is no longer in use.
    Overtaken,
}

impl Store {
    pub async fn draft(&self, id: &str) -> Result<Option<StoredDraft>> {
        let query = sqlx::query(
            "SELECT flows.*, snapshots.revision AS base, source, keys_json, changes_json
             FROM flows JOIN snapshots ON flow_id = id WHERE id = $1",
        );
        let Some(row) = query.bind(id).fetch_optional(&self.pool).await? else { return Ok(None) };
        let flow = summary(&row)?;
        let Snapshot { source, mut changes } = stored_snapshot(&row)?;
        let base = row.try_get::<i64, _>("base")? as Revision;
        let commits = self.commits(id, base + 1..=flow.revision).await?;
        extend_folding(&mut changes, commits.into_iter().flat_map(|commit| commit.edits));
        Ok(Some(StoredDraft { flow, snapshot: Snapshot { source, changes } }))
    }

    pub async fn commits(&self, id: &str, revisions: RangeInclusive<Revision>) -> Result<Vec<Commit>> {
        self.log_rows(id, revisions).await?.iter().map(commit).collect()
    }

    /// It fails sooner than leave out commits that have been compacted.
    pub(super) async fn log_rows(&self, id: &str, revisions: RangeInclusive<Revision>) -> Result<Vec<AnyRow>> {
        if revisions.is_empty() {
            return Ok(Vec::new());
        }
        let query =
            sqlx::query("SELECT * FROM commits WHERE flow_id = $1 AND revision BETWEEN $2 AND $3 ORDER BY revision");
        let query = query.bind(id).bind(*revisions.start() as i64).bind(*revisions.end() as i64);
        let rows = query.fetch_all(&self.pool).await?;
        if rows.first().map(|row| row.try_get("revision")).transpose()? != Some(*revisions.start() as i64) {
            self.require_log_after(id, revisions.start().saturating_sub(1)).await?;
        }
        Ok(rows)
    }

    /// Fails if a commit after `revision` has left the log.
    pub async fn require_log_after(&self, id: &str, revision: Revision) -> Result<()> {
        let query = sqlx::query("SELECT id FROM flows WHERE id = $1 AND compacted > $2").bind(id).bind(revision as i64);
        query.fetch_optional(&self.pool).await?.map_or(Ok(()), |_| Err(StoreError::Compacted))
    }

    /// The commit that a batch became, if it has been applied. One that has left the log has no edits.
    pub async fn commit_of(&self, id: &str, batch: &BatchId) -> Result<Option<Commit>> {
        let query = sqlx::query(
            "SELECT revision, batch_id, author_id, edits_json FROM commits WHERE flow_id = $1 AND batch_id = $2
             UNION ALL SELECT revision, batch_id, author_id, '[]' FROM receipts WHERE flow_id = $1 AND batch_id = $2",
        );
        query.bind(id).bind(&batch.0).fetch_optional(&self.pool).await?.as_ref().map(commit).transpose()
    }

    /// Compare-and-set: writes the step only if the draft stands at the revision before it.
    pub async fn advance(&self, id: &str, step: &Advance) -> Result<Outcome> {
        self.advance_by(id, std::slice::from_ref(step)).await
    }

    /// As `advance`, for steps that follow one another. All are written or none, with one wait for the disk.
    pub async fn advance_by(&self, id: &str, steps: &[Advance]) -> Result<Outcome> {
        let newest = steps.iter().rev().find_map(|step| Some((step.commit.revision, step.snapshot.as_ref()?)));
        if let (Some(shared), None) = (&self.pool.shared_writes, newest)
            && let Some(is_written) = shared.write(advances(id, steps)?).await
        {
            return Ok(if is_written? { Outcome::Committed } else { Outcome::Overtaken });
        }
        let statements = advances(id, steps)?;
        let mut write = self.write().await?;
        if !each_changes_a_row(&mut write, statements).await? {
            write.rollback().await?;
            return Ok(Outcome::Overtaken);
        }
        if let Some((revision, snapshot)) = newest {
            save_snapshot(&mut write, id, revision, snapshot).await?;
        }
        write.commit().await?;
        Ok(Outcome::Committed)
    }

    /// Has the draft read from `snapshot` in place of the commits up to `revision`, unless a later one is stored.
    pub async fn keep_snapshot(&self, id: &str, revision: Revision, snapshot: &Snapshot) -> Result<()> {
        save_snapshot(&mut self.pool.acquire().await?, id, revision, snapshot).await
    }
}

/// The claim on the draft, and an entry in the log for each step.
fn advances(id: &str, steps: &[Advance]) -> Result<Statements> {
    let Some(Advance { commit: last, contents, .. }) = steps.last() else { return Ok(Vec::new()) };
    let time = now();
    let claim = sqlx::query(
        "UPDATE flows SET revision = $2, dialect = $3, flow_count = $4, node_count = $5, updated_at = $6
         WHERE id = $1 AND revision + $7 = $2 AND deleted_at IS NULL",
    )
    .bind(id)
    .bind(last.revision as i64)
    .bind(&contents.dialect)
    .bind(i64::from(contents.flow_count))
    .bind(i64::from(contents.node_count))
    .bind(time)
    .bind(steps.len() as i64);
    let mut queries = vec![claim];
    for Advance { commit, .. } in steps {
        let log = sqlx::query(
            "INSERT INTO commits (flow_id, revision, batch_id, edits_json, created_at, author_id)
             SELECT $1, $2, $3, $4, $5, $6
             WHERE NOT EXISTS (SELECT 1 FROM receipts WHERE flow_id = $1 AND batch_id = $3)
             ON CONFLICT (flow_id, batch_id) DO NOTHING",
        )
        .bind(id)
        .bind(commit.revision as i64)
        .bind(&commit.id.0)
        .bind(serde_json::to_string(&commit.edits)?)
        .bind(time)
        .bind(&commit.author.0);
        queries.push(log);
    }
    Ok(queries)
}

pub(super) async fn save_snapshot(
    write: &mut Connection,
    id: &str,
    revision: Revision,
    snapshot: &Snapshot,
) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO snapshots (flow_id, revision, source, keys_json, changes_json) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (flow_id) DO UPDATE SET revision = excluded.revision, source = excluded.source,
             keys_json = excluded.keys_json, changes_json = excluded.changes_json
         WHERE snapshots.revision < excluded.revision",
    )
    .bind(id)
    .bind(revision as i64)
    .bind(snapshot.source.text.as_bytes())
    .bind(serde_json::to_string(&snapshot.source.keys)?)
    .bind(serde_json::to_string(&snapshot.changes)?);
    query.execute(write).await?;
    Ok(())
}

pub(super) fn stored_snapshot(row: &AnyRow) -> Result<Snapshot> {
    let text = std::str::from_utf8(row.try_get("source")?)?.into();
    let source = Source { text, keys: serde_json::from_str(row.try_get("keys_json")?)? };
    Ok(Snapshot { source, changes: serde_json::from_str(row.try_get("changes_json")?)? })
}

pub(super) fn commit(row: &AnyRow) -> Result<Commit> {
    Ok(Commit {
        revision: row.try_get::<i64, _>("revision")? as Revision,
        id: BatchId(row.try_get("batch_id")?),
        author: PersonId(row.try_get("author_id")?),
        edits: serde_json::from_str(row.try_get("edits_json")?)?,
    })
}

//! Letting go of what is old. Each step is a small transaction that leaves the data whole, so any number of servers
//! may prune at once, and any of them may die midway.

use super::{Result, Store, now};
use flow_core::sync::Revision;
use flow_core::team::Time;
use sqlx::Row;
use std::time::Duration;

/// However old they are, so that a tab on a quiet flow can always catch up.
pub const COMMITS_KEPT: Revision = 512;
const RECEIPTS_KEPT: Duration = Duration::from_hours(365 * 24);
/// In one transaction, for which writers wait.
const AT_A_TIME: i64 = 250;
/// SQLite does not queue its writers: they look now and then whether it is free.
const REST: Duration = Duration::from_millis(25);
const PRUNE_EVERY: Duration = Duration::from_hours(1);

/// How long things are kept. None is for ever.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    pub edits: Option<Duration>,
    /// From their last turn.
    pub conversations: Option<Duration>,
}

fn ago(age: Duration) -> Time {
    now().saturating_sub(age.as_millis().try_into().unwrap_or(Time::MAX))
}

impl Store {
    /// Now and at intervals. What fails is tried again next time.
    pub async fn keep_pruning(self, retention: Retention) {
        loop {
            if let Err(error) = self.prune(retention).await {
                tracing::error!("old data could not be pruned: {error}");
            }
            tokio::time::sleep(PRUNE_EVERY).await;
        }
    }

    pub async fn prune(&self, retention: Retention) -> Result<()> {
        self.prune_tokens().await?;
        if let Some(age) = retention.conversations {
            self.prune_conversations(ago(age)).await?;
        }
        let Some(age) = retention.edits else { return Ok(()) };
        let long = sqlx::query_scalar("SELECT id FROM flows WHERE revision - compacted > $1").bind(COMMITS_KEPT as i64);
        let ids: Vec<String> = long.fetch_all(&self.pool).await?;
        for id in ids {
            self.compact(&id, ago(age)).await?;
        }
        Ok(())
    }

    pub(super) async fn prune_tokens(&self) -> Result<()> {
        sqlx::query("DELETE FROM tokens WHERE expires_at <= $1").bind(now()).execute(&self.pool).await?;
        Ok(())
    }

    async fn prune_conversations(&self, before: Time) -> Result<()> {
        // The time is asked twice, since a turn may come between finding a conversation and deleting it.
        let sql = "DELETE FROM conversations WHERE updated_at < $1
                   AND id IN (SELECT id FROM conversations WHERE updated_at < $1 LIMIT $2)";
        while sqlx::query(sql).bind(before).bind(AT_A_TIME).execute(&self.pool).await?.rows_affected() > 0 {
            tokio::time::sleep(REST).await;
        }
        Ok(())
    }

    /// Drops the commits from `before` that both the stored snapshot and a version hold.
    async fn compact(&self, id: &str, before: Time) -> Result<()> {
        // Each of these only grows, so what they allow now stays allowed.
        let query = sqlx::query(
            "SELECT compacted, flows.revision AS newest, snapshots.revision AS folded,
                 COALESCE((SELECT revision FROM versions WHERE flow_id = $1 ORDER BY number DESC LIMIT 1), 0) AS kept
             FROM flows JOIN snapshots ON flow_id = id WHERE id = $1",
        );
        let Some(row) = query.bind(id).fetch_optional(&self.pool).await? else { return Ok(()) };
        let revision = |name: &str| row.try_get::<i64, _>(name);
        let most = (revision("newest")? - COMMITS_KEPT as i64).min(revision("folded")?).min(revision("kept")?);
        let start = revision("compacted")?;
        let mut reached = start;
        loop {
            let query = sqlx::query_scalar(
                "SELECT revision FROM commits WHERE flow_id = $1 AND revision > $2 AND revision <= $3
                 AND created_at < $4 ORDER BY revision DESC LIMIT 1",
            );
            let query = query.bind(id).bind(reached).bind(most.min(reached + AT_A_TIME)).bind(before);
            let Some(through) = query.fetch_optional(&self.pool).await? else { break };
            self.drop_commits(id, through).await?;
            reached = through;
            tokio::time::sleep(REST).await;
        }
        if reached > start {
            let query = sqlx::query("DELETE FROM receipts WHERE flow_id = $1 AND created_at < $2");
            query.bind(id).bind(ago(RECEIPTS_KEPT)).execute(&self.pool).await?;
        }
        Ok(())
    }

    async fn drop_commits(&self, id: &str, through: i64) -> Result<()> {
        let mut write = self.write().await?;
        // A writer holds the flow's row too, so it finds each earlier batch among either the commits or the receipts.
        let claim = sqlx::query("UPDATE flows SET compacted = $2 WHERE id = $1 AND compacted < $2");
        if claim.bind(id).bind(through).execute(&mut *write).await?.rows_affected() == 1 {
            let receipts = sqlx::query(
                "INSERT INTO receipts (flow_id, batch_id, revision, author_id, created_at)
                 SELECT flow_id, batch_id, revision, author_id, created_at FROM commits
                 WHERE flow_id = $1 AND revision <= $2 AND created_at >= $3",
            );
            receipts.bind(id).bind(through).bind(ago(RECEIPTS_KEPT)).execute(&mut *write).await?;
            let commits = sqlx::query("DELETE FROM commits WHERE flow_id = $1 AND revision <= $2");
            commits.bind(id).bind(through).execute(&mut *write).await?;
        }
        Ok(write.commit().await?)
    }
}

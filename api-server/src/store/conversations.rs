//! Conversations and their steps. The database decides which of two turns comes first.

use super::{Result, Store, random_hex};
use flow_core::team::{ConversationPage, ConversationStep, ConversationSummary};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};
use std::time::{SystemTime, UNIX_EPOCH};

const SUMMARY: &str = "id, version, latest, status_json, node_json, started_at, updated_at";

/// Makes a request harmless to repeat.
#[derive(Clone)]
pub struct Idempotency {
    pub key_hash: String,
    pub request_hash: String,
}

/// A turn that has run, and is yet to be kept.
pub struct NewStep {
    pub step: ConversationStep,
    pub step_json: String,
    pub state_json: String,
}

pub fn new_conversation_id() -> Result<String> {
    let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(format!("{:014x}{}", since.as_micros(), random_hex::<16>()?))
}

impl Store {
    /// Keeps a step with the state after it. False if another has taken its number or key, or its conversation or flow has gone.
    pub async fn keep_step(&self, flow_id: &str, new: &NewStep, once: Option<&Idempotency>) -> Result<bool> {
        let ConversationStep { id, version, number, at, report, .. } = &new.step;
        let sql = match number {
            0 => {
                "INSERT INTO conversations
                 (id, flow_id, version, latest, status_json, node_json, started_at, updated_at, state_json)
                 SELECT $1, id, $3, $4, $5, $6, $7, $7, $8 FROM flows WHERE id = $2"
            }
            _ => {
                "UPDATE conversations SET latest = $4, status_json = $5, node_json = $6, updated_at = $7, state_json = $8
                 WHERE id = $1 AND flow_id = $2 AND version = $3 AND latest = $4 - 1"
            }
        };
        let advance = sqlx::query(sql)
            .bind(id)
            .bind(flow_id)
            .bind(i64::from(*version))
            .bind(i64::from(*number))
            .bind(serde_json::to_string(&report.status)?)
            .bind(serde_json::to_string(&report.node)?)
            .bind(*at)
            .bind(&new.state_json);
        let append = sqlx::query(
            "INSERT INTO conversation_steps (conversation_id, number, key_hash, request_hash, step_json)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
        )
        .bind(id)
        .bind(i64::from(*number))
        .bind(once.map(|once| once.key_hash.clone()))
        .bind(once.map(|once| once.request_hash.clone()))
        .bind(&new.step_json);
        let mut write = self.write().await?;
        for query in [advance, append] {
            if query.execute(&mut *write).await?.rows_affected() == 0 {
                write.rollback().await?;
                return Ok(false);
            }
        }
        write.commit().await?;
        Ok(true)
    }

    pub async fn conversation(&self, flow_id: &str, id: &str) -> Result<Option<ConversationSummary>> {
        let query =
            sqlx::query(AssertSqlSafe(format!("SELECT {SUMMARY} FROM conversations WHERE flow_id = $1 AND id = $2")));
        query.bind(flow_id).bind(id).fetch_optional(&self.pool).await?.as_ref().map(summary).transpose()
    }

    /// With the engine's state, as JSON.
    pub async fn conversation_state(&self, id: &str) -> Result<Option<(ConversationSummary, String)>> {
        let query = sqlx::query("SELECT * FROM conversations WHERE id = $1").bind(id);
        let Some(row) = query.fetch_optional(&self.pool).await? else { return Ok(None) };
        Ok(Some((summary(&row)?, row.try_get("state_json")?)))
    }

    pub async fn conversations(&self, flow_id: &str, before: Option<&str>, limit: u32) -> Result<ConversationPage> {
        let sql =
            format!("SELECT {SUMMARY} FROM conversations WHERE flow_id = $1 AND id < $2 ORDER BY id DESC LIMIT $3");
        // Ids are hexadecimal, so all of them come before "g".
        let query = sqlx::query(AssertSqlSafe(sql)).bind(flow_id).bind(before.unwrap_or("g"));
        let rows = query.bind(i64::from(limit) + 1).fetch_all(&self.pool).await?;
        let conversations = rows.iter().take(limit as usize).map(summary).collect::<Result<Vec<_>>>()?;
        let next = conversations.last().filter(|_| rows.len() > conversations.len()).map(|last| last.id.clone());
        Ok(ConversationPage { conversations, next })
    }

    /// The oldest first.
    pub async fn steps(&self, id: &str, from: u32, limit: u32) -> Result<Vec<ConversationStep>> {
        let query = sqlx::query(
            "SELECT step_json FROM conversation_steps WHERE conversation_id = $1 AND number >= $2
             ORDER BY number LIMIT $3",
        );
        let rows = query.bind(id).bind(i64::from(from)).bind(i64::from(limit)).fetch_all(&self.pool).await?;
        rows.iter().map(step).collect()
    }

    /// The step that was made under a key, after the hash of its request.
    pub async fn step_under(&self, key_hash: &str) -> Result<Option<(String, ConversationStep)>> {
        let query = sqlx::query("SELECT * FROM conversation_steps WHERE key_hash = $1").bind(key_hash);
        let Some(row) = query.fetch_optional(&self.pool).await? else { return Ok(None) };
        Ok(Some((row.try_get("request_hash")?, step(&row)?)))
    }

    pub async fn delete_conversation(&self, id: &str) -> Result<()> {
        sqlx::query("DELETE FROM conversations WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}

fn step(row: &AnyRow) -> Result<ConversationStep> {
    Ok(serde_json::from_str(row.try_get("step_json")?)?)
}

fn summary(row: &AnyRow) -> Result<ConversationSummary> {
    Ok(ConversationSummary {
        id: row.try_get("id")?,
        version: row.try_get::<i64, _>("version")? as u32,
        status: serde_json::from_str(row.try_get("status_json")?)?,
        node: serde_json::from_str(row.try_get("node_json")?)?,
        events: row.try_get::<i64, _>("latest")? as u32,
        started_at: row.try_get("started_at")?,
        updated_at: row.try_get("updated_at")?,
    })
}

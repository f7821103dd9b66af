//! Agents' tokens. They are kept apart from people's, so that no query for a person can find one.

use super::{Result, Store, now, random_hex};
use flow_core::team::{FetchToken, NewFetchToken, PersonId, TokenPurpose};
use sha2::{Digest, Sha256};
use sqlx::Row;
use sqlx::any::AnyRow;

/// An agent may poll often, and each note of that is a write to disk.
const USE_NOTED_EVERY_MS: i64 = 60_000;

impl Store {
    pub async fn add_fetch_token(
        &self,
        flow_id: &str,
        name: &str,
        purpose: TokenPurpose,
        by: &PersonId,
    ) -> Result<NewFetchToken> {
        let secret = format!("{}{}", purpose.prefix(), random_hex::<24>()?);
        let query = sqlx::query(
            "INSERT INTO fetch_tokens (id, hash, flow_id, name, made_by, made_at, may_run)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        );
        let token = FetchToken {
            id: random_hex::<8>()?,
            name: name.into(),
            purpose,
            made_by: by.clone(),
            made_at: now(),
            used_at: None,
        };
        let query = query.bind(&token.id).bind(hash(&secret)).bind(flow_id).bind(name).bind(&by.0).bind(token.made_at);
        query.bind(i64::from(purpose == TokenPurpose::Run)).execute(&self.pool).await?;
        Ok(NewFetchToken { token, secret })
    }

    /// The newest first.
    pub async fn fetch_tokens(&self, flow_id: &str) -> Result<Vec<FetchToken>> {
        let query = sqlx::query("SELECT * FROM fetch_tokens WHERE flow_id = $1 ORDER BY made_at DESC, id");
        query.bind(flow_id).fetch_all(&self.pool).await?.iter().map(token).collect()
    }

    /// None unless the flow had it.
    pub async fn revoke_fetch_token(&self, flow_id: &str, id: &str) -> Result<Option<FetchToken>> {
        let query = sqlx::query("DELETE FROM fetch_tokens WHERE flow_id = $1 AND id = $2 RETURNING *");
        query.bind(flow_id).bind(id).fetch_all(&self.pool).await?.first().map(token).transpose()
    }

    /// The id of the flow that `secret` is for, if it is a token for `purpose`. Notes that it has been used.
    pub async fn use_flow_token(&self, secret: &str, purpose: TokenPurpose) -> Result<Option<(String, FetchToken)>> {
        // The prefix is part of what is hashed, so one kind cannot pass for the other.
        if !secret.starts_with(purpose.prefix()) {
            return Ok(None);
        }
        let query = sqlx::query("SELECT * FROM fetch_tokens WHERE hash = $1").bind(hash(secret));
        let Some(row) = query.fetch_optional(&self.pool).await? else { return Ok(None) };
        let token = token(&row)?;
        if token.used_at.is_none_or(|at| now() - at >= USE_NOTED_EVERY_MS) {
            let query = sqlx::query("UPDATE fetch_tokens SET used_at = $2 WHERE id = $1");
            // An agent must get its flow even from a full disk.
            if let Err(error) = query.bind(&token.id).bind(now()).execute(&self.pool).await {
                tracing::warn!("the use of a token was not noted: {error}");
            }
        }
        Ok(Some((row.try_get("flow_id")?, token)))
    }

    /// Those of every flow. Returns how many there were.
    pub(super) async fn revoke_fetch_tokens(&self) -> Result<u64> {
        Ok(sqlx::query("DELETE FROM fetch_tokens").execute(&self.pool).await?.rows_affected())
    }
}

fn hash(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

fn token(row: &AnyRow) -> Result<FetchToken> {
    Ok(FetchToken {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        purpose: if row.try_get::<i64, _>("may_run")? == 1 { TokenPurpose::Run } else { TokenPurpose::Fetch },
        made_by: PersonId(row.try_get("made_by")?),
        made_at: row.try_get("made_at")?,
        used_at: row.try_get("used_at")?,
    })
}

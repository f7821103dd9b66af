//! Allowances that all servers draw on, and that a restart does not refill.

use super::{Result, Store, now};
use sha2::{Digest, Sha256};
use std::time::Duration;

#[derive(Clone, Copy)]
pub struct Allowance {
    pub at_first: u32,
    pub then_one_every: Duration,
}

impl Store {
    /// Takes one try from the allowance of `key`, or says how long it is until there is one.
    pub async fn draw_on(&self, key: &str, allowance: Allowance) -> Result<Option<Duration>> {
        // What is typed as a name is at times a password.
        let hash = hex::encode(Sha256::digest(key));
        let cost = allowance.then_one_every.as_millis() as i64;
        // It goes round again only if someone else has drawn meanwhile.
        loop {
            // Read first, so that a flood of refusals writes nothing.
            let held = sqlx::query_scalar("SELECT whole_at FROM allowances WHERE key_hash = $1").bind(&hash);
            let whole_at: Option<i64> = held.fetch_optional(&self.pool).await?;
            // Only now: against an earlier time, the others' draws would seem to have cost more than they did.
            let now = now();
            let latest = now + cost * (i64::from(allowance.at_first) - 1);
            if let Some(whole_at) = whole_at.filter(|whole_at| *whole_at > latest) {
                return Ok(Some(Duration::from_millis((whole_at - latest) as u64)));
            }
            let draw = sqlx::query(
                "INSERT INTO allowances (key_hash, whole_at) VALUES ($1, $2 + $3) ON CONFLICT (key_hash) DO UPDATE
                 SET whole_at = CASE WHEN allowances.whole_at > $2 THEN allowances.whole_at ELSE $2 END + $3
                 WHERE allowances.whole_at <= $4",
            );
            if draw.bind(&hash).bind(now).bind(cost).bind(latest).execute(&self.pool).await?.rows_affected() == 1 {
                return Ok(None);
            }
        }
    }

    pub async fn forget_whole_allowances(&self) -> Result<()> {
        sqlx::query("DELETE FROM allowances WHERE whole_at < $1").bind(now()).execute(&self.pool).await?;
        Ok(())
    }
}

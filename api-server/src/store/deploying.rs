//! The right to deploy, which one server holds at a time. It runs out, so that a crash does not keep it.

use super::{Result, Store, now};
use std::time::Duration;

/// When it runs out, padded so that it sorts as text. That also tells its holders apart.
pub struct Lease(String);

impl Lease {
    fn lasting(time: Duration) -> Self {
        Self(format!("{:020}", now() + time.as_millis() as i64))
    }
}

impl Store {
    /// None while someone else has it.
    pub async fn begin_deploying(&self, time: Duration) -> Result<Option<Lease>> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ('deploying', $1)
             ON CONFLICT (name) DO UPDATE SET value = $1 WHERE settings.value < $2",
        );
        let lease = Lease::lasting(time);
        let done = query.bind(lease.0.as_str()).bind(Lease::lasting(Duration::ZERO).0).execute(&self.pool).await?;
        Ok((done.rows_affected() == 1).then_some(lease))
    }

    pub async fn keep_deploying(&self, lease: &mut Lease, time: Duration) -> Result<()> {
        let query = sqlx::query("UPDATE settings SET value = $1 WHERE name = 'deploying' AND value = $2");
        let renewed = Lease::lasting(time);
        query.bind(renewed.0.as_str()).bind(lease.0.as_str()).execute(&self.pool).await?;
        *lease = renewed;
        Ok(())
    }

    pub async fn end_deploying(&self, lease: Lease) -> Result<()> {
        let query = sqlx::query("DELETE FROM settings WHERE name = 'deploying' AND value = $1");
        query.bind(lease.0).execute(&self.pool).await?;
        Ok(())
    }
}

//! Duties that one server has at a time. A lease runs out, so that a crash does not keep it.

use super::{Result, Store, now};
use std::time::Duration;

#[derive(Clone, Copy)]
pub enum Duty {
    Deploying,
    Webhook,
}

impl Duty {
    fn setting(self) -> &'static str {
        match self {
            Self::Deploying => "deploying",
            Self::Webhook => "delivering",
        }
    }
}

pub struct Lease {
    duty: Duty,
    /// It also tells the holders apart.
    until: String,
}

/// Padded, so that it sorts as text.
fn after(time: Duration) -> String {
    format!("{:020}", now() + time.as_millis() as i64)
}

impl Store {
    /// None while someone else has it.
    pub async fn take_lease(&self, duty: Duty, time: Duration) -> Result<Option<Lease>> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = $2 WHERE settings.value < $3",
        );
        let until = after(time);
        let done = query.bind(duty.setting()).bind(&until).bind(after(Duration::ZERO)).execute(&self.pool).await?;
        Ok((done.rows_affected() == 1).then_some(Lease { duty, until }))
    }

    pub async fn renew_lease(&self, lease: &mut Lease, time: Duration) -> Result<()> {
        let query = sqlx::query("UPDATE settings SET value = $2 WHERE name = $1 AND value = $3");
        let until = after(time);
        query.bind(lease.duty.setting()).bind(&until).bind(&lease.until).execute(&self.pool).await?;
        lease.until = until;
        Ok(())
    }

    pub async fn end_lease(&self, lease: Lease) -> Result<()> {
        let query = sqlx::query("DELETE FROM settings WHERE name = $1 AND value = $2");
        query.bind(lease.duty.setting()).bind(lease.until).execute(&self.pool).await?;
        Ok(())
    }
}

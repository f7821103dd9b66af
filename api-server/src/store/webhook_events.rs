//! The webhook's outbox.

use super::{HeldFlow, Result, Store, now};
use std::time::Duration;

pub struct WebhookEvent {
    /// The same at each attempt.
    pub id: String,
    pub kind: String,
    pub body: String,
    pub failures: u32,
    /// Until the next attempt.
    pub wait: Duration,
}

impl HeldFlow {
    pub async fn queue_webhook_event(&mut self, event: &WebhookEvent) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO webhook_events (id, position, kind, body, failures, due_at)
             SELECT $1, COALESCE(MAX(position), 0) + 1, $2, $3, 0, 0 FROM webhook_events",
        );
        query.bind(&event.id).bind(&event.kind).bind(&event.body).execute(&mut *self.write).await?;
        Ok(())
    }
}

impl Store {
    pub async fn first_webhook_event(&self) -> Result<Option<WebhookEvent>> {
        let query =
            sqlx::query_as("SELECT id, kind, body, failures, due_at FROM webhook_events ORDER BY position, id LIMIT 1");
        let row: Option<(String, String, String, i64, i64)> = query.fetch_optional(&self.pool).await?;
        Ok(row.map(|(id, kind, body, failures, due_at)| {
            let wait = Duration::from_millis((due_at - now()).max(0) as u64);
            WebhookEvent { id, kind, body, failures: failures as u32, wait }
        }))
    }

    pub async fn webhook_backlog(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT COUNT(*) FROM webhook_events").fetch_one(&self.pool).await?)
    }

    pub async fn put_off_webhook_event(&self, id: &str, pause: Duration) -> Result<()> {
        let query = sqlx::query("UPDATE webhook_events SET failures = failures + 1, due_at = $2 WHERE id = $1");
        // The clock is read to the millisecond below, and the pause must not come out short.
        query.bind(id).bind(now() + pause.as_millis() as i64 + 2).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn remove_webhook_event(&self, id: &str) -> Result<()> {
        sqlx::query("DELETE FROM webhook_events WHERE id = $1").bind(id).execute(&self.pool).await?;
        Ok(())
    }
}

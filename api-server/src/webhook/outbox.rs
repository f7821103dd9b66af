//! Working through the stored events, in order. Every server looks, and a lease lets one at a time send.

use super::Webhook;
use crate::App;
use crate::store::{Duty, Store, StoreError, WebhookEvent};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;

/// For what another server has left.
const LOOK_EVERY: Duration = Duration::from_secs(1);
const AFTER_DATABASE_FAILURE: Duration = Duration::from_secs(5);

pub fn send_events(app: &App) {
    let Some(webhook) = app.webhook.clone() else { return };
    let (store, app) = (app.store.clone(), Arc::downgrade(app));
    tokio::spawn(async move {
        while app.strong_count() > 0 {
            let Ok(turn) = webhook.0.turn.acquire().await else { return };
            let wait = webhook.take_turn(&store).await.unwrap_or_else(|error| {
                tracing::warn!("the webhook's events must wait for the database: {error}");
                AFTER_DATABASE_FAILURE
            });
            drop(turn);
            timeout(wait, webhook.0.queued.notified()).await.ok();
        }
    });
}

impl Webhook {
    /// Makes at most one attempt. Returns how long there is nothing to do.
    async fn take_turn(&self, store: &Store) -> Result<Duration, StoreError> {
        let wait = store.first_webhook_event().await?.map_or(LOOK_EVERY, |event| event.wait.min(LOOK_EVERY));
        if !wait.is_zero() {
            return Ok(wait);
        }
        let Some(lease) = store.take_lease(Duty::Webhook, self.0.courier.patience.timeout * 3 / 2).await? else {
            return Ok(LOOK_EVERY);
        };
        // Read again, since the last holder may have dealt with it.
        if let Some(event) = store.first_webhook_event().await?.filter(|event| event.wait.is_zero()) {
            self.attempt(store, &event).await?;
        }
        store.end_lease(lease).await?;
        Ok(Duration::ZERO)
    }

    async fn attempt(&self, store: &Store, event: &WebhookEvent) -> Result<(), StoreError> {
        if let Err(why) = self.0.courier.attempt(event).await {
            match self.0.courier.pause_after(&why, event.failures) {
                Some(pause) => return store.put_off_webhook_event(&event.id, pause).await,
                None => tracing::error!("the webhook's `{}` event was not delivered: {why}", event.kind),
            }
        }
        store.remove_webhook_event(&event.id).await
    }
}

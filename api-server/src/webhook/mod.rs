//! The operator's one webhook for review events. Its address is a secret too, so nothing here has `Debug`.

mod courier;
mod message;
mod outbox;

pub use courier::Patience;
pub use message::event_of;
pub use outbox::send_events;

use courier::Courier;
use std::sync::Arc;
use tokio::sync::{Notify, Semaphore};

/// None of these repeats what was given.
#[derive(Debug, thiserror::Error)]
pub enum WebhookError {
    #[error("the webhook's address must be a whole URL that starts with https:// or http://")]
    Address,
    #[error("the webhook's secret must be at least 16 characters, or whsec_ and at least 16 bytes in Base64")]
    Secret,
    #[error("the webhook cannot be sent from this system, which may have no root certificates")]
    Client,
}

#[derive(Clone)]
pub struct Webhook(Arc<Shared>);

struct Shared {
    courier: Courier,
    queued: Notify,
    /// Held during an attempt, and closed when the server stops.
    turn: Semaphore,
}

impl Webhook {
    pub fn new(url: &str, secret: &str, patience: Patience) -> Result<Self, WebhookError> {
        let courier = Courier::new(url, secret, patience)?;
        Ok(Self(Arc::new(Shared { courier, queued: Notify::new(), turn: Semaphore::new(1) })))
    }

    /// An event has been stored.
    pub(crate) fn wake(&self) {
        self.0.queued.notify_one();
    }

    /// Lets the attempt under way finish, and starts no other. The store must still be open, to note how it went.
    pub async fn drain(&self) {
        let _turn = self.0.turn.acquire().await;
        self.0.turn.close();
    }
}

//! The operator's one webhook for review events. Its address is a secret too, so nothing here has `Debug`.

mod courier;
mod message;

pub use courier::Patience;

use courier::Courier;
use flow_core::team::{Activity, Person};
use message::Message;
use std::sync::Arc;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

/// How many messages may wait, counting the one that is being sent.
const QUEUE: u32 = 256;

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
pub struct Webhook {
    queue: mpsc::UnboundedSender<(Message, OwnedSemaphorePermit)>,
    places: Arc<Semaphore>,
}

impl Webhook {
    /// Starts the task that sends the messages, one at a time and in order.
    pub fn start(url: &str, secret: &str, patience: Patience) -> Result<Self, WebhookError> {
        let courier = Courier::new(url, secret, patience)?;
        let (queue, mut waiting) = mpsc::unbounded_channel::<(Message, OwnedSemaphorePermit)>();
        tokio::spawn(async move {
            while let Some((message, _place)) = waiting.recv().await {
                if let Err(why) = courier.deliver(&message).await {
                    tracing::error!("the webhook's `{}` event was not delivered: {why}", message.event);
                }
            }
        });
        Ok(Self { queue, places: Arc::new(Semaphore::new(QUEUE as usize)) })
    }

    /// Queues a review event, without waiting, and passes over anything else. `site` is where people open this server.
    pub fn announce(&self, activity: &Activity, people: &[Person], site: &str) {
        let Some(message) = Message::of(activity, people, site) else { return };
        match self.places.clone().try_acquire_owned() {
            // It fails only once the runtime is stopping.
            Ok(place) => drop(self.queue.send((message, place))),
            Err(_) => tracing::error!("the webhook's `{}` event was dropped: {QUEUE} are waiting", message.event),
        }
    }

    /// Completes once every message has been delivered or given up. New ones are dropped meanwhile.
    pub async fn drain(&self) {
        drop(self.places.acquire_many(QUEUE).await);
    }
}

//! Signing and sending one message, as the Standard Webhooks specification has it.

use super::WebhookError;
use crate::outbound::{client_for, retry_after, web_address};
use crate::store::WebhookEvent;
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Client, StatusCode};
use sha2::Sha256;
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use url::Url;

const SHORTEST_KEY: usize = 16;
const ATTEMPTS: u32 = 5;
/// Each pause is this many times as long as the one before.
const BACK_OFF: u32 = 4;
/// A receiver that asks for longer would hold up every later message.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub struct Patience {
    /// For one attempt, from connecting to the answer.
    pub timeout: Duration,
    pub first_pause: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self { timeout: Duration::from_secs(10), first_pause: Duration::from_secs(1) }
    }
}

/// The client's own errors name the address, so they are not kept.
#[derive(Debug, thiserror::Error)]
pub enum Undelivered {
    #[error("the receiver did not answer in time")]
    Slow,
    #[error("the receiver could not be reached, or its certificate is not trusted")]
    Unreachable,
    /// With the pause that it asked for.
    #[error("the receiver answered {0}")]
    NotNow(StatusCode, Duration),
    #[error("the receiver answered {0}, which is not tried again or followed")]
    Refused(StatusCode),
}

pub struct Courier {
    client: Client,
    url: Url,
    signer: Hmac<Sha256>,
    pub patience: Patience,
}

impl Courier {
    pub fn new(url: &str, secret: &str, patience: Patience) -> Result<Self, WebhookError> {
        let url = web_address(url).ok_or(WebhookError::Address)?;
        let key = match secret.trim().strip_prefix("whsec_") {
            Some(encoded) => BASE64_STANDARD.decode(encoded).map_err(|_| WebhookError::Secret)?,
            None => secret.trim().into(),
        };
        let signer = Hmac::new_from_slice(&key).ok().filter(|_| key.len() >= SHORTEST_KEY);
        let signer = signer.ok_or(WebhookError::Secret)?;

        let client = client_for(&url).timeout(patience.timeout).build().map_err(|_| WebhookError::Client)?;
        Ok(Self { client, url, signer, patience })
    }

    /// None if the event is given up. It has failed `earlier` times before this one.
    pub fn pause_after(&self, failure: &Undelivered, earlier: u32) -> Option<Duration> {
        let asked = match failure {
            Undelivered::Slow | Undelivered::Unreachable => Duration::ZERO,
            Undelivered::NotNow(_, asked) if *asked <= LONGEST_PAUSE => *asked,
            Undelivered::NotNow(..) | Undelivered::Refused(_) => return None,
        };
        (earlier < ATTEMPTS - 1).then(|| asked.max(self.patience.first_pause * BACK_OFF.pow(earlier)))
    }

    /// Signed afresh, so that a late attempt does not look like a replay.
    pub async fn attempt(&self, WebhookEvent { id, body, .. }: &WebhookEvent) -> Result<(), Undelivered> {
        let timestamp = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let signature = self.signer.clone().chain_update(format!("{id}.{timestamp}.{body}")).finalize().into_bytes();
        let request = self.client.post(self.url.clone());
        let request = request
            .header(CONTENT_TYPE, "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", timestamp)
            .header("webhook-signature", format!("v1,{}", BASE64_STANDARD.encode(signature)));
        let failed = |why: reqwest::Error| if why.is_timeout() { Undelivered::Slow } else { Undelivered::Unreachable };
        let answer = request.body(body.clone()).send().await.map_err(failed)?;
        match answer.status().as_u16() {
            200..300 => Ok(()),
            408 | 429 | 500.. => {
                Err(Undelivered::NotNow(answer.status(), retry_after(answer.headers()).unwrap_or_default()))
            }
            _ => Err(Undelivered::Refused(answer.status())),
        }
    }
}

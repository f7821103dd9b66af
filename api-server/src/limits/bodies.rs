//! Reading a request's body: no more than its route takes, not for ever, and only so many large ones at once.

use super::{LARGE_BYTES, LEAST_BYTES_A_SECOND};
use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use axum::body::{Body, BodyDataStream, Bytes};
use axum::extract::Request;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_LENGTH;
use futures_util::StreamExt;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Instant, timeout};

/// The memory that a large body has been given. It is kept until the answer, for what is made of the body.
#[derive(Clone, Default)]
pub(super) struct Room(Arc<OnceLock<OwnedSemaphorePermit>>);

pub(super) fn announced_length(headers: &HeaderMap) -> Option<u64> {
    headers.get(CONTENT_LENGTH)?.to_str().ok()?.parse().ok()
}

/// One that announces too great a length is refused unread. `inspect` sees each part, and may refuse it.
pub async fn read_body(
    app: &App,
    request: Request,
    limit: usize,
    mut inspect: impl FnMut(&[u8]) -> ApiResult<()>,
) -> ApiResult<Bytes> {
    let (parts, body) = request.into_parts();
    let expected = announced_length(&parts.headers).unwrap_or(limit as u64);
    if expected > limit as u64 {
        return Err(ApiError::TooLarge(limit));
    }
    let (mut incoming, mut bytes) = (Incoming::new(body, limit, app.rates.patience), Vec::new());
    while let Some(part) = incoming.next().await? {
        if let Err(refusal) = inspect(&part) {
            drop(bytes);
            incoming.discard().await;
            return Err(refusal);
        }
        if bytes.len() <= LARGE_BYTES && incoming.received > LARGE_BYTES {
            if let Some(Err(refusal)) = parts.extensions.get::<SignedIn>().map(|who| app.rates.heavy(who)) {
                incoming.discard().await;
                return Err(refusal);
            }
            let permit = app.rates.room_for(expected as usize).await?;
            parts.extensions.get::<Room>().map(|room| room.0.set(permit));
            incoming.since = Instant::now();
            // Pages that are never written to cost nothing.
            bytes.reserve_exact((expected as usize).saturating_sub(bytes.len()));
        }
        bytes.extend_from_slice(&part);
    }
    Ok(bytes.into())
}

pub(super) struct Incoming {
    parts: BodyDataStream,
    limit: usize,
    patience: Duration,
    since: Instant,
    received: usize,
}

impl Incoming {
    pub fn new(body: Body, limit: usize, patience: Duration) -> Self {
        Self { parts: body.into_data_stream(), limit, patience, since: Instant::now(), received: 0 }
    }

    async fn next(&mut self) -> ApiResult<Option<Bytes>> {
        let earned = Duration::from_secs((self.received / LEAST_BYTES_A_SECOND) as u64);
        let left = (self.patience + earned).saturating_sub(self.since.elapsed()).min(self.patience);
        let part = timeout(left, self.parts.next()).await.map_err(|_| ApiError::Stalled)?;
        let part =
            part.transpose().map_err(|_| ApiError::BadRequest("The body was cut short. Send it again.".into()))?;
        self.received += part.as_ref().map_or(0, Bytes::len);
        if self.received > self.limit { Err(ApiError::TooLarge(self.limit)) } else { Ok(part) }
    }

    /// A client that is cut off while it sends does not hear why.
    pub async fn discard(mut self) {
        while let Ok(Some(_)) = self.next().await {}
    }
}

//! How many requests each caller may make. Each server counts for itself.

use super::{LARGE_NODES, PATIENCE, ROOM_BYTES};
use crate::accounts::{Client, spend};
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::store::TokenKind;
use flow_core::sync::FlowSummary;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use sha2::{Digest, Sha256};
use std::hash::Hash;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// How the paths end that go over a whole flow.
const WHOLE_FLOW_ROUTES: [&str; 9] =
    ["draft", "export", "conversion", "problems", "compare", "proposal", "diagram", "duplicate", "test-results"];

/// Requests a minute, all of which may come at once. Nought is no limit.
#[derive(Clone, Copy)]
pub struct Allowances {
    /// For each person's browsers together, and for each token.
    pub requests: u32,
    /// Of those, the ones that send or go over something large.
    pub heavy: u32,
    /// For each address, of requests that need a credential and have none that works.
    pub strangers: u32,
    /// For each part of a body.
    pub patience: Duration,
}

impl Default for Allowances {
    fn default() -> Self {
        Self { requests: 60_000, heavy: 300, strangers: 6_000, patience: PATIENCE }
    }
}

struct Meter<K: Clone + Eq + Hash>(Option<DefaultKeyedRateLimiter<K>>);

impl<K: Clone + Eq + Hash> Meter<K> {
    fn new(a_minute: u32) -> Self {
        Self(NonZeroU32::new(a_minute).map(|rate| RateLimiter::keyed(Quota::per_minute(rate))))
    }

    fn charge(&self, key: &K) -> ApiResult<()> {
        match self.0.as_ref().map_or(Ok(()), |limiter| spend(limiter, key)) {
            Err(ApiError::Throttled(seconds)) => Err(ApiError::RateLimited(seconds)),
            other => other,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Caller {
    Person(String),
    /// The hash of its secret.
    Token([u8; 32]),
}

impl Caller {
    fn token(secret: &str) -> Self {
        Self::Token(Sha256::digest(secret).into())
    }

    fn of(SignedIn { person, token }: &SignedIn) -> Self {
        if token.kind == TokenKind::Bearer { Self::token(&token.secret) } else { Self::Person(person.id.0.clone()) }
    }
}

pub struct Rates {
    requests: Meter<Caller>,
    heavy: Meter<Caller>,
    strangers: Meter<Client>,
    room: Arc<Semaphore>,
    pub(super) patience: Duration,
}

impl Rates {
    pub fn new(Allowances { requests, heavy, strangers, patience }: Allowances) -> Self {
        let room = Arc::new(Semaphore::new(ROOM_BYTES));
        Self {
            requests: Meter::new(requests),
            heavy: Meter::new(heavy),
            strangers: Meter::new(strangers),
            room,
            patience,
        }
    }

    pub fn member(&self, who: &SignedIn) -> ApiResult<()> {
        self.requests.charge(&Caller::of(who))
    }

    /// The holder of a flow's fetch or run token.
    pub fn agent(&self, secret: &str) -> ApiResult<()> {
        self.requests.charge(&Caller::token(secret))
    }

    pub fn stranger(&self, client: &Client) -> ApiResult<()> {
        self.strangers.charge(client)
    }

    /// A request about a flow, which may be heavy work.
    pub fn visit(&self, who: &SignedIn, flow: &FlowSummary, path: &str) -> ApiResult<()> {
        let goes_over_it = path.rsplit('/').next().is_some_and(|end| WHOLE_FLOW_ROUTES.contains(&end));
        if goes_over_it && flow.node_count > LARGE_NODES { self.heavy(who) } else { Ok(()) }
    }

    pub(super) fn heavy(&self, who: &SignedIn) -> ApiResult<()> {
        self.heavy.charge(&Caller::of(who))
    }

    /// Waits, in order, until a body of that size fits beside the others.
    pub(super) async fn room_for(&self, bytes: usize) -> ApiResult<OwnedSemaphorePermit> {
        self.room.clone().acquire_many_owned(bytes.min(ROOM_BYTES) as u32).await.map_err(ApiError::internal)
    }
}

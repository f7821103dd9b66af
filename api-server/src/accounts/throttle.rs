//! How fast passwords may be tried, and the model asked. Nothing is ever locked: each allowance comes back within seconds.
//! Tries at passwords are counted in the database, so that neither more servers nor a restart gives more of them.

use crate::http::error::{ApiError, ApiResult};
use crate::store::{Allowance, Store};
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use flow_core::team::PersonId;
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, DefaultKeyedRateLimiter, Quota, RateLimiter};
use std::convert::Infallible;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;
use std::time::Duration;

/// A whole team may be behind one address.
const BY_CLIENT: Allowance = Allowance { at_first: 60, then_one_every: Duration::from_secs(1) };
const BY_ACCOUNT: Allowance = Allowance { at_first: 10, then_one_every: Duration::from_secs(30) };
/// One turn of a preview may ask several times.
const BY_ASKER: Quota = Quota::per_minute(NonZeroU32::new(60).unwrap());
/// Beyond so many, those with their full allowance are forgotten.
const REMEMBERED: usize = 1024;

/// Where a request comes from. Forwarding headers are not believed, since anyone can send them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Client(Option<IpAddr>);

impl<S: Sync> FromRequestParts<S> for Client {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        Ok(Self(peer.map(|peer| match peer.ip().to_canonical() {
            // One subscriber has all the addresses that share the first half.
            IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() & (u128::MAX << 64)).into(),
            ip => ip,
        })))
    }
}

pub struct Throttle {
    store: Store,
    tidying: DefaultDirectRateLimiter,
    askers: DefaultKeyedRateLimiter<PersonId>,
}

impl Throttle {
    pub fn new(store: Store) -> Self {
        let tidying = RateLimiter::direct(Quota::per_minute(NonZeroU32::MIN));
        Self { store, tidying, askers: RateLimiter::keyed(BY_ASKER) }
    }

    /// A try by anyone at a sign-in name, whether or not that exists.
    pub async fn stranger(&self, client: &Client, sign_in_key: &str) -> ApiResult<()> {
        let address = client.0.map(|address| address.to_string()).unwrap_or_default();
        self.draw_on(&format!("client {address}"), BY_CLIENT).await?;
        self.draw_on(&format!("name {sign_in_key}"), BY_ACCOUNT).await
    }

    /// A try by the holder of a link, a sign-in or a known browser, whose allowance no stranger can use up.
    pub async fn holder(&self, id: &str) -> ApiResult<()> {
        self.draw_on(&format!("holder {id}"), BY_ACCOUNT).await
    }

    /// True once for each state of a single sign-on, on whichever server, until it is forgotten.
    pub async fn is_first_use(&self, state: &str, remembered_for: Duration) -> ApiResult<bool> {
        match self.draw_on(&format!("state {state}"), Allowance { at_first: 1, then_one_every: remembered_for }).await {
            Err(ApiError::Throttled(_)) => Ok(false),
            drawn => drawn.map(|()| true),
        }
    }

    async fn draw_on(&self, key: &str, allowance: Allowance) -> ApiResult<()> {
        if self.tidying.check().is_ok() {
            self.store.forget_whole_allowances().await?;
        }
        let wait = self.store.draw_on(key, allowance).await?;
        wait.map_or(Ok(()), |wait| Err(ApiError::Throttled(wait.as_millis().div_ceil(1000) as u64)))
    }

    /// A request to the model, which costs the operator money.
    pub fn asker(&self, person: &PersonId) -> ApiResult<()> {
        spend(&self.askers, person)
    }
}

pub fn spend<K: Clone + Eq + Hash>(limiter: &DefaultKeyedRateLimiter<K>, key: &K) -> ApiResult<()> {
    if limiter.len() > REMEMBERED {
        limiter.retain_recent();
    }
    limiter
        .check_key(key)
        .map_err(|until| ApiError::Throttled(until.wait_time_from(limiter.clock().now()).as_secs() + 1))
}

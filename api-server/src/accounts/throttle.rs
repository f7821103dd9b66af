//! How fast passwords may be tried, and the model asked. Nothing is ever locked: each allowance comes back within seconds.

use crate::http::error::{ApiError, ApiResult};
use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use flow_core::team::PersonId;
use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};
use std::convert::Infallible;
use std::hash::Hash;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::num::NonZeroU32;

/// A whole team may be behind one address.
const BY_CLIENT: Quota = Quota::per_minute(NonZeroU32::new(60).unwrap());
const BY_ACCOUNT: Quota = Quota::per_minute(NonZeroU32::new(2).unwrap()).allow_burst(NonZeroU32::new(10).unwrap());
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
    clients: DefaultKeyedRateLimiter<Client>,
    accounts: DefaultKeyedRateLimiter<String>,
    holders: DefaultKeyedRateLimiter<String>,
    askers: DefaultKeyedRateLimiter<PersonId>,
}

impl Throttle {
    pub fn new() -> Self {
        let by_account = || RateLimiter::keyed(BY_ACCOUNT);
        Self {
            clients: RateLimiter::keyed(BY_CLIENT),
            accounts: by_account(),
            holders: by_account(),
            askers: RateLimiter::keyed(BY_ASKER),
        }
    }

    /// A try by anyone at a sign-in name, whether or not that exists.
    pub fn stranger(&self, client: &Client, sign_in_key: &str) -> ApiResult<()> {
        spend(&self.clients, client)?;
        spend(&self.accounts, &sign_in_key.to_owned())
    }

    /// A try by the holder of a link, a sign-in or a known browser, whose allowance no stranger can use up.
    pub fn holder(&self, id: &str) -> ApiResult<()> {
        spend(&self.holders, &id.to_owned())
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

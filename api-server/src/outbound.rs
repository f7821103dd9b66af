//! What all requests to other servers share.

use reqwest::header::{HeaderMap, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, redirect};
use std::net::IpAddr;
use std::time::{Duration, SystemTime};
use url::Url;

/// A client for one address. It follows no redirect, so what it sends reaches nobody else.
pub fn client_for(url: &Url) -> ClientBuilder {
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, but the database driver has built it already")]
    let provider = rustls::crypto::ring::default_provider();
    // It fails only if there is one already.
    provider.install_default().ok();
    let client = Client::builder()
        .user_agent(concat!("Turnwise/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none());
    if is_loopback(url) { client.no_proxy() } else { client }
}

pub fn web_address(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// It is a number of seconds or a date.
pub(crate) fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let given = headers.get(RETRY_AFTER)?.to_str().ok()?;
    let until = || httpdate::parse_http_date(given).ok()?.duration_since(SystemTime::now()).ok();
    given.parse().ok().map(Duration::from_secs).or_else(until)
}

/// A proxy would take such an address for its own.
pub(crate) fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

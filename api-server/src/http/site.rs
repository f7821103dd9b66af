//! The names that the server answers to, and the pages that may call it.

use super::error::{ApiError, ApiResult};
use crate::App;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};
use axum::middleware::Next;
use axum::response::Response;
use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use url::{Host, Url};

/// The address that people open, where that is not the one that the server listens on.
#[derive(Clone, Debug)]
pub struct PublicUrl(Url);

impl FromStr for PublicUrl {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = Self(url.ok_or("give a whole address, such as https://flows.example.com")?);
        let is_bare = url.0.as_str() == format!("{url}/");
        is_bare.then_some(url).ok_or("Turnwise needs a host name or port of its own: leave out everything after it")
    }
}

impl fmt::Display for PublicUrl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.origin().ascii_serialization())
    }
}

pub struct Site {
    pub listening: SocketAddr,
    /// The host that it was told to listen on, which may be a name.
    pub host: String,
    pub public_url: Option<PublicUrl>,
}

impl Site {
    /// Where to open it, with no slash at the end.
    pub fn url(&self) -> String {
        match &self.public_url {
            Some(url) => url.to_string(),
            None if self.listening.ip().is_unspecified() => format!("http://127.0.0.1:{}", self.listening.port()),
            None => format!("http://{}", self.listening),
        }
    }

    /// Where to open it, for a link that the sender of a request will pass on. `guard` has checked its host.
    pub(crate) fn url_for(&self, headers: &HeaderMap) -> String {
        let asked = headers.get(HOST).and_then(|host| host.to_str().ok()).filter(|_| self.public_url.is_none());
        asked.map_or_else(|| self.url(), |host| format!("http://{host}"))
    }

    pub(crate) fn is_https(&self) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.0.scheme() == "https")
    }

    fn is_public(&self, host: &Host<&str>) -> bool {
        self.public_url.as_ref().is_some_and(|url| url.0.host().as_ref() == Some(host))
    }

    /// On any port, so that tunnels and containers work.
    fn answers_to(&self, host: &Host<&str>) -> bool {
        let is_own = |ip: IpAddr| ip.is_loopback() || (ip == self.listening.ip() && !ip.is_unspecified());
        self.is_public(host)
            || match *host {
                Host::Domain(name) => {
                    name == "localhost" || name.ends_with(".localhost") || name.eq_ignore_ascii_case(&self.host)
                }
                Host::Ipv4(ip) => is_own(ip.into()),
                Host::Ipv6(ip) => is_own(ip.into()),
            }
    }

    fn admit(&self, request: &Request) -> ApiResult<()> {
        let header = |name| request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let authority = header(HOST).unwrap_or_default();
        let unknown = || ApiError::UnknownHost(authority.to_string());
        let direct: PublicUrl = format!("http://{authority}").parse().map_err(|_| unknown())?;
        let host = direct.0.host().ok_or_else(unknown)?;
        // An orchestrator probes a container by whatever address it gave it.
        let is_probe = match request.uri().path() {
            "/healthz" | "/readyz" => !matches!(host, Host::Domain(_)),
            // It takes a token of its own, which no page has.
            "/metrics" => true,
            _ => false,
        };
        if !self.answers_to(&host) && !is_probe {
            return Err(unknown());
        }
        let Some(origin) = header(ORIGIN) else { return Ok(()) };
        let is_public_page = self.public_url.as_ref().is_some_and(|url| url.to_string() == origin);
        // A page served without TLS under the public name is not ours.
        let is_same_page = direct.to_string() == origin && !(self.is_https() && self.is_public(&host));
        if is_public_page || is_same_page { Ok(()) } else { Err(ApiError::ForeignOrigin(origin.into())) }
    }
}

pub async fn guard(State(app): State<App>, request: Request, next: Next) -> ApiResult<Response> {
    app.site.admit(&request)?;
    Ok(next.run(request).await)
}

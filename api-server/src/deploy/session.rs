//! The requests of one deploy, with the cookies and the CSRF token that pass between them.

use super::Target;
use cookie::Cookie;
use flow_core::deploy::{Connection, Request, Trouble};
use percent_encoding::percent_decode_str;
use reqwest::header::{ACCEPT, CONTENT_TYPE, COOKIE, SET_COOKIE};
use reqwest::{Method, Response, StatusCode};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::error::Error;
use tokio::runtime::Handle;

const CSRF_COOKIE: &str = "XSRF-TOKEN";
const CSRF_HEADER: &str = "X-XSRF-TOKEN";

/// The list holds every flow of the agent, whole.
const MOST_REPLY_BYTES: usize = 512 << 20;
const MOST_QUOTED_CHARS: usize = 240;

pub struct Session {
    target: Target,
    runtime: Handle,
    cookies: BTreeMap<String, String>,
    /// The header's name, and the token.
    csrf: Option<(String, String)>,
}

impl Connection for Session {
    fn send(&mut self, path: &[&str], request: Request<'_>) -> Result<Json, Trouble> {
        let (runtime, agent) = (self.runtime.clone(), self.target.agent.clone());
        if self.csrf.is_none() {
            let reply = runtime.block_on(self.exchange(&["api", "csrf"], Request::Get))?;
            let text = |name: &str| reply[name].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
            let token =
                text("token").ok_or_else(|| "GET /api/csrf gave no token. Is this Turing's address?".to_owned())?;
            self.csrf = Some((text("headerName").unwrap_or_else(|| CSRF_HEADER.into()), token));
        }
        runtime.block_on(self.exchange(&[&["api", "ai-agent", agent.as_str()][..], path].concat(), request))
    }
}

impl Session {
    pub fn new(target: Target) -> Self {
        Self { target, runtime: Handle::current(), cookies: BTreeMap::new(), csrf: None }
    }

    async fn exchange(&mut self, path: &[&str], request: Request<'_>) -> Result<Json, Trouble> {
        let mut url = self.target.url.clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().extend(path);
        }
        let (method, body) = match request {
            Request::Get => (Method::GET, None),
            Request::Post(body) => (Method::POST, Some(body)),
            Request::Put(body) => (Method::PUT, Some(body)),
            Request::Delete => (Method::DELETE, None),
        };
        let (asked, (name, proof)) = (format!("{method} {}", url.path()), self.target.proof.clone());
        let mut sending =
            self.target.client.request(method, url).header(name, proof).header(ACCEPT, "application/json");
        if let Some((name, token)) = &self.csrf {
            sending = sending.header(name.as_str(), token.as_str());
        }
        if !self.cookies.is_empty() {
            let pairs: Vec<String> = self.cookies.iter().map(|(name, value)| format!("{name}={value}")).collect();
            sending = sending.header(COOKIE, pairs.join("; "));
        }
        if let Some(body) = body {
            sending = sending.header(CONTENT_TYPE, "application/json").body(body.to_string());
        }

        let failed = |why: reqwest::Error| {
            let advice = if why.is_connect() { " (check the address, and that Turing is running)" } else { "" };
            Trouble::from(format!("{asked} failed: {}{advice}", cause_of(&why)))
        };
        let mut response = sending.send().await.map_err(failed)?;
        self.keep_cookies(&response);
        let (status, mut bytes) = (response.status(), Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            if bytes.len() + chunk.len() > MOST_REPLY_BYTES {
                return Err(format!("{asked} gave a reply of more than {} MB", MOST_REPLY_BYTES >> 20).into());
            }
            bytes.extend_from_slice(&chunk);
        }
        if !status.is_success() {
            let message = format!("{asked} failed with {status}{}{}", self.quoted(&bytes), advice(status));
            return Err(Trouble { status: Some(status.as_u16()), message });
        }
        let json = if bytes.is_empty() { Ok(Json::Null) } else { serde_json::from_slice(&bytes) };
        json.map_err(|_| format!("{asked} gave a reply that is not JSON{}", self.quoted(&bytes)).into())
    }

    /// The server empties a cookie just before it gives the next one.
    fn keep_cookies(&mut self, response: &Response) {
        let lines = response.headers().get_all(SET_COOKIE).into_iter().filter_map(|line| line.to_str().ok());
        for cookie in lines.filter_map(|line| Cookie::parse(line).ok()).filter(|cookie| !cookie.value().is_empty()) {
            if let (CSRF_COOKIE, Some((_, token))) = (cookie.name(), &mut self.csrf) {
                *token = percent_decode_str(cookie.value()).decode_utf8_lossy().into_owned();
            }
            self.cookies.insert(cookie.name().into(), cookie.value().into());
        }
    }

    /// The start of a reply on one line, after a colon. An error page may quote the request's headers.
    fn quoted(&self, body: &[u8]) -> String {
        let session = self.cookies.values().chain(self.csrf.iter().map(|(_, token)| token)).filter(|it| it.len() >= 8);
        let secrets = self.target.secrets.iter().chain(session);
        let text = secrets.fold(String::from_utf8_lossy(body).into_owned(), |text, secret| text.replace(secret, "***"));
        let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
        let start: String =
            words.flat_map(|word| " ".chars().chain(word.chars())).take(MOST_QUOTED_CHARS + 1).collect();
        if start.is_empty() { start } else { format!(":{start}") }
    }
}

fn advice(status: StatusCode) -> &'static str {
    match status.as_u16() {
        300..=399 => " (redirects are not followed: check the address, and that it starts with https:// if it should)",
        401 => " (check the user name and password, or the token)",
        403 => " (the user needs the authority to view, create and edit AI agents)",
        404 => " (check the address and the agent's id)",
        _ => "",
    }
}

/// The client's own message only names the address. The last cause says what happened.
fn cause_of(error: &reqwest::Error) -> String {
    let causes = std::iter::successors(Some(error as &dyn Error), |&cause| cause.source());
    match causes.last() {
        Some(cause) if !error.is_timeout() => cause.to_string(),
        _ => "the server did not answer in time".into(),
    }
}

//! The server that flows are deployed to. It holds a password, so nothing here has `Debug`.

mod session;

use crate::outbound::{client_for, web_address};
use base64::prelude::{BASE64_STANDARD, Engine};
use flow_core::deploy::{Destination, Options, PLATFORM, Release, Report};
use reqwest::Client;
use reqwest::header::{AUTHORIZATION, HeaderName, HeaderValue};
use session::Session;
use std::time::Duration;
use url::Url;

pub enum Credentials {
    Password { username: String, password: String },
    Token(String),
}

/// None of these repeats what was given.
#[derive(Debug, thiserror::Error)]
pub enum TargetError {
    #[error("Turing's address must be a whole URL that starts with https:// or http://, with no password or query")]
    Address,
    #[error("the agent's id must not be blank, or only dots")]
    Agent,
    #[error("Turing's token has a character that cannot be sent, such as a line break")]
    Token,
    #[error("no request can be sent from this system, which may have no root certificates")]
    Client,
}

#[derive(Clone)]
pub struct Target {
    client: Client,
    url: Url,
    agent: String,
    proof: (HeaderName, HeaderValue),
    /// The credentials in each spelling in which a server might quote them.
    secrets: Vec<String>,
}

impl Target {
    /// `timeout` is for each request.
    pub fn new(url: &str, agent: &str, credentials: Credentials, timeout: Duration) -> Result<Self, TargetError> {
        let is_plain = |url: &Url| {
            url.username().is_empty() && url.password().is_none() && url.query().is_none() && url.fragment().is_none()
        };
        let url = web_address(url.trim().trim_end_matches('/')).filter(is_plain).ok_or(TargetError::Address)?;
        let agent = agent.trim().to_owned();
        if agent.trim_matches('.').is_empty() {
            return Err(TargetError::Agent);
        }
        let (name, value, mut secrets) = match credentials {
            Credentials::Password { username, password } => {
                let pair = BASE64_STANDARD.encode(format!("{username}:{password}"));
                (AUTHORIZATION, format!("Basic {pair}"), vec![pair, password])
            }
            Credentials::Token(token) => {
                (HeaderName::from_static("key"), token.trim().to_owned(), vec![token.trim().to_owned()])
            }
        };
        let in_json =
            |secret: &String| serde_json::Value::from(secret.as_str()).to_string().trim_matches('"').to_owned();
        secrets.extend(secrets.last().map(in_json));
        secrets.retain(|secret| !secret.is_empty());
        let mut value = HeaderValue::try_from(value).map_err(|_| TargetError::Token)?;
        value.set_sensitive(true);
        let client = client_for(&url).timeout(timeout).build().map_err(|_| TargetError::Client)?;
        Ok(Self { client, url, agent, proof: (name, value), secrets })
    }

    pub fn destination(&self) -> Destination {
        let url = self.url.as_str().trim_end_matches('/').into();
        Destination { platform: PLATFORM.into(), url, agent: self.agent.clone() }
    }

    /// It runs to its end on a thread of its own, even if the caller stops waiting.
    pub async fn deploy(&self, release: Release, options: Options) -> Report {
        let mut session = Session::new(self.clone());
        let running = tokio::task::spawn_blocking(move || release.deploy(&mut session, options));
        running.await.unwrap_or_else(|cause| Report { failure: Some(cause.to_string()), ..Report::default() })
    }
}

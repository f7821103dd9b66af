//! The tokens that a browser keeps: its session, the mark of having signed in before, and a single sign-on under way.

use super::error::ApiResult;
use crate::App;
use crate::sso::CALLBACK_PATH;
use crate::store::{Token, TokenKind};
use axum::extract::FromRequestParts;
use axum::http::HeaderName;
use axum::http::header::{COOKIE, SET_COOKIE};
use axum::http::request::Parts;
use axum::response::AppendHeaders;
use cookie::{Cookie, SameSite};
use flow_core::team::PersonId;
use std::convert::Infallible;
use std::time::Duration;

pub const SESSION_LIFETIME: Duration = Duration::from_hours(30 * 24);
const MARK_LIFETIME: Duration = Duration::from_hours(365 * 24);

type SetCookies = AppendHeaders<Vec<(HeaderName, String)>>;

/// The cookies that a request came with.
pub struct Jar {
    app: App,
    sent: Vec<Cookie<'static>>,
}

impl FromRequestParts<App> for Jar {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self::of(parts, app))
    }
}

impl Jar {
    pub fn of(parts: &Parts, app: &App) -> Self {
        let lines = parts.headers.get_all(COOKIE).iter().map(|line| String::from_utf8_lossy(line.as_bytes()));
        Self { app: app.clone(), sent: lines.flat_map(Cookie::split_parse).flatten().map(Cookie::into_owned).collect() }
    }

    pub fn token(&self, kind: TokenKind) -> Option<Token> {
        let name = self.name(kind);
        self.sent
            .iter()
            .find(|cookie| cookie.name() == name)
            .map(|cookie| Token { kind, secret: cookie.value().into() })
    }

    pub async fn mark_for(&self, person: &PersonId) -> ApiResult<Token> {
        Ok(self.app.store.issue_token(person, TokenKind::Browser, Some(MARK_LIFETIME)).await?)
    }

    /// Has the browser keep these, and ends the ones that they replace.
    pub async fn keep(&self, tokens: &[Token]) -> ApiResult<SetCookies> {
        let mut headers = Vec::new();
        for token in tokens {
            if let Some(replaced) = self.token(token.kind) {
                self.app.store.spend_token(&replaced).await?;
                self.app.live.access_changed();
            }
            let lifetime = if token.kind == TokenKind::Browser { MARK_LIFETIME } else { SESSION_LIFETIME };
            headers.push(self.header(token.kind, &token.secret, lifetime));
        }
        Ok(AppendHeaders(headers))
    }

    pub fn forget_session(&self) -> SetCookies {
        AppendHeaders(vec![self.header(TokenKind::Session, "", Duration::ZERO)])
    }

    /// Has the browser bring `value` back from the provider. Each attempt has a cookie of its own, since tabs may overlap.
    pub fn carry(&self, state: &str, value: &str, lifetime: Duration) -> SetCookies {
        AppendHeaders(vec![self.setting(self.attempt_name(state), value, CALLBACK_PATH, lifetime)])
    }

    pub fn carried(&self, state: &str) -> Option<&str> {
        let name = self.attempt_name(state);
        self.sent.iter().find(|cookie| cookie.name() == name).map(Cookie::value)
    }

    fn attempt_name(&self, state: &str) -> String {
        format!("{}_sso_{state:.8}", self.app.cookie_name)
    }

    fn name(&self, kind: TokenKind) -> String {
        format!("{}{}", self.app.cookie_name, if kind == TokenKind::Browser { "_browser" } else { "" })
    }

    fn header(&self, kind: TokenKind, secret: &str, lifetime: Duration) -> (HeaderName, String) {
        self.setting(self.name(kind), secret, "/", lifetime)
    }

    fn setting(&self, name: String, value: &str, path: &str, lifetime: Duration) -> (HeaderName, String) {
        let cookie = Cookie::build((name, value)).path(path).http_only(true).same_site(SameSite::Lax);
        let max_age = cookie::time::Duration::seconds(lifetime.as_secs() as i64);
        (SET_COOKIE, cookie.secure(self.app.site.is_https()).max_age(max_age).to_string())
    }
}

//! Permission is an argument type: a handler cannot reach a flow without it.

use super::cookies::Jar;
use super::error::{ApiError, ApiResult};
use crate::App;
use crate::accounts::Client;
use crate::store::{Token, TokenKind};
use axum::extract::{FromRequestParts, Path};
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use flow_core::sync::FlowSummary;
use flow_core::team::{Person, Role};

/// Anyone in the team.
#[derive(Clone)]
pub struct SignedIn {
    pub person: Person,
    /// The session or bearer token that let the request in.
    pub token: Token,
}

impl FromRequestParts<App> for SignedIn {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        if let Some(known) = parts.extensions.get::<Self>() {
            return Ok(known.clone());
        }
        let bearer = bearer_secret(parts).map(|secret| Token { kind: TokenKind::Bearer, secret });
        let session = Jar::of(parts, app).token(TokenKind::Session);
        // A proxy may add a bearer token of its own.
        for token in [bearer, session].into_iter().flatten() {
            if let Some(person) = app.store.holder(&token).await? {
                crate::operating::requests::note_person(&person.id);
                let signed_in = Self { person, token };
                parts.extensions.insert(signed_in.clone());
                return app.rates.member(&signed_in).map(|()| signed_in);
            }
        }
        let Ok(client) = Client::from_request_parts(parts, app).await;
        app.rates.stranger(&client).and(Err(ApiError::SignedOut))
    }
}

pub fn bearer_secret(parts: &Parts) -> Option<String> {
    parts.headers.get_all(AUTHORIZATION).iter().find_map(|value| {
        let value = String::from_utf8_lossy(value.as_bytes());
        let (_, secret) = value.split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))?;
        Some(secret.trim().into())
    })
}

macro_rules! permission {
    ($name:ident, $least:ident) => {
        /// Someone with at least that role, which the route's OpenAPI entry must name.
        pub struct $name(pub Person);

        impl FromRequestParts<App> for $name {
            type Rejection = ApiError;

            async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
                let SignedIn { person, .. } = SignedIn::from_request_parts(parts, app).await?;
                if person.role >= Role::$least { Ok(Self(person)) } else { Err(ApiError::NeedsRole(Role::$least)) }
            }
        }
    };
}

permission!(CanReview, Reviewer);
permission!(CanEdit, Editor);
permission!(CanAdminister, Admin);

/// The flow that the path names, for someone who may see it.
pub struct FlowAccess(pub FlowSummary);

impl FromRequestParts<App> for FlowAccess {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        #[derive(serde::Deserialize)]
        struct Named {
            id: String,
        }
        let who = SignedIn::from_request_parts(parts, app).await?;
        let id = Path::<Named>::from_request_parts(parts, app).await.ok().map(|Path(Named { id })| id);
        let id = id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or(ApiError::NoSuchFlow)?;
        let flow = app.store.flow(&id).await?.ok_or(ApiError::NoSuchFlow)?;
        app.rates.visit(&who, &flow, parts.uri.path()).map(|()| Self(flow))
    }
}

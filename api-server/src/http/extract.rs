//! Permission is an argument type: a handler cannot reach a flow without it.

use super::cookies::Jar;
use super::error::{ApiError, ApiResult};
use crate::App;
use crate::drafts::heavy;
use crate::store::{Token, TokenKind};
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::header::{AUTHORIZATION, CONTENT_LENGTH};
use axum::http::request::Parts;
use flow_core::limits::MAX_FILE_BYTES;
use flow_core::sync::FlowSummary;
use flow_core::team::{Person, Role};
use serde::de::DeserializeOwned;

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
                let signed_in = Self { person, token };
                parts.extensions.insert(signed_in.clone());
                return Ok(signed_in);
            }
        }
        Err(ApiError::SignedOut)
    }
}

pub(super) fn bearer_secret(parts: &Parts) -> Option<String> {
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
        SignedIn::from_request_parts(parts, app).await?;
        let id = Path::<Named>::from_request_parts(parts, app).await.ok().map(|Path(Named { id })| id);
        let id = id.filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or(ApiError::NoSuchFlow)?;
        app.store.flow(&id).await?.map(Self).ok_or(ApiError::NoSuchFlow)
    }
}

/// A body of any content type. One that announces too great a length is refused unread.
pub struct Upload<const LIMIT: usize = MAX_FILE_BYTES>(pub Bytes);

impl<const LIMIT: usize> FromRequest<App> for Upload<LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &App) -> ApiResult<Self> {
        let announced = request.headers().get(CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
        if announced.is_some_and(|length: u64| length > LIMIT as u64) {
            return Err(ApiError::TooLarge(LIMIT));
        }
        // The only other failure is a lost connection, where nobody hears the answer.
        to_bytes(request.into_body(), LIMIT).await.map(Self).map_err(|_| ApiError::TooLarge(LIMIT))
    }
}

/// A JSON body, whatever its content type says.
pub struct JsonBody<T, const LIMIT: usize = { 1 << 20 }>(pub T);

impl<T: DeserializeOwned + Send + 'static, const LIMIT: usize> FromRequest<App> for JsonBody<T, LIMIT> {
    type Rejection = ApiError;

    async fn from_request(request: Request, app: &App) -> ApiResult<Self> {
        let Upload::<LIMIT>(bytes) = Upload::from_request(request, app).await?;
        let parsed = heavy(move || serde_json::from_slice(&bytes)).await?;
        parsed.map(Self).map_err(misread)
    }
}

pub fn misread(why: serde_json::Error) -> ApiError {
    ApiError::BadRequest(format!("The body is not the JSON expected here: {why}."))
}

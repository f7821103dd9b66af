//! Every refusal is a `Problem`. Internal causes go to the log only.

use crate::store::{Outage, StoreError};
use axum::Json;
use axum::body::to_bytes;
use axum::http::header::{ALLOW, CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use flow_core::check::Finding;
use flow_core::convert::ConvertError;
use flow_core::edit::{Cause, Conflict};
use flow_core::limits::{Excess, MAX_FILE_BYTES};
use flow_core::run::{FailureKind, ModelFailure};
use flow_core::secrets;
use flow_core::sync::{Problem, Revision};
use flow_core::syntax::{ReadError, WriteError};
use flow_core::team::Role;
use flow_core::{Key, words};
use serde::Serialize;

pub const PROBLEM_JSON: &str = "application/problem+json";

/// After an outage, or while the server is busy or stopping.
const RETRY_SECONDS: u64 = 2;

pub type ApiResult<T> = Result<T, ApiError>;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    #[error("You are signed out. Sign in, or send an API token from your account page or `turnwise token`.")]
    SignedOut,
    /// A code, and why a password or a link did not let someone in.
    #[error("{1}")]
    NotAdmitted(&'static str, &'static str),
    /// The seconds to wait.
    #[error("There have been too many tries. Try again in {} second{}.", .0, if *.0 == 1 { "" } else { "s" })]
    Throttled(u64),
    /// The seconds to wait. Nothing was done, so the request can be made again as it is.
    #[error("There have been too many requests. Try again in {}.", flow_core::words::counted(*.0 as usize, "second"))]
    RateLimited(u64),
    #[error("The request's body stopped arriving, or came too slowly. Send it again.")]
    Stalled,
    #[error("That needs the role of {}. An admin can change yours.", .0.name())]
    NeedsRole(Role),
    /// A code, and why this person may not do that.
    #[error("{1}")]
    Forbidden(&'static str, String),
    /// A code, and why that cannot be done as things stand.
    #[error("{1}")]
    NotNow(&'static str, String),
    /// A code, and why what was sent cannot be acted on.
    #[error("{1}")]
    Unprocessable(&'static str, String),
    #[error("{0} The conversation is as it was, so you can try again.")]
    Model(ModelFailure),
    /// Why single sign-on cannot begin.
    #[error("{0}")]
    ProviderDown(String),
    /// Its noun.
    #[error("There is no such {0}. It may have been removed, or the address may be wrong.")]
    NoSuch(&'static str),
    #[error(
        "This server does not answer to the name `{0}`. If it should, start it with --public-url and the address that people open."
    )]
    UnknownHost(String),
    #[error(
        "This server takes no requests from pages at `{0}`. If that is its own address, start it with --public-url and that address."
    )]
    ForeignOrigin(String),
    #[error("There is nothing at this address. The API's routes are listed at /api/openapi.json.")]
    NotFound,
    #[error("There is no such flow. It may have been deleted for ever.")]
    NoSuchFlow,
    #[error("This address does not take that method. The `Allow` header lists those that it takes.")]
    WrongMethod,
    #[error("This flow is in the bin. Restore it to change it.")]
    InBin,
    #[error("Only a flow in the bin can be deleted for ever. Move it to the bin first.")]
    NotInBin,
    #[error("The change was not saved: {0}.")]
    Conflict(Conflict),
    #[error("The flow has changed in the meantime, and is now at revision {0}. Fetch it again, and try once more.")]
    Stale(Revision),
    #[error("{}", too_large(*.0))]
    TooLarge(usize),
    #[error("The change was not saved: it would take the file past the limit of {0}.")]
    Outgrown(Excess),
    #[error("{}.", capitalised(.0))]
    Unreadable(#[from] ReadError),
    #[error("{}.", capitalised(.0))]
    Unwritable(#[from] WriteError),
    #[error("{}.", capitalised(.0))]
    UnsupportedFormat(String),
    #[error("The flow has faults that must be mended first:{}", listed(.0))]
    Faults(Vec<Finding>),
    #[error("Too many changes are arriving for this flow at once. Send it again.")]
    Busy,
    #[error("{0}")]
    Outage(Outage),
    #[error("The server is stopping. Connect again.")]
    Stopping,
    #[error("That revision is so old that the edits made since are no longer kept one by one. Open the flow again.")]
    Compacted,
    #[error("Something went wrong in the server. Try again; its log has the cause.")]
    Internal,
}

/// A refusal, as `application/problem+json`.
#[derive(Serialize, utoipa::ToSchema)]
pub struct Refusal<'a> {
    #[serde(flatten)]
    problem: Problem,
    /// With the code `faults`, all that stands in the way of a conversion.
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<&'a [Finding]>,
    /// With a status of 500 or more, what to look for in the server's log.
    #[serde(skip_serializing_if = "Option::is_none")]
    request_id: Option<String>,
}

impl ApiError {
    pub fn internal(cause: impl std::fmt::Display) -> Self {
        tracing::error!("{}", secrets::mask(&cause.to_string()));
        Self::Internal
    }

    pub fn outage(&self) -> Option<Outage> {
        if let Self::Outage(outage) = self { Some(*outage) } else { None }
    }

    pub fn detail(&self) -> String {
        secrets::mask(&self.to_string())
    }

    pub fn status_and_code(&self) -> (StatusCode, &str) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad-request"),
            Self::UnsupportedFormat(_) => (StatusCode::BAD_REQUEST, "unsupported-format"),
            Self::SignedOut => (StatusCode::UNAUTHORIZED, "signed-out"),
            Self::NotAdmitted(code, _) => (StatusCode::UNAUTHORIZED, code),
            Self::Throttled(_) => (StatusCode::TOO_MANY_REQUESTS, "throttled"),
            Self::RateLimited(_) => (StatusCode::TOO_MANY_REQUESTS, "rate-limited"),
            Self::Stalled => (StatusCode::REQUEST_TIMEOUT, "timed-out"),
            Self::ProviderDown(_) => (StatusCode::SERVICE_UNAVAILABLE, "provider-down"),
            Self::NeedsRole(_) => (StatusCode::FORBIDDEN, "needs-role"),
            Self::Forbidden(code, _) => (StatusCode::FORBIDDEN, code),
            Self::NotNow(code, _) => (StatusCode::CONFLICT, code),
            Self::UnknownHost(_) => (StatusCode::FORBIDDEN, "unknown-host"),
            Self::ForeignOrigin(_) => (StatusCode::FORBIDDEN, "foreign-origin"),
            Self::NotFound | Self::NoSuchFlow | Self::NoSuch(_) => (StatusCode::NOT_FOUND, "not-found"),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "wrong-method"),
            Self::InBin => (StatusCode::CONFLICT, "in-bin"),
            Self::NotInBin => (StatusCode::CONFLICT, "not-in-bin"),
            Self::Conflict(_) => (StatusCode::CONFLICT, "conflict"),
            Self::Stale(_) => (StatusCode::CONFLICT, "stale-revision"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too-large"),
            Self::Outgrown(excess) => (StatusCode::UNPROCESSABLE_ENTITY, excess.code()),
            Self::Unreadable(error) => (StatusCode::UNPROCESSABLE_ENTITY, &error.code),
            Self::Unwritable(_) => (StatusCode::UNPROCESSABLE_ENTITY, "unwritable"),
            Self::Faults(_) => (StatusCode::UNPROCESSABLE_ENTITY, "faults"),
            Self::Unprocessable(code, _) => (StatusCode::UNPROCESSABLE_ENTITY, code),
            Self::Model(failure) => match failure.kind {
                FailureKind::TimedOut => (StatusCode::GATEWAY_TIMEOUT, "model-timed-out"),
                FailureKind::NoKey | FailureKind::RateLimited | FailureKind::Unavailable => {
                    (StatusCode::SERVICE_UNAVAILABLE, "model-unavailable")
                }
                _ => (StatusCode::BAD_GATEWAY, "model-failed"),
            },
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
            Self::Busy | Self::Outage(Outage::Busy) => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            Self::Outage(Outage::Full | Outage::Unwritable) => (StatusCode::INSUFFICIENT_STORAGE, "disk-full"),
            Self::Outage(_) => (StatusCode::SERVICE_UNAVAILABLE, "database-unavailable"),
            Self::Stopping => (StatusCode::SERVICE_UNAVAILABLE, "stopping"),
            Self::Compacted => (StatusCode::GONE, "compacted"),
        }
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        if let StoreError::Compacted = error {
            return Self::Compacted;
        }
        let logged = Self::internal(&error);
        error.outage().map_or(logged, Self::Outage)
    }
}

impl From<ConvertError> for ApiError {
    fn from(error: ConvertError) -> Self {
        match error {
            ConvertError::Unsupported(why) => Self::UnsupportedFormat(why),
            ConvertError::Faults(findings) => Self::Faults(findings),
            ConvertError::Write(error) => error.into(),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let (status, code) = self.status_and_code();
        let (position, conflict, findings) = match &self {
            Self::Unreadable(error) => (Some(error.position), None, None),
            Self::Conflict(conflict) => (None, Some(conflict.clone()), None),
            // So that a tab sets the batch aside, and does not send it for ever ahead of those that would fit.
            Self::Outgrown(_) => {
                (None, Some(Conflict { key: Key::ROOT, cause: Cause::Malformed, mine: None, theirs: None }), None)
            }
            Self::Faults(findings) => (findings.first().map(|first| first.position), None, Some(&findings[..])),
            _ => (None, None, None),
        };
        let problem = Problem {
            status: status.as_u16(),
            title: status.canonical_reason().unwrap_or_default().into(),
            detail: self.detail(),
            code: code.into(),
            line: position.map(|at| at.line),
            column: position.map(|at| at.column),
            conflict,
        };
        let advice = match self {
            Self::Throttled(seconds) | Self::RateLimited(seconds) => Some([(RETRY_AFTER, seconds.to_string())]),
            Self::Busy | Self::Outage(_) | Self::Stopping => Some([(RETRY_AFTER, RETRY_SECONDS.to_string())]),
            _ => (status == StatusCode::UNAUTHORIZED).then(|| [(WWW_AUTHENTICATE, "Bearer".into())]),
        };
        let request_id = crate::operating::requests::current_id().filter(|_| status.is_server_error());
        (status, [(CONTENT_TYPE, PROBLEM_JSON)], advice, Json(Refusal { problem, findings, request_id }))
            .into_response()
    }
}

/// Turns the plain-text refusals of axum and its layers into problems.
pub async fn as_problem(response: Response) -> Response {
    let is_plain = |kind: &HeaderValue| kind.as_bytes().starts_with(b"text/plain");
    if response.status().as_u16() < 400 || !response.headers().get(CONTENT_TYPE).is_none_or(is_plain) {
        return response;
    }
    let (head, body) = response.into_parts();
    let reason = String::from_utf8_lossy(&to_bytes(body, 1 << 16).await.unwrap_or_default()).into_owned();
    match head.status {
        StatusCode::METHOD_NOT_ALLOWED if head.headers.contains_key(ALLOW) => {
            ([(ALLOW, head.headers[ALLOW].clone())], ApiError::WrongMethod).into_response()
        }
        status if status.is_server_error() => ApiError::internal(reason).into_response(),
        _ => ApiError::BadRequest(format!("The request is not as /api/openapi.json describes it. {reason}."))
            .into_response(),
    }
}

fn too_large(limit: usize) -> String {
    match limit {
        MAX_FILE_BYTES => Excess::Bytes.sentence(),
        ..0x10_0000 => format!("This is larger than the limit of {} kB.", limit >> 10),
        _ => format!("This is larger than the limit of {} MB.", limit >> 20),
    }
}

fn capitalised(clause: impl ToString) -> String {
    words::capitalised(&clause.to_string())
}

fn listed(findings: &[Finding]) -> String {
    let line = |Finding { message, position, .. }: &Finding| {
        format!("\n{} (line {}, column {})", capitalised(message), position.line, position.column)
    };
    findings.iter().map(line).collect()
}

//! What keeps one caller from taking the server from the rest. docs/limits.md has the figures.

mod bodies;
mod carried;
mod connections;
mod rates;
pub mod work;

pub(crate) use bodies::read_body;
pub(crate) use carried::{Carrier, LongestText, Measured, admit_carried};
pub use connections::serve_within;
pub use rates::Allowances;
pub(crate) use rates::Rates;

use crate::App;
use crate::http::error::ApiError;
use crate::http::extract::SignedIn;
use axum::extract::{FromRequestParts, Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use flow_core::limits::MAX_FILE_BYTES;
use std::time::Duration;

pub use crate::conversations::{
    EVENTS_A_MINUTE, MAX_EVENT_BYTES, MAX_MODEL_CALLS, MAX_STORED_BYTES, MOST_MESSAGES as MAX_CONVERSATION_MESSAGES,
    STARTS_A_MINUTE,
};
pub use crate::live::{BACKLOG as MAX_BACKLOG, MOST_MESSAGES as MAX_EDITOR_MESSAGES};

/// Of the forms that can be sent without signing in.
pub const MAX_FORM_BYTES: usize = 16 << 10;
/// Of a body that holds no file.
pub const MAX_JSON_BYTES: usize = 1 << 20;
/// An edit that replaces the text carries the old file and the new one, escaped and with their keys.
pub const MAX_BATCH_BYTES: usize = 4 * MAX_FILE_BYTES;
/// From the editor, on its socket.
pub const MAX_EDITOR_MESSAGE_BYTES: usize = 8 << 10;
/// A larger body or file is heavy work.
pub const LARGE_BYTES: usize = 1 << 20;
/// And so is going over a flow with more nodes.
pub const LARGE_NODES: u32 = 2_000;
/// Of all the large bodies in memory, and again of all the large files being worked on.
pub const ROOM_BYTES: usize = 2 * MAX_FILE_BYTES;
/// For a request's headers, and for each part of its body and of its answer.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// What a body must average, once that much time has passed.
pub const LEAST_BYTES_A_SECOND: usize = 32 << 10;

/// Stands around every request.
pub(crate) async fn meter(State(app): State<App>, request: Request, next: Next) -> Response {
    let (mut parts, body) = request.into_parts();
    let (path, announced) = (parts.uri.path(), bodies::announced_length(&parts.headers));
    let is_typing = path.ends_with("/edits") && announced.is_some_and(|length| length <= LARGE_BYTES as u64);
    let may_be_heavy = path.starts_with("/api/flows/") && !is_typing;
    // Here, since an extractor that refuses cannot discard the body.
    if announced.is_some_and(|length| length > MAX_FORM_BYTES as u64)
        && let Err(refusal @ ApiError::RateLimited(_)) = SignedIn::from_request_parts(&mut parts, &app).await
        && parts.extensions.get::<SignedIn>().is_some()
    {
        bodies::Incoming::new(body, MAX_BATCH_BYTES, app.rates.patience).discard().await;
        return refusal.into_response();
    }
    let _room = parts.extensions.get_or_insert_default::<bodies::Room>().clone();
    let answering = next.run(Request::from_parts(parts, body));
    if may_be_heavy { work::aside(answering).await } else { answering.await }
}

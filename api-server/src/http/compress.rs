//! Compressing large answers. The length of a compressed body gives away a secret in it to whoever can put guesses
//! beside it (BREACH), so only routes that hold no credential and repeat nothing of the request are compressed, and
//! never at another site's bidding.

use super::error::{ApiError, ApiResult};
use crate::App;
use crate::drafts::heavy;
use axum::body::{HttpBody, to_bytes};
use axum::extract::{ConnectInfo, MatchedPath, Request, State};
use axum::http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH, VARY};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, StatusCode};
use axum::middleware::Next;
use axum::response::Response;
use flate2::{Compression, write::GzEncoder};
use std::io::Write;
use std::net::SocketAddr;

const LEAST_BYTES: u64 = 4 << 10;
const ROUTES: [&str; 7] = [
    "/api/openapi.json",
    "/api/flows",
    "/api/flows/{id}/draft",
    "/api/flows/{id}/edits",
    "/api/flows/{id}/problems",
    "/api/flows/{id}/compare",
    "/api/flows/{id}/versions/{number}/draft",
];

pub async fn large_answers(State(app): State<App>, request: Request, next: Next) -> ApiResult<Response> {
    let (head, body) = request.into_parts();
    let is_listed = head.extensions.get::<MatchedPath>().is_some_and(|route| ROUTES.contains(&route.as_str()));
    let is_foreign = head.headers.get("sec-fetch-site").is_some_and(|site| site != "same-origin" && site != "none");
    let is_wanted = is_listed && head.method == Method::GET && !is_foreign && wants(&app, &head, "gzip");
    let response = next.run(Request::from_parts(head, body)).await;
    if !is_wanted || response.status() != StatusCode::OK || response.body().size_hint().lower() < LEAST_BYTES {
        return Ok(response);
    }
    let (mut head, body) = response.into_parts();
    let plain = to_bytes(body, usize::MAX).await.map_err(ApiError::internal)?;
    let pack = move || {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&plain).and_then(|()| encoder.finish())
    };
    let packed = heavy(pack).await?.map_err(ApiError::internal)?;
    head.headers.remove(CONTENT_LENGTH);
    head.headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    head.headers.append(VARY, HeaderValue::from_static("accept-encoding"));
    Ok(Response::from_parts(head, packed.into()))
}

/// On one machine, compression only costs time. With a public URL, a local peer is likely a proxy.
pub fn wants(app: &App, request: &Parts, coding: &str) -> bool {
    let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
    let is_local = app.site.public_url.is_none() && peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback());
    let accepted = request.headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok()).unwrap_or_default();
    !is_local && accepted.split(',').any(|accepted| accepted.trim() == coding)
}

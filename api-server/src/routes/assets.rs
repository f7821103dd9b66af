//! The editor's page and files, which are open to anyone: they hold no data.

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use axum::extract::{ConnectInfo, Path, State};
use axum::http::StatusCode;
use axum::http::header::{
    ACCEPT_ENCODING, CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, IF_NONE_MATCH, LINK, VARY,
};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::get};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::net::SocketAddr;

pub struct Asset {
    /// Below `/assets/`. The editor's page is `index.html`, and all others are `home.html`.
    pub path: &'static str,
    pub bytes: &'static [u8],
    pub gzipped: Option<&'static [u8]>,
    /// Differs whenever the bytes do.
    pub version: &'static str,
}

/// The pages that show no canvas. They are a program of their own, so that the editor loads without them.
const HOME_PAGES: &[&str] = &[
    "/",
    "/inbox",
    "/activity",
    "/team",
    "/model",
    "/account",
    "/sign-in",
    "/join",
    "/reset",
    "/flows/{id}/published",
];

/// The pages that show a canvas, apart from the draft's own.
const CANVAS_PAGES: &[&str] = &["/flows/{id}/versions/{number}", "/flows/{id}/compare", "/flows/{id}/reviews/{number}"];

pub fn routes() -> Router<App> {
    let pages = [(HOME_PAGES, "home.html"), (CANVAS_PAGES, "index.html")];
    let pages = pages.into_iter().flat_map(|(paths, page)| paths.iter().map(move |path| (*path, page)));
    let router = Router::new().route("/flows/{id}", get(editor_page)).route("/assets/{*path}", get(file));
    pages.fold(router, |router, (path, page)| {
        router.route(path, get(async move |State(app): State<App>, request: Parts| serve(&app, page, &request)))
    })
}

/// Has the browser fetch the draft while it is still loading the editor.
async fn editor_page(State(app): State<App>, Path(id): Path<String>, request: Parts) -> ApiResult<Response> {
    let id = utf8_percent_encode(&id, NON_ALPHANUMERIC);
    let preload = format!("</api/flows/{id}/draft>; rel=preload; as=fetch; crossorigin");
    Ok(([(LINK, preload)], serve(&app, "index.html", &request)?).into_response())
}

async fn file(State(app): State<App>, Path(path): Path<String>, request: Parts) -> ApiResult<Response> {
    serve(&app, &path, &request)
}

fn serve(app: &App, path: &str, request: &Parts) -> ApiResult<Response> {
    let asset = app.assets.iter().find(|asset| asset.path == path).ok_or(ApiError::NotFound)?;
    if let Some(checkout) = app.checkout.as_ref().filter(|_| path.ends_with(".html")) {
        let headers = [(CONTENT_TYPE, media_type(path)), (CACHE_CONTROL, "no-cache")];
        return Ok((headers, checkout.marked(asset.bytes)).into_response());
    }
    let header = |name| request.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let tag = format!("\"{}\"", asset.version);
    let caching = [(ETAG, format!("W/{tag}")), (CACHE_CONTROL, "no-cache".into()), (VARY, "accept-encoding".into())];
    if header(IF_NONE_MATCH).contains(&tag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let takes_gzip = header(ACCEPT_ENCODING).split(',').any(|coding| coding.trim() == "gzip");
    let gzipped = asset.gzipped.filter(|_| takes_gzip && !is_local(app, request));
    let encoding = gzipped.map(|_| [(CONTENT_ENCODING, "gzip")]);
    Ok((caching, encoding, [(CONTENT_TYPE, media_type(path))], gzipped.unwrap_or(asset.bytes)).into_response())
}

/// On one machine, compression only costs time. With a public URL, a local peer is likely a proxy.
fn is_local(app: &App, request: &Parts) -> bool {
    let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
    app.site.public_url.is_none() && peer.is_some_and(|peer| peer.ip().to_canonical().is_loopback())
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "wasm" => "application/wasm",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "woff2" => "font/woff2",
        _ => "text/plain; charset=utf-8",
    }
}

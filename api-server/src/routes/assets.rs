//! The editor's page and files, which are open to anyone: they hold no data.
//!
//! A page names its files below `/assets/RELEASE/`, where they never change. So a browser keeps them for good, and
//! cannot put one release's script together with another's wasm.

use crate::App;
use crate::http::compress::wants;
use crate::http::error::{ApiError, ApiResult};
use crate::http::headers::is_held;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, ETAG, LINK, VARY};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum::{Router, routing::get};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

const RELEASE_BYTES: usize = 6;
const FOR_GOOD: &str = "public, max-age=31536000, immutable";
const UNTIL_CHANGED: &str = "no-cache";
/// Any release's copy will do, and it must load when the page's own files do not.
const UPGRADE_SCRIPT: &str = "upgrade.js";
/// Browsers follow twenty redirects.
const MOST_TRIES: u32 = 16;

pub struct Asset {
    /// Below `/assets/`. The editor's page is `index.html`, and all others are `home.html`.
    pub path: &'static str,
    pub bytes: &'static [u8],
    /// Compressed copies, each with the name of its coding, the smallest first.
    pub packed: &'static [(&'static str, &'static [u8])],
    /// Differs whenever the bytes do.
    pub version: &'static str,
}

pub struct Assets {
    files: &'static [Asset],
    release: String,
}

impl Assets {
    pub fn new(files: &'static [Asset]) -> Self {
        let names: String = files.iter().flat_map(|file| [file.path, " ", file.version, "\n"]).collect();
        Self { files, release: hex::encode(&Sha256::digest(names)[..RELEASE_BYTES]) }
    }

    /// The hash of them all.
    pub fn release(&self) -> &str {
        &self.release
    }

    fn find(&self, path: &str) -> ApiResult<&'static Asset> {
        self.files.iter().find(|asset| asset.path == path).ok_or(ApiError::NotFound)
    }
}

/// The pages that show no canvas. Their code is a file of its own, which `home.html` asks for at once.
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
    let router = Router::new()
        .route("/flows/{id}", get(editor_page))
        .route("/assets/release", get(async |State(app): State<App>| app.assets.release.clone()))
        .route("/assets/{*path}", get(file));
    pages.fold(router, |router, (path, page)| {
        router.route(path, get(async move |State(app): State<App>, request: Parts| serve_page(&app, page, &request)))
    })
}

/// Has the browser fetch the draft while it is still loading the editor.
async fn editor_page(State(app): State<App>, Path(id): Path<String>, request: Parts) -> ApiResult<Response> {
    let id = utf8_percent_encode(&id, NON_ALPHANUMERIC);
    let preload = format!("</api/flows/{id}/draft>; rel=preload; as=fetch; crossorigin");
    Ok(([(LINK, preload)], serve_page(&app, "index.html", &request)?).into_response())
}

async fn file(State(app): State<App>, Path(path): Path<String>, request: Parts) -> ApiResult<Response> {
    let is_release = |folder: &str| folder.len() == 2 * RELEASE_BYTES && hex::decode(folder).is_ok();
    let (path, caching) = match path.split_once('/') {
        Some((release, path)) if release == app.assets.release => (path, FOR_GOOD),
        Some((release, _)) if is_release(release) => return try_another_server(&request),
        _ => (path.as_str(), UNTIL_CHANGED),
    };
    let asset = app.assets.find(path)?;
    let tag = format!("\"{}\"", asset.version);
    let caching = [(ETAG, format!("W/{tag}")), (CACHE_CONTROL, caching.into()), (VARY, "accept-encoding".into())];
    if is_held(&request.headers, &tag) {
        return Ok((StatusCode::NOT_MODIFIED, caching).into_response());
    }
    let packed = asset.packed.iter().find(|(coding, _)| wants(&app, &request, coding));
    let encoding = packed.map(|(coding, _)| [(CONTENT_ENCODING, *coding)]);
    let bytes = packed.map_or(asset.bytes, |(_, bytes)| bytes);
    Ok((caching, encoding, [(CONTENT_TYPE, media_type(path))], bytes).into_response())
}

/// During an upgrade, the load balancer may well give the next try to a server of that release.
fn try_another_server(request: &Parts) -> ApiResult<Response> {
    let tries: u32 = request.uri.query().and_then(|query| query.strip_prefix("try=")?.parse().ok()).unwrap_or(1);
    let again = (tries < MOST_TRIES).then(|| format!("{}?try={}", request.uri.path(), tries + 1));
    Ok(Redirect::temporary(&again.ok_or(ApiError::NotFound)?).into_response())
}

fn serve_page(app: &App, path: &str, request: &Parts) -> ApiResult<Response> {
    let folder = format!("/assets/{}/", app.assets.release);
    let page = String::from_utf8_lossy(app.assets.find(path)?.bytes).replace("/assets/", &folder);
    let page = page.replace(&format!("{folder}{UPGRADE_SCRIPT}"), &format!("/assets/{UPGRADE_SCRIPT}"));
    let headers = [(CONTENT_TYPE, media_type(path)), (CACHE_CONTROL, UNTIL_CHANGED)];
    if let Some(checkout) = &app.checkout {
        return Ok((headers, checkout.marked(&page)).into_response());
    }
    if app.tour.is_some() {
        return Ok((headers, crate::demo::marked(&page)).into_response());
    }
    let tag = format!("\"{}\"", app.assets.release);
    let tagged = [(ETAG, format!("W/{tag}"))];
    if is_held(&request.headers, &tag) {
        return Ok((StatusCode::NOT_MODIFIED, tagged, headers).into_response());
    }
    Ok((tagged, headers, page).into_response())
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

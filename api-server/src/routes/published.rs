//! The published file: fetching it, how to, and going back to an earlier one.

use super::files::{Download, Target};
use super::flows::FlowPath;
use crate::App;
use crate::drafts::{heavy_on, weight};
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::http::fetching::FetchesPublished;
use crate::http::headers::{Provenance, attachment, is_held};
use crate::reviews::Warrant;
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, ETAG};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use flow_core::Document;
use flow_core::sync::FlowSummary;
use flow_core::team::{Publishing, RollBack, Version};
use sha2::{Digest, Sha256};

/// The published version as a file. This is the address for agents, and it never changes.
#[utoipa::path(get, path = "/api/flows/{id}/published", params(FlowPath, Target),
    security(("token" = []), ("fetch_token" = [])),
    responses((status = OK, description = "The file",
        headers(("ETag" = String, description = "To send as `If-None-Match`"),
            ("Turnwise-Version" = u32, description = "The version's number")),
        content((Value = "application/json"), (Value = "application/yaml"), (String = "application/typescript"),
            ("application/zip"))),
        (status = NOT_MODIFIED, description = "The caller has it, by `If-None-Match`")))]
pub async fn fetch_published(
    State(app): State<App>,
    FetchesPublished(flow, version): FetchesPublished,
    Query(target): Query<Target>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let (tag, provenance) = (tag(&version, &target), Provenance::Published(version.number));
    let is_current = is_held(&headers, &tag);
    let caching = [(ETAG, tag), (CACHE_CONTROL, "private, no-cache".into())];
    if is_current {
        return Ok((StatusCode::NOT_MODIFIED, provenance, caching, ()).into_response());
    }
    let document = app.version_document(&flow.id, version.number).await?;
    let Download { name, kind, bytes } =
        heavy_on(weight(&document), move || Download::of(&document, flow.filename, target)).await??;
    Ok((provenance, caching, [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, attachment(&name))], bytes).into_response())
}

/// Needs none of the content. The time tells apart two versions that have one number after a backup is restored,
/// and another Turnwise may convert otherwise.
fn tag(version: &Version, Target { to, syntax }: &Target) -> String {
    let makings = format!("{:?}", (version.made_at, to, syntax, env!("CARGO_PKG_VERSION")));
    format!("\"{}-{}\"", version.number, hex::encode(&Sha256::digest(makings)[..8]))
}

/// What is published, what has been, whether the draft differs, and code that fetches the file.
#[utoipa::path(get, path = "/api/flows/{id}/publishing", params(FlowPath),
    responses((status = OK, description = "How it stands", body = Publishing)))]
pub async fn get_publishing(
    State(app): State<App>,
    FlowAccess(mut flow): FlowAccess,
    headers: HeaderMap,
) -> ApiResult<Json<Publishing>> {
    let publications = app.store.publications(&flow.id).await?;
    // Someone may have published since the flow was read.
    flow.published = publications.first().ok_or(ApiError::NoSuchFlow)?.version;
    let published = app.version_document(&flow.id, flow.published).await?;
    let address = format!("{}/api/flows/{}/published", app.site.url_for(&headers), flow.id);
    let summary = flow.clone();
    let describe = move |_, draft: &Document| Publishing {
        mode: published.mode().id.into(),
        draft_differs: draft.mode() != published.mode() || draft.export().ok() != published.export().ok(),
        snippets: published.snippets(&address, &flow.name, &flow.filename),
        flow,
        address,
        publications,
    };
    Ok(Json(app.drafts.read(&summary, describe).await?))
}

/// Publishes a version that has been published before, with no review. The draft does not change.
#[utoipa::path(post, path = "/api/flows/{id}/rollback", params(FlowPath), request_body = RollBack,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
pub async fn roll_back(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(RollBack { from, to }): JsonBody<RollBack>,
) -> ApiResult<Json<FlowSummary>> {
    let to = match to {
        Some(version) => version,
        None => {
            let nothing = || ApiError::NotNow("nothing-earlier", "No other version has been published.".into());
            app.store.publications(&flow.id).await?.get(1).ok_or_else(nothing)?.version
        }
    };
    Ok(Json(app.publish_version(&flow, &editor.id, to, from, Warrant::RollBack).await?))
}

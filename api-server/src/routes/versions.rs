//! A flow's history.

use super::files::{Download, Target};
use super::flows::FlowPath;
use crate::drafts::{heavy, heavy_on, weight};
use crate::history::NO_SUCH_VERSION;
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess, SignedIn};
use crate::http::fetching::FetchesVersion;
use crate::http::headers::{Provenance, attachment, is_held};
use crate::{App, names};
use axum::Json;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, ETAG};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use flow_core::sync::{Draft, FlowSummary, Topic};
use flow_core::team::{Blame, Deed, Naming, Version, VersionNumber, VersionPage};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use utoipa::IntoParams;

const MAX_PAGE: u32 = 500;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct VersionPath {
    /// Counted from 1.
    number: u32,
}

/// The version that the path names, with its flow.
pub struct VersionAccess(pub FlowSummary, pub Version);

impl FromRequestParts<App> for VersionAccess {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let FlowAccess(flow) = FlowAccess::from_request_parts(parts, app).await?;
        let Path(VersionPath { number }) = Path::from_request_parts(parts, app).await.map_err(|_| NO_SUCH_VERSION)?;
        let version = app.store.version(&flow.id, number).await?.ok_or(NO_SUCH_VERSION)?;
        Ok(Self(flow, version))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// Only those with a lower number than this.
    before: Option<u32>,
    /// How many. The default is 100, and a page has from 1 to 500 whatever this says.
    limit: Option<u32>,
}

/// The versions, newest first.
#[utoipa::path(get, path = "/api/flows/{id}/versions", params(FlowPath, Paging),
    responses((status = OK, description = "A page of them", body = VersionPage)))]
pub async fn list_versions(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(paging): Query<Paging>,
) -> ApiResult<Json<VersionPage>> {
    let (before, limit) = (paging.before.unwrap_or(VersionNumber::MAX), paging.limit.unwrap_or(100));
    let versions = app.store.versions(&flow.id, before, limit.clamp(1, MAX_PAGE)).await?;
    let next_before = versions.last().map(|oldest| oldest.number).filter(|&oldest| oldest > 1);
    Ok(Json(VersionPage { versions, next_before }))
}

/// Keeps the draft as a version with a name. If the latest version is the draft and has no name, it takes this one.
#[utoipa::path(post, path = "/api/flows/{id}/versions", params(FlowPath), request_body = Naming,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The version", body = Version)))]
pub async fn create_version(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(naming): JsonBody<Naming>,
) -> ApiResult<(StatusCode, Json<Version>)> {
    in_use(&flow)?;
    let name = names::flow_name(&naming.name).ok_or_else(|| ApiError::BadRequest("Give the version a name.".into()))?;
    let version = app.keep_named(&flow, &editor.id, &name).await?;
    app.record(&editor.id, Some(&flow), Deed::NamedVersion { version: version.number, name }).await?;
    Ok((StatusCode::CREATED, Json(version)))
}

/// One version, as the list has it.
#[utoipa::path(get, path = "/api/flows/{id}/versions/{number}", params(FlowPath, VersionPath),
    responses((status = OK, description = "The version", body = Version)))]
pub async fn get_version(VersionAccess(_, version): VersionAccess) -> Json<Version> {
    Json(version)
}

/// Names a version. An empty name takes its name away.
#[utoipa::path(patch, path = "/api/flows/{id}/versions/{number}", params(FlowPath, VersionPath), request_body = Naming,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The version", body = Version)))]
pub async fn name_version(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    VersionAccess(flow, version): VersionAccess,
    JsonBody(naming): JsonBody<Naming>,
) -> ApiResult<Json<Version>> {
    in_use(&flow)?;
    let name = names::flow_name(&naming.name);
    app.store.name_version(&flow.id, version.number, name.as_deref()).await?;
    app.live.changed(&flow.id, Topic::Versions);
    if let Some(name) = name.clone().filter(|_| name != version.name) {
        app.record(&editor.id, Some(&flow), Deed::NamedVersion { version: version.number, name }).await?;
    }
    Ok(Json(Version { name, ..version }))
}

/// A version in the form of a draft, with its keys, layout and notes.
#[utoipa::path(get, path = "/api/flows/{id}/versions/{number}/draft", params(FlowPath, VersionPath),
    responses((status = OK, description = "Its content", body = Draft)))]
pub async fn get_version_draft(
    State(app): State<App>,
    SignedIn { person: you, .. }: SignedIn,
    VersionAccess(flow, version): VersionAccess,
) -> ApiResult<Response> {
    let snapshot = app.store.version_snapshot(&flow.id, version.number).await?.ok_or(NO_SUCH_VERSION)?;
    let draft = Draft { revision: version.revision, flow, snapshot, you };
    heavy(|| Json(draft).into_response()).await
}

/// A version as a file. This is its permanent address: the same bytes come from it for as long as the flow exists.
#[utoipa::path(get, path = "/api/flows/{id}/versions/{number}/export", params(FlowPath, VersionPath, Target),
    security(("token" = []), ("fetch_token" = [])),
    responses((status = OK, description = "The file", headers(("ETag" = String, description = "The file's SHA-256, in quotes")),
        content((Value = "application/json"), (Value = "application/yaml"), (String = "application/typescript"),
            ("application/zip"))),
        (status = NOT_MODIFIED, description = "The caller has it, by `If-None-Match`")))]
pub async fn export_version(
    State(app): State<App>,
    FetchesVersion(flow, version): FetchesVersion,
    Query(target): Query<Target>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let document = app.version_document(&flow.id, version.number).await?;
    // A later Turnwise may convert better, so only the file itself is promised never to change.
    let caching = if target.to.is_some() { "private, no-cache" } else { "private, max-age=31536000, immutable" };
    let bytes = weight(&document);
    let export = move || {
        let Download { name, kind, bytes } = Download::of(&document, flow.filename, target)?;
        let tag = format!("\"{}\"", hex::encode(Sha256::digest(&bytes)));
        let (is_held, provenance) = (is_held(&headers, &tag), Provenance::Version(version.number));
        let caching = [(ETAG, tag), (CACHE_CONTROL, caching.into())];
        if is_held {
            return Ok((StatusCode::NOT_MODIFIED, provenance, caching, ()).into_response());
        }
        Ok((provenance, caching, [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, attachment(&name))], bytes)
            .into_response())
    };
    heavy_on(bytes, export).await?
}

/// Makes the draft what it was in that version. The draft is kept as a version first, so nothing is lost.
#[utoipa::path(post, path = "/api/flows/{id}/versions/{number}/restore", params(FlowPath, VersionPath),
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The version made of the restored draft", body = Version)))]
pub async fn restore_version(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    VersionAccess(flow, version): VersionAccess,
) -> ApiResult<(StatusCode, Json<Version>)> {
    in_use(&flow)?;
    Ok((StatusCode::CREATED, Json(app.restore_version(&flow, &editor.id, version.number).await?)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct AsOf {
    /// A version's number. Without it, the draft.
    version: Option<u32>,
}

/// Who last changed each node, and when.
#[utoipa::path(get, path = "/api/flows/{id}/blame", params(FlowPath, AsOf),
    responses((status = OK, description = "The nodes by their keys", body = Blame)))]
pub async fn get_blame(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(as_of): Query<AsOf>,
) -> ApiResult<Json<Blame>> {
    Ok(Json(app.blame(&flow.id, as_of.version).await?))
}

fn in_use(flow: &FlowSummary) -> ApiResult<()> {
    if flow.deleted_at.is_some() { Err(ApiError::InBin) } else { Ok(()) }
}

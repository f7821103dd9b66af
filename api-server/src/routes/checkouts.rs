//! What `turnwise push` and `pull` need beyond drafts and versions.

use super::edits::{Guard, ImportedOver, import_over, require_id};
use super::files::Import;
use super::flows::{FlowPath, created};
use crate::App;
use crate::drafts::{heavy_on, weight};
use crate::http::body::JsonFiles;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use flow_core::exchange::{Checkout, ExchangeError, KeptCheckout};
use flow_core::sync::{Batch, FlowSummary, Revision};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(import_checkout))
        .routes(routes!(push))
        .routes(routes!(keep_checkout))
        .routes(routes!(get_checkout))
        .routes(routes!(get_revision, keep_revision))
}

/// Stores a flow file with its tests and layout, which are thus part of its first version.
#[utoipa::path(post, path = "/api/flows/import-checkout", params(Import), request_body = Checkout,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The new flow", body = FlowSummary)))]
async fn import_checkout(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    Query(import): Query<Import>,
    JsonFiles(checkout): JsonFiles<Checkout>,
) -> ApiResult<Response> {
    let document = heavy_on(checkout.flow.len() + checkout.tests.len(), move || checkout.open()).await?;
    let document = document.map_err(|why| match why {
        ExchangeError::Read(error) => error.into(),
        why => ApiError::BadRequest(format!("These files cannot be taken: {why}.")),
    })?;
    created(&app, &editor, app.drafts.create(&editor.id, document, &import.filename, None).await?).await
}

/// Applies a batch only if the draft is still at `revision`, and keeps the draft before and after as versions.
#[utoipa::path(post, path = "/api/flows/{id}/push", params(FlowPath, Guard), request_body = Batch,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow, and the two versions", body = ImportedOver)))]
async fn push(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(guard): Query<Guard>,
    JsonFiles(batch): JsonFiles<Batch>,
) -> ApiResult<Json<ImportedOver>> {
    require_id(&batch)?;
    import_over(&app, &editor, &flow, batch, &guard).await
}

/// Keeps the files that a checkout pushes, as the base of its next merge. The draft does not change.
#[utoipa::path(post, path = "/api/flows/{id}/checkouts", params(FlowPath), request_body = Checkout,
    security(("token" = ["editor"])),
    responses((status = OK, description = "What to find them by", body = KeptCheckout)))]
async fn keep_checkout(
    State(app): State<App>,
    CanEdit(_): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonFiles(checkout): JsonFiles<Checkout>,
) -> ApiResult<Json<KeptCheckout>> {
    Ok(Json(KeptCheckout { hash: app.store.keep_checkout(&flow.id, &checkout).await? }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct CheckoutPath {
    hash: String,
}

/// The files that were kept under a hash.
#[utoipa::path(get, path = "/api/flows/{id}/checkouts/{hash}", params(FlowPath, CheckoutPath),
    responses((status = OK, description = "The files", body = Checkout)))]
async fn get_checkout(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Path(CheckoutPath { hash }): Path<CheckoutPath>,
) -> ApiResult<Json<Checkout>> {
    let is_hash = hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    let found = if is_hash { app.store.checkout(&flow.id, &hash).await? } else { None };
    found.map(Json).ok_or(ApiError::NoSuch("checkout"))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct RevisionPath {
    revision: u64,
}

/// The files of the draft as it stood at a revision: one that is in the log, has been kept, or is a version's.
#[utoipa::path(get, path = "/api/flows/{id}/revisions/{revision}", params(FlowPath, RevisionPath),
    responses((status = OK, description = "The files", body = Checkout)))]
async fn get_revision(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Path(RevisionPath { revision }): Path<RevisionPath>,
) -> ApiResult<Json<Checkout>> {
    let kept = app.store.kept_revision(&flow.id, revision).await?;
    Ok(Json(match kept {
        Some(files) => files,
        None => files_at(&app, &flow, revision).await?,
    }))
}

/// Keeps the files of a revision for as long as the flow, as the base of a later merge.
#[utoipa::path(put, path = "/api/flows/{id}/revisions/{revision}", params(FlowPath, RevisionPath),
    security(("token" = ["viewer"])),
    responses((status = NO_CONTENT, description = "They are kept")))]
async fn keep_revision(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Path(RevisionPath { revision }): Path<RevisionPath>,
) -> ApiResult<StatusCode> {
    let (store, id) = (&app.store, &flow.id);
    if store.version_at(id, revision).await?.is_none() && store.kept_revision(id, revision).await?.is_none() {
        store.keep_revision(id, revision, &files_at(&app, &flow, revision).await?).await?;
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn files_at(app: &App, flow: &FlowSummary, revision: Revision) -> ApiResult<Checkout> {
    let document = match app.store.version_at(&flow.id, revision).await? {
        Some(version) => app.version_document(&flow.id, version.number).await?,
        None => app.drafts.document_at(flow, revision).await?,
    };
    Ok(heavy_on(weight(&document), move || Checkout::of(&document)).await??)
}

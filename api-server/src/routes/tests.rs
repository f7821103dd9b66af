//! A flow's tests: as a file, and how they fare.

use super::flows::FlowPath;
use super::versions::{VersionAccess, VersionPath};
use crate::App;
use crate::drafts::{heavy_on, weight};
use crate::http::body::Upload;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::http::headers::{Provenance, attachment};
use axum::Json;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, ETAG};
use axum::response::{IntoResponse, Response};
use flow_core::Document;
use flow_core::filenames::suite_name;
use flow_core::sync::FlowSummary;
use flow_core::syntax;
use flow_core::testing::{Suite, TestSummary};
use serde::Deserialize;
use std::sync::Arc;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(export_tests, replace_tests))
        .routes(routes!(export_version_tests))
        .routes(routes!(export_published_tests))
        .routes(routes!(get_test_results))
}

async fn download(flow: &FlowSummary, document: Arc<Document>, provenance: Provenance) -> ApiResult<Response> {
    let (kind, name) = ("application/yaml; charset=utf-8".into(), attachment(&suite_name(&flow.filename)));
    let text = heavy_on(weight(&document), move || document.suite_text()).await?;
    Ok((provenance, [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, name)], text).into_response())
}

/// The draft's tests and mocks, as the file to keep beside the flow.
#[utoipa::path(get, path = "/api/flows/{id}/tests", params(FlowPath),
    responses((status = OK, description = "The file", headers(("ETag" = String, description = "The revision, in quotes")),
        body = Object, content_type = "application/yaml")))]
async fn export_tests(State(app): State<App>, FlowAccess(flow): FlowAccess) -> ApiResult<Response> {
    let (revision, draft) = app.drafts.document(&flow).await?;
    Ok(([(ETAG, format!("\"{revision}\""))], download(&flow, draft, Provenance::Draft).await?).into_response())
}

/// A version's tests and mocks, as a file.
#[utoipa::path(get, path = "/api/flows/{id}/versions/{number}/tests", params(FlowPath, VersionPath),
    responses((status = OK, description = "The file", body = Object, content_type = "application/yaml")))]
async fn export_version_tests(
    State(app): State<App>,
    VersionAccess(flow, version): VersionAccess,
) -> ApiResult<Response> {
    download(&flow, app.version_document(&flow.id, version.number).await?, Provenance::Version(version.number)).await
}

/// The published version's tests and mocks, as a file.
#[utoipa::path(get, path = "/api/flows/{id}/published/tests", params(FlowPath),
    responses((status = OK, description = "The file", body = Object, content_type = "application/yaml")))]
async fn export_published_tests(State(app): State<App>, FlowAccess(flow): FlowAccess) -> ApiResult<Response> {
    download(&flow, app.version_document(&flow.id, flow.published).await?, Provenance::Published(flow.published)).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct IfAt {
    /// The revision that the file was made from. With it, the file is refused if the draft has moved on.
    revision: Option<u64>,
}

/// Makes the draft's tests and mocks those of the file, in one edit. Any that it does not name are deleted.
/// The engine changes only if the file has a `mode`.
#[utoipa::path(put, path = "/api/flows/{id}/tests", params(FlowPath, IfAt),
    request_body(content = String, description = "The file, with any content type"), security(("token" = ["editor"])),
    responses((status = OK, description = "The flow", body = FlowSummary)))]
async fn replace_tests(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(IfAt { revision }): Query<IfAt>,
    Upload(bytes): Upload,
) -> ApiResult<Json<FlowSummary>> {
    let suite = heavy_on(bytes.len(), move || Suite::read(syntax::text_of(&bytes)?)).await??;
    app.replace_tests(&flow, &editor.id, suite, revision).await?;
    Ok(Json(app.store.flow(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Tested {
    /// A version's number. Without it, the draft.
    version: Option<u32>,
    /// The draft as it was at this revision.
    revision: Option<u64>,
    /// The version to set it against. The default is the published one.
    against: Option<u32>,
}

/// Runs the tests of a version or of the draft, without a model: which fail, which did not before, and what they cover.
#[utoipa::path(get, path = "/api/flows/{id}/test-results", params(FlowPath, Tested),
    responses((status = OK, description = "How they fare", body = TestSummary)))]
async fn get_test_results(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(Tested { version, revision, against }): Query<Tested>,
) -> ApiResult<Json<TestSummary>> {
    let report = match (version, revision) {
        (Some(_), Some(_)) => return Err(ApiError::BadRequest("Give `version` or `revision`, not both.".into())),
        (Some(number), None) => app.version_report(&flow, number).await?,
        (None, revision) => app.draft_report(&flow, revision.unwrap_or(flow.revision)).await?,
    };
    let published = app.version_report(&flow, against.unwrap_or(flow.published)).await?;
    Ok(Json(report.against(&published)))
}

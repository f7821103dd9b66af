use super::flows::FlowPath;
use crate::App;
use crate::http::error::ApiResult;
use crate::http::extract::FlowAccess;
use crate::http::headers::PICTURE_POLICY;
use axum::extract::{Query, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Version {
    /// The draft's revision. With it, the browser may keep the picture.
    v: Option<u64>,
}

/// A small picture of the file's first flow.
#[utoipa::path(get, path = "/api/flows/{id}/thumbnail.svg", params(FlowPath, Version),
    responses((status = OK, description = "The picture", body = String, content_type = "image/svg+xml")))]
pub async fn get_thumbnail(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(version): Query<Version>,
) -> ApiResult<impl IntoResponse> {
    let headers = [
        (CONTENT_TYPE, "image/svg+xml"),
        (CACHE_CONTROL, if version.v == Some(flow.revision) { "private, max-age=604800" } else { "no-store" }),
        (CONTENT_SECURITY_POLICY, PICTURE_POLICY),
    ];
    Ok((headers, app.drafts.thumbnail(&flow).await?))
}

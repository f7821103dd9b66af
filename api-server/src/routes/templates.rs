//! The gallery of templates.

use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::http::headers::PICTURE_POLICY;
use crate::store::Contents;
use crate::templates::{TEMPLATES, Template};
use axum::Json;
use axum::extract::Path;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::IntoResponse;
use flow_core::layout::thumbnail;
use flow_core::sync::TemplateSummary;

/// The templates that a flow can start from.
#[utoipa::path(get, path = "/api/templates", responses((status = OK, description = "The templates", body = [TemplateSummary])))]
pub async fn list_templates(_: SignedIn) -> ApiResult<Json<Vec<TemplateSummary>>> {
    heavy(|| TEMPLATES.iter().map(summary).collect::<ApiResult<_>>()).await?.map(Json)
}

fn summary(template: &Template) -> ApiResult<TemplateSummary> {
    let document = template.open().map_err(ApiError::internal)?;
    let Contents { dialect, flow_count, node_count } = Contents::of(&document);
    Ok(TemplateSummary {
        id: template.id.into(),
        name: template.name.into(),
        summary: template.summary.into(),
        dialect,
        flow_count,
        node_count,
        test_count: document.tests().len() as u32,
    })
}

/// A small picture of a template's first flow, for a light or a dark background.
#[utoipa::path(get, path = "/api/templates/{id}/thumbnail.svg", params(("id" = String, Path)),
    responses((status = OK, description = "The picture", body = String, content_type = "image/svg+xml")))]
pub async fn get_template_thumbnail(_: SignedIn, Path(id): Path<String>) -> ApiResult<impl IntoResponse> {
    let template = Template::by_id(&id).ok_or(ApiError::NoSuch("template"))?;
    let document = heavy(|| template.open()).await?.map_err(ApiError::internal)?;
    let headers = [
        (CONTENT_TYPE, "image/svg+xml"),
        (CACHE_CONTROL, "private, max-age=3600"),
        (CONTENT_SECURITY_POLICY, PICTURE_POLICY),
    ];
    Ok((headers, document.view().flows().first().map(thumbnail).ok_or(ApiError::NotFound)?))
}

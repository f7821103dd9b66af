//! The description of the API.

use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult, PROBLEM_JSON, Refusal};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use std::sync::LazyLock;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, HeaderBuilder, Ref, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};

#[derive(OpenApi)]
#[openapi(info(title = "Turnwise"), security(("token" = [])), components(schemas(Refusal, flow_core::syntax::Syntax)))]
struct Frame;

/// It is kept as text, and only once it has been asked for: as a tree it takes megabytes.
pub async fn describe() -> ApiResult<impl IntoResponse> {
    static TEXT: LazyLock<serde_json::Result<String>> = LazyLock::new(|| serde_json::to_string(&description()));
    let text = heavy(|| TEXT.as_deref()).await?.map_err(ApiError::internal)?;
    Ok(([(CONTENT_TYPE, "application/json")], text))
}

/// Of the routes, with what all of them share.
fn description() -> utoipa::openapi::OpenApi {
    let mut spec = Frame::openapi().merge_from(super::described().into_openapi());
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    spec.components.get_or_insert_default().add_security_schemes_from_iter([
        ("token", bearer.clone()),
        ("fetch_token", bearer.clone()),
        ("run_token", bearer),
    ]);
    let wait = HeaderBuilder::new().schema(Some(u64::schema()));
    let wait = wait.description(Some("The seconds to wait, where sending it again will help")).build();
    let refusal = ResponseBuilder::new()
        .description("A refusal")
        .header("Retry-After", wait)
        .content(PROBLEM_JSON, Content::new(Some(Ref::from_schema_name("Refusal"))));
    spec.components.get_or_insert_default().responses.insert("Refusal".into(), refusal.into());
    for path in spec.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            for statuses in ["4XX", "5XX"] {
                operation.responses.responses.insert(statuses.into(), Ref::from_response_name("Refusal").into());
            }
        }
    }
    spec
}

use crate::App;
use crate::http::error::{PROBLEM_JSON, Refusal};
use axum::Json;
use axum::routing::{MethodRouter, get};
use std::sync::Arc;
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, Ref, ResponseBuilder};

#[derive(OpenApi)]
#[openapi(info(title = "Turnwise"), security(("token" = [])), components(schemas(Refusal, flow_core::syntax::Syntax)))]
struct Frame;

/// Serves the description of `paths`, with what all of them share.
pub fn route(paths: utoipa::openapi::OpenApi) -> MethodRouter<App> {
    let mut spec = Frame::openapi().merge_from(paths);
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    spec.components.get_or_insert_default().add_security_schemes_from_iter([
        ("token", bearer.clone()),
        ("fetch_token", bearer.clone()),
        ("run_token", bearer),
    ]);
    let content = Content::new(Some(Ref::from_schema_name("Refusal")));
    let refusal = ResponseBuilder::new().description("A refusal").content(PROBLEM_JSON, content).build();
    for path in spec.paths.paths.values_mut() {
        let operations = [&mut path.get, &mut path.post, &mut path.put, &mut path.patch, &mut path.delete];
        for operation in operations.into_iter().flatten() {
            operation.responses.responses.insert("default".into(), refusal.clone().into());
        }
    }
    let spec = Arc::new(spec);
    get(async move || Json(spec))
}

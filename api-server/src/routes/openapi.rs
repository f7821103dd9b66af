//! The description of the API.

use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult, PROBLEM_JSON, Refusal};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::Value;
use std::sync::LazyLock;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{Content, HeaderBuilder, Ref, ResponseBuilder};
use utoipa::{OpenApi, PartialSchema};

#[derive(OpenApi)]
#[openapi(info(title = "Turnwise"), security(("token" = [])), components(schemas(Refusal, flow_core::syntax::Syntax)))]
struct Frame;

/// It is kept as text, and only once it has been asked for: as a tree it takes megabytes.
pub async fn describe() -> ApiResult<impl IntoResponse> {
    static TEXT: LazyLock<serde_json::Result<String>> = LazyLock::new(|| {
        let mut described = serde_json::to_value(description())?;
        make_exact(&mut described);
        Ok(described.to_string())
    });
    let text = heavy(|| TEXT.as_deref()).await?.map_err(ApiError::internal)?;
    Ok(([(CONTENT_TYPE, "application/json")], text))
}

/// Derived schemas call an unsigned number signed, and let a variant have keys beside its name. The server reads neither so.
fn make_exact(part: &mut Value) {
    match part {
        Value::Array(items) => items.iter_mut().for_each(make_exact),
        Value::Object(entries) => entries.values_mut().for_each(make_exact),
        _ => return,
    }
    if part["minimum"] == 0 && part["maximum"].is_null() {
        match part["format"].as_str() {
            Some("int32") => (part["format"], part["maximum"]) = ("uint32".into(), u32::MAX.into()),
            Some("int64") => (part["format"], part["maximum"]) = ("uint64".into(), u64::MAX.into()),
            _ => {}
        }
    }
    let has_one_key = |variant: &Value| variant["properties"].as_object().is_some_and(|keys| keys.len() == 1);
    if let Some(Value::Array(variants)) = part.get_mut("oneOf")
        && variants.iter().all(|variant| has_one_key(variant) || variant["type"] == "string")
    {
        for variant in variants.iter_mut().filter(|variant| has_one_key(variant)) {
            variant["additionalProperties"] = false.into();
        }
    }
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

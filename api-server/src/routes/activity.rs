//! Who did what.

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::SignedIn;
use crate::store::Excerpt;
use axum::Json;
use axum::extract::{Query, State};
use flow_core::team::ActivityPage;
use serde::Deserialize;
use utoipa::IntoParams;

const USUAL_LIMIT: u32 = 50;
const GREATEST_LIMIT: u32 = 200;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// Only what was done to the flow with this id, which may since have been deleted.
    flow: Option<String>,
    /// Only what the person with this id did.
    person: Option<String>,
    /// The `next` of the page before.
    before: Option<String>,
    /// The default is 50.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// The activity log, newest first. Tokens, invitations and reset links show only to admins and those whom they concern.
#[utoipa::path(get, path = "/api/activity", params(Wanted),
    responses((status = OK, description = "One page of it", body = ActivityPage)))]
pub async fn list_activity(
    State(app): State<App>,
    SignedIn { person: reader, .. }: SignedIn,
    Query(Wanted { flow, person, before, limit }): Query<Wanted>,
) -> ApiResult<Json<ActivityPage>> {
    let limit = page_size(limit)?;
    let id = |name: &str, given: Option<String>| match given.filter(|id| !id.is_empty()) {
        Some(id) if !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) => {
            Err(ApiError::BadRequest(format!("`{name}` must be an id that the API gave.")))
        }
        id => Ok(id),
    };
    let excerpt = Excerpt { flow: id("flow", flow)?, by: id("person", person)?, before: id("before", before)?, limit };
    Ok(Json(app.store.activity(&reader, &excerpt).await?))
}

pub(super) fn page_size(limit: Option<u32>) -> ApiResult<u32> {
    let limit = Some(limit.unwrap_or(USUAL_LIMIT)).filter(|limit| (1..=GREATEST_LIMIT).contains(limit));
    limit.ok_or_else(|| ApiError::BadRequest(format!("`limit` must be from 1 to {GREATEST_LIMIT}.")))
}

//! The tokens with which programs fetch or run one flow.

use super::flows::FlowPath;
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::{App, names};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use flow_core::team::{Deed, FetchToken, NewFetchToken, TokenPurpose};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};

/// The flow's fetch and run tokens, newest first, without their secrets.
#[utoipa::path(get, path = "/api/flows/{id}/tokens", params(FlowPath), security(("token" = ["editor"])),
    responses((status = OK, description = "The tokens", body = [FetchToken])))]
pub async fn list_fetch_tokens(
    State(app): State<App>,
    _: CanEdit,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Json<Vec<FetchToken>>> {
    Ok(Json(app.store.fetch_tokens(&flow.id).await?))
}

#[derive(Deserialize, ToSchema)]
pub struct FetchTokenName {
    /// What will use it. It is cut at 200 characters.
    name: String,
    /// The default is `fetch`.
    #[serde(default)]
    purpose: TokenPurpose,
}

/// Makes a token that fetches what has been published of this flow, or one that runs it. It opens nothing else.
#[utoipa::path(post, path = "/api/flows/{id}/tokens", params(FlowPath), request_body = FetchTokenName,
    security(("token" = ["editor"])),
    responses((status = CREATED, description = "The token, with its secret", body = NewFetchToken)))]
pub async fn make_fetch_token(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    JsonBody(body): JsonBody<FetchTokenName>,
) -> ApiResult<(StatusCode, Json<NewFetchToken>)> {
    let name = names::flow_name(&body.name).ok_or_else(|| ApiError::BadRequest("Give the token a name.".into()))?;
    let made = app.store.add_fetch_token(&flow.id, &name, body.purpose, &editor.id).await?;
    let deed = match body.purpose {
        TokenPurpose::Fetch => Deed::MadeFetchToken { name },
        TokenPurpose::Run => Deed::MadeRunToken { name },
    };
    app.record(&editor.id, Some(&flow), deed).await?;
    Ok((StatusCode::CREATED, Json(made)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct FetchTokenPath {
    /// Its id, not its secret.
    token: String,
}

/// Ends a fetch or run token at once.
#[utoipa::path(delete, path = "/api/flows/{id}/tokens/{token}", params(FlowPath, FetchTokenPath),
    security(("token" = ["editor"])),
    responses((status = NO_CONTENT, description = "Done")))]
pub async fn revoke_fetch_token(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Path(FetchTokenPath { token }): Path<FetchTokenPath>,
) -> ApiResult<StatusCode> {
    const UNKNOWN: ApiError = ApiError::NoSuch("token");
    let id = Some(token).filter(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit())).ok_or(UNKNOWN)?;
    let FetchToken { name, purpose, .. } = app.store.revoke_fetch_token(&flow.id, &id).await?.ok_or(UNKNOWN)?;
    app.live.access_changed();
    let deed = match purpose {
        TokenPurpose::Fetch => Deed::RevokedFetchToken { name },
        TokenPurpose::Run => Deed::RevokedRunToken { name },
    };
    app.record(&editor.id, Some(&flow), deed).await?;
    Ok(StatusCode::NO_CONTENT)
}

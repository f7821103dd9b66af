//! The only two doors that a fetch token opens.

use super::error::{ApiError, ApiResult};
use super::extract::{FlowAccess, bearer_secret};
use crate::App;
use crate::history::NO_SUCH_VERSION;
use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use flow_core::sync::FlowSummary;
use flow_core::team::{FetchToken, TokenPurpose, Version};
use std::collections::HashMap;

/// The flow that the path names and its published version, for a member of the team or an agent of that flow.
pub struct FetchesPublished(pub FlowSummary, pub Version);

impl FromRequestParts<App> for FetchesPublished {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let (Fetcher::Member(flow) | Fetcher::Agent(flow)) = Fetcher::of(parts, app).await?;
        let version = app.store.version(&flow.id, flow.published).await?.ok_or(ApiError::NoSuchFlow)?;
        Ok(Self(flow, version))
    }
}

/// The version that the path names, with its flow. An agent gets only one that has been published.
pub struct FetchesVersion(pub FlowSummary, pub Version);

impl FromRequestParts<App> for FetchesVersion {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let fetcher = Fetcher::of(parts, app).await?;
        let number = named(parts, "number").await.and_then(|number| number.parse().ok()).ok_or(NO_SUCH_VERSION)?;
        let flow = match fetcher {
            Fetcher::Agent(flow) if !app.store.has_been_published(&flow.id, number).await? => {
                let why =
                    "A fetch token opens only the versions that have been published. Use an API token for the others.";
                return Err(ApiError::Forbidden("never-published", why.into()));
            }
            Fetcher::Agent(flow) | Fetcher::Member(flow) => flow,
        };
        let version = app.store.version(&flow.id, number).await?.ok_or(NO_SUCH_VERSION)?;
        Ok(Self(flow, version))
    }
}

enum Fetcher {
    Member(FlowSummary),
    Agent(FlowSummary),
}

impl Fetcher {
    async fn of(parts: &mut Parts, app: &App) -> ApiResult<Self> {
        let secret = bearer_secret(parts).unwrap_or_default();
        match own_flow(parts, app, &secret, TokenPurpose::Fetch).await? {
            Some((flow, _)) => Ok(Self::Agent(flow)),
            None => FlowAccess::from_request_parts(parts, app).await.map(|FlowAccess(flow)| Self::Member(flow)),
        }
    }
}

/// None unless `secret` is that of a flow's token for `purpose`. The path must then name that flow.
pub(super) async fn own_flow(
    parts: &mut Parts,
    app: &App,
    secret: &str,
    purpose: TokenPurpose,
) -> ApiResult<Option<(FlowSummary, FetchToken)>> {
    let Some((id, token)) = app.store.use_flow_token(secret, purpose).await? else { return Ok(None) };
    app.rates.agent(secret)?;
    if named(parts, "id").await.as_ref() != Some(&id) {
        return Err(ApiError::Forbidden(
            "other-flow",
            "This token was made for another flow. Make one on this flow's Published page.".into(),
        ));
    }
    Ok(Some((app.store.flow(&id).await?.ok_or(ApiError::NoSuchFlow)?, token)))
}

/// A parameter of the path.
pub(super) async fn named(parts: &mut Parts, name: &str) -> Option<String> {
    Path::<HashMap<String, String>>::from_request_parts(parts, &()).await.ok()?.0.remove(name)
}

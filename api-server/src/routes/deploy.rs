//! Deploying the published version to the server that the operator has named.

use super::flows::FlowPath;
use crate::drafts::{heavy_on, weight};
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanAdminister, FlowAccess};
use crate::store::Duty;
use crate::{App, Target};
use axum::Json;
use axum::extract::State;
use flow_core::deploy::{self, Destination, Options, Order, Release, Report, Source};
use flow_core::team::Deed;
use std::pin::pin;
use std::time::Duration;

/// How long other deploys wait after a server has crashed in the midst of one.
const LEASE: Duration = Duration::from_secs(60);

/// Where this flow can be deployed to.
#[utoipa::path(get, path = "/api/flows/{id}/deploy", params(FlowPath), security(("token" = ["admin"])),
    responses((status = OK, body = Option<Destination>,
        description = "The target, or null if there is none for this flow")))]
pub async fn get_destination(
    State(app): State<App>,
    _: CanAdminister,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Json<Option<Destination>>> {
    let Some(target) = app.target.as_ref().filter(|_| flow.deleted_at.is_none()) else { return Ok(Json(None)) };
    let published = app.version_document(&flow.id, flow.published).await?;
    Ok(Json(deploy::takes(&published).then(|| target.destination())))
}

/// Deploys the published version, or with `dry_run` says what that would change.
#[utoipa::path(post, path = "/api/flows/{id}/deploy", params(FlowPath), request_body = Order,
    security(("token" = ["admin"])),
    responses((status = OK, body = Report,
        description = "What was done. It is complete if it has no `faults` and no `failure`")))]
pub async fn deploy_flow(
    State(app): State<App>,
    CanAdminister(admin): CanAdminister,
    FlowAccess(flow): FlowAccess,
    JsonBody(Order { version, dry_run }): JsonBody<Order>,
) -> ApiResult<Json<Report>> {
    let why = "This server has nowhere to deploy to. Start it with --turing-url.";
    let target = app.target.clone().ok_or_else(|| ApiError::NotNow("no-target", why.into()))?;
    if flow.deleted_at.is_some() {
        return Err(ApiError::InBin);
    }
    if version != flow.published {
        let why = format!("Version {} is published now, so version {version} was not deployed.", flow.published);
        return Err(ApiError::NotNow("not-published", why));
    }
    let source = Source { name: flow.filename.clone(), document: app.version_document(&flow.id, version).await? };
    let release = match heavy_on(weight(&source.document), move || Release::of(vec![source])).await? {
        Ok(release) => release,
        Err(faults) => return Ok(Json(Report { faults, ..Report::default() })),
    };
    if dry_run {
        return Ok(Json(target.deploy(release, Options { dry_run, ..Options::default() }).await));
    }
    // A task of its own, so that it is logged even if the page is closed.
    let deploying = tokio::spawn(async move {
        let report = deploy_alone(&app, &target, release).await?;
        if !report.flows.is_empty() {
            let deed = Deed::Deployed { version, to: target.destination().url, is_complete: report.is_complete() };
            app.record(&admin.id, Some(&flow), deed).await?;
        }
        Ok::<_, ApiError>(Json(report))
    });
    deploying.await.map_err(ApiError::internal)?
}

/// Two at once could each find a flow missing, and both create it.
async fn deploy_alone(app: &App, target: &Target, release: Release) -> ApiResult<Report> {
    let busy = || ApiError::NotNow("deploying", "Another deploy is under way. Try again when it has finished.".into());
    let mut lease = app.store.take_lease(Duty::Deploying, LEASE).await?.ok_or_else(busy)?;
    let mut deploying = pin!(target.deploy(release, Options::default()));
    let report = loop {
        if let Ok(report) = tokio::time::timeout(LEASE / 4, &mut deploying).await {
            break report;
        }
        app.store.renew_lease(&mut lease, LEASE).await.map_err(ApiError::internal).ok();
    };
    app.store.end_lease(lease).await.map_err(ApiError::internal).ok();
    Ok(report)
}

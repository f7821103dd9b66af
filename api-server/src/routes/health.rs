//! What a supervisor and a load balancer ask.

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::store::Outage;
use axum::extract::State;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(2);

/// Whether the server is alive. It does not ask the database, whose failure a restart would not mend.
#[utoipa::path(get, path = "/healthz", tag = "server", security(()), responses((status = OK, description = "It is", body = String)))]
pub async fn health() -> &'static str {
    "ok\n"
}

/// Whether the server should be sent requests: its database answers, and it has not been told to stop.
#[utoipa::path(get, path = "/readyz", tag = "server", security(()), responses((status = OK, description = "It should", body = String)))]
pub async fn readiness(State(app): State<App>) -> ApiResult<&'static str> {
    if app.drain.has_begun() {
        return Err(ApiError::Stopping);
    }
    tokio::time::timeout(PATIENCE, app.store.ping()).await.map_err(|_| ApiError::Outage(Outage::Busy))??;
    Ok("ok\n")
}

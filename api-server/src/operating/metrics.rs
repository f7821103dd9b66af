//! Prometheus metrics, of the whole process. No label holds anything that a caller chose.

use crate::App;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::bearer_secret;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use sha2::{Digest, Sha256};
use std::sync::LazyLock;
use std::time::Duration;

const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 12] = [0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, 60.0];
/// A scrape must not fail with the database, since that is when it is wanted most.
const DATABASE_PATIENCE: Duration = Duration::from_secs(1);

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    requests: Family<Labels<3>, Counter>,
    request_times: Family<Labels<2>, Histogram>,
    model_times: Family<Labels<1>, Histogram>,
    pub editor_sockets: Gauge,
    pub conversation_sockets: Gauge,
    pub commits: Counter,
}

pub static METRICS: LazyLock<Metrics> = LazyLock::new(|| {
    let times: fn() -> Histogram = || Histogram::new(SECONDS);
    Metrics {
        requests: Family::default(),
        request_times: Family::new_with_constructor(times),
        model_times: Family::new_with_constructor(times),
        editor_sockets: Gauge::default(),
        conversation_sockets: Gauge::default(),
        commits: Counter::default(),
    }
});

impl Metrics {
    pub(super) fn answered(&self, method: &str, route: &str, status: u16, took: Duration) {
        let (method, route) = (("method", method.to_owned()), ("route", route.to_owned()));
        self.request_times.get_or_create(&[method.clone(), route.clone()]).observe(took.as_secs_f64());
        self.requests.get_or_create(&[method, route, ("status", status.to_string())]).inc();
    }

    pub fn called_model<T, E>(&self, outcome: &Result<T, E>, took: Duration) {
        let outcome = if outcome.is_ok() { "answered" } else { "failed" };
        self.model_times.get_or_create(&[("outcome", outcome.into())]).observe(took.as_secs_f64());
    }
}

/// Counts in a gauge until it is dropped.
pub struct Counted(&'static Gauge);

impl Counted {
    pub fn among(gauge: &'static Gauge) -> Self {
        gauge.inc();
        Self(gauge)
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}

pub async fn scrape(State(app): State<App>, request: Parts) -> ApiResult<impl IntoResponse> {
    let token = app.operating.metrics_token.as_ref().ok_or(ApiError::NotFound)?;
    // By their hashes, so that the time taken tells nothing of the token.
    if bearer_secret(&request).is_none_or(|given| Sha256::digest(given) != Sha256::digest(token)) {
        return Err(ApiError::NotAdmitted("signed-out", "Send the server's --metrics-token as a bearer token."));
    }
    let backlog = tokio::time::timeout(DATABASE_PATIENCE, app.store.webhook_backlog()).await;
    let mut text = String::new();
    encode(&mut text, &registry(&app, backlog.ok().and_then(Result::ok))).map_err(ApiError::internal)?;
    Ok(([(CONTENT_TYPE, OPEN_METRICS)], text))
}

/// `backlog` is None if the database did not answer.
fn registry(app: &App, backlog: Option<i64>) -> Registry {
    let mut all = Registry::default();
    if let Some(memory) = memory_stats::memory_stats() {
        all.register("process_resident_memory_bytes", "Resident memory", ConstGauge::new(memory.physical_mem as i64));
    }
    let ours = all.sub_registry_with_prefix("turnwise");
    let build = [("version", env!("CARGO_PKG_VERSION").to_owned()), ("release", app.assets.release().to_owned())];
    ours.register("build", "The version, and the hash of the editor's files", Info::new(build));
    ours.register("http_requests", "Requests that have ended", METRICS.requests.clone());
    ours.register("http_request_duration_seconds", "Time until an answer began", METRICS.request_times.clone());
    ours.register("editor_sockets", "Open sockets on flows", METRICS.editor_sockets.clone());
    ours.register("conversation_sockets", "Open sockets on conversations", METRICS.conversation_sockets.clone());
    ours.register("commits", "Batches of edits that were stored", METRICS.commits.clone());
    ours.register("model_call_duration_seconds", "Time of model calls, with retries", METRICS.model_times.clone());
    let (open, idle) = app.store.connections();
    let gauges = [
        ("database_up", "Whether the database answered this scrape", Some(backlog.is_some().into())),
        ("database_connections", "Open connections in the pool", Some(open as i64)),
        ("database_idle_connections", "Those of them that are free", Some(idle as i64)),
        ("webhook_backlog", "Events that wait to be posted", backlog),
    ];
    for (name, help, value) in gauges {
        if let Some(value) = value {
            ours.register(name, help, ConstGauge::<i64>::new(value));
        }
    }
    all
}

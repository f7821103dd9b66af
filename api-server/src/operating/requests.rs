//! One line in the log for each request. It holds nothing that the caller wrote but a sane request id: the route
//! is its template, with no path and no query.

use super::metrics::METRICS;
use crate::App;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method};
use axum::middleware::Next;
use axum::response::Response;
use flow_core::team::PersonId;
use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use tracing::{Instrument, Level};

const ID_HEADER: &str = "x-request-id";
const MAX_ID_BYTES: usize = 128;
/// As nginx logs a caller who hung up before the answer.
const HUNG_UP: u16 = 499;
/// Machines ask for these all day.
const POLLED: [&str; 4] = ["/healthz", "/readyz", "/metrics", "/assets/release"];
const METHODS: [&str; 7] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"];

tokio::task_local! {
    static CURRENT: Arc<Facts>;
}

/// What is learnt of a request on its way in.
#[derive(Default)]
struct Facts {
    id: String,
    route: OnceLock<MatchedPath>,
    person: OnceLock<PersonId>,
}

/// Written when it is dropped, so that a request which is abandoned has its line too.
struct Line {
    app: App,
    facts: Arc<Facts>,
    method: &'static str,
    began: Instant,
    status: u16,
}

impl Drop for Line {
    fn drop(&mut self) {
        let (Facts { id, route, person }, method, status) = (&*self.facts, self.method, self.status);
        let (route, took) = (route.get().map_or("unmatched", MatchedPath::as_str), self.began.elapsed());
        METRICS.answered(method, route, status, took);
        let (person, ms) = (person.get().map(|person| person.0.as_str()), took.as_micros() as f64 / 1000.0);
        macro_rules! log {
            ($level:expr) => {
                tracing::event!($level, request_id = id.as_str(), method, route, status, ms, person, "request")
            };
        }
        if POLLED.contains(&route) {
            return log!(Level::DEBUG);
        }
        self.app.operating.was_used.store(true, Ordering::Relaxed);
        if status >= 500 { log!(Level::WARN) } else { log!(Level::INFO) }
    }
}

/// Stands around all else.
pub async fn observe(State(app): State<App>, request: Request, next: Next) -> Response {
    let facts = Arc::new(Facts { id: id_of(request.headers()), ..Facts::default() });
    let method = bounded(request.method());
    let mut line = Line { app, facts: facts.clone(), method, began: Instant::now(), status: HUNG_UP };
    let span = tracing::error_span!("request", request_id = facts.id.as_str());
    let mut response = CURRENT.scope(facts, next.run(request)).instrument(span).await;
    line.status = response.status().as_u16();
    if let Ok(id) = HeaderValue::from_str(&line.facts.id) {
        response.headers_mut().insert(ID_HEADER, id);
    }
    response
}

/// Stands inside the router, where the route is known.
pub async fn note_route(request: Request) -> Request {
    if let Some(route) = request.extensions().get::<MatchedPath>() {
        _ = CURRENT.try_with(|facts| facts.route.set(route.clone()));
    }
    request
}

pub fn note_person(person: &PersonId) {
    _ = CURRENT.try_with(|facts| facts.person.set(person.clone()));
}

/// That of the request which is being answered.
pub fn current_id() -> Option<String> {
    CURRENT.try_with(|facts| facts.id.clone()).ok()
}

/// The proxy's, unless it could disturb a log.
fn id_of(headers: &HeaderMap) -> String {
    let is_sane = |id: &&str| {
        (1..=MAX_ID_BYTES).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_.:=/+".contains(c))
    };
    let given = headers.get(ID_HEADER).and_then(|id| id.to_str().ok()).filter(is_sane);
    given.map_or_else(|| format!("{:016x}", getrandom::u64().unwrap_or_default()), String::from)
}

/// A caller can make methods up, and each would be a series of its own.
fn bounded(method: &Method) -> &'static str {
    METHODS.into_iter().find(|known| *known == method.as_str()).unwrap_or("other")
}

//! The calls to a team server.

use super::link::{Base, is_plain};
use super::{Attempt, Trouble, random};
use crate::failure::{Failure, Outcome, because, tell};
use api_server::outbound::client_for;
use flow_core::Document;
use flow_core::edit::Edit;
use flow_core::exchange::{Checkout, KeptCheckout};
use flow_core::sync::{Batch, BatchId, Draft, FlowSummary, Problem, Revision};
use flow_core::team::{Version, VersionNumber};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{RequestBuilder, StatusCode, Url};
use serde::de::{DeserializeOwned, IgnoredAny};
use std::error::Error;
use std::time::Duration;

/// How often one request waits for the server's allowance, which others may share, before it gives up.
const MOST_WAITS: usize = 30;

pub struct Client {
    http: reqwest::Client,
    server: Url,
}

/// A draft or a version.
pub struct Remote {
    pub revision: Revision,
    pub document: Document,
}

impl Client {
    pub fn new(server: Url, token: &str) -> Outcome<Self> {
        let mut bearer = HeaderValue::from_str(&format!("Bearer {token}"))
            .map_err(|_| Failure::Usage("the token has characters that no token has".into()))?;
        bearer.set_sensitive(true);
        let http = client_for(&server).default_headers(HeaderMap::from_iter([(AUTHORIZATION, bearer)]));
        let http = http.connect_timeout(Duration::from_secs(15)).read_timeout(Duration::from_secs(300));
        Ok(Self { http: http.build().map_err(because("cannot start"))?, server })
    }

    pub fn page_of(&self, id: &str) -> String {
        format!("{}flows/{id}", self.server)
    }

    pub async fn flows(&self) -> Attempt<Vec<FlowSummary>> {
        self.get("").await
    }

    pub async fn flow(&self, id: &str) -> Attempt<FlowSummary> {
        let flow: FlowSummary = self.get(&format!("/{id}")).await?;
        match flow.deleted_at {
            Some(_) => Err(Trouble::File(format!("its flow is in the bin of {}; restore it there", self.server))),
            None => Ok(flow),
        }
    }

    pub async fn draft(&self, id: &str) -> Attempt<Remote> {
        self.remote(&format!("/{id}/draft")).await
    }

    pub async fn version(&self, id: &str, number: VersionNumber) -> Attempt<Remote> {
        self.remote(&format!("/{id}/versions/{number}/draft")).await
    }

    pub async fn revision_of(&self, id: &str, number: VersionNumber) -> Attempt<Revision> {
        Ok(self.get::<Version>(&format!("/{id}/versions/{number}")).await?.revision)
    }

    pub async fn base(&self, id: &str, base: &Base) -> Attempt<Document> {
        let path = match base {
            Base::Version(number) => return Ok(self.version(id, *number).await?.document),
            Base::Draft(revision) => format!("/{id}/revisions/{revision}"),
            Base::Pushed(hash) => format!("/{id}/checkouts/{hash}"),
        };
        Ok(self.get::<Checkout>(&path).await?.open()?)
    }

    pub async fn import(&self, filename: &str, checkout: &Checkout) -> Attempt<FlowSummary> {
        let path = format!("/import-checkout?filename={}", utf8_percent_encode(filename, NON_ALPHANUMERIC));
        let flow: FlowSummary = self.post(&path, serde_json::json!(checkout).to_string()).await?;
        if is_plain(&flow.id) { Ok(flow) } else { Err(self.stranger()) }
    }

    pub async fn keep(&self, id: &str, checkout: &Checkout) -> Attempt<String> {
        let body = serde_json::json!(checkout).to_string();
        let KeptCheckout { hash } = self.post(&format!("/{id}/checkouts"), body).await?;
        if is_plain(&hash) { Ok(hash) } else { Err(self.stranger()) }
    }

    /// Has the server keep the draft as it stood at `revision`, since its log of edits will not.
    pub async fn keep_revision(&self, id: &str, revision: Revision) -> Attempt<()> {
        self.send(self.http.put(format!("{}api/flows/{id}/revisions/{revision}", self.server))).await
    }

    pub async fn push(&self, id: &str, revision: Revision, edits: Vec<Edit>) -> Attempt<()> {
        let batch = Batch { id: BatchId(format!("push-{:x}", random())), edits };
        let body = serde_json::to_string(&batch).map_err(|why| Trouble::File(why.to_string()))?;
        self.post::<IgnoredAny>(&format!("/{id}/push?revision={revision}"), body).await.map(drop)
    }

    async fn remote(&self, path: &str) -> Attempt<Remote> {
        let Draft { revision, snapshot, .. } = self.get(path).await?;
        let unread = |why| Trouble::File(format!("the server's copy cannot be read; is Turnwise newer there? {why}"));
        Ok(Remote { revision, document: Document::restore(&snapshot).map_err(unread)? })
    }

    async fn get<T: DeserializeOwned>(&self, path: &str) -> Attempt<T> {
        self.send(self.http.get(format!("{}api/flows{path}", self.server))).await
    }

    async fn post<T: DeserializeOwned>(&self, path: &str, body: String) -> Attempt<T> {
        self.send(self.http.post(format!("{}api/flows{path}", self.server)).body(body)).await
    }

    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder) -> Attempt<T> {
        let server = &self.server;
        let unreached = |error: reqwest::Error| {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
            let cause = causes.last().map(ToString::to_string).unwrap_or_default();
            Trouble::Server(format!("cannot reach {server}: {cause}. Check the address, and that it is running"))
        };
        let reply = patiently(request).await.map_err(unreached)?;
        let (status, body) = (reply.status(), reply.bytes().await.map_err(unreached)?);
        if status.is_success() {
            return serde_json::from_slice(if body.is_empty() { b"null" } else { &body }).map_err(|_| self.stranger());
        }
        Err(match (status, serde_json::from_slice::<Problem>(&body)) {
            _ if status.is_redirection() => Trouble::Server(format!(
                "{server} redirects elsewhere, where your token is not sent: give the server's own address"
            )),
            (StatusCode::UNAUTHORIZED, _) => {
                Trouble::Server(format!("{server} does not take this token: make a new one on its Account page"))
            }
            (_, Ok(problem)) if problem.code == "stale-revision" => Trouble::Stale,
            (_, Ok(problem)) if problem.code == "compacted" => Trouble::File(format!(
                "{server} no longer has the draft that this file was pulled from, so your changes cannot be told \
                 from the team's, and nothing was changed. Delete its .turnwise file and run \
                 `turnwise pull --draft --flow NAME FILE`, then check the result: it keeps whatever either side has"
            )),
            (StatusCode::NOT_FOUND, Ok(problem)) => Trouble::File(format!(
                "{server} says: {} If the file belongs to another server, name that one; \
                 to push it as a new flow, delete its .turnwise file",
                problem.detail
            )),
            (_, Ok(problem)) => Trouble::File(problem.detail),
            (_, Err(_)) => {
                Trouble::Server(format!("{server} answered {status}, and not as Turnwise does: check the address"))
            }
        })
    }

    fn stranger(&self) -> Trouble {
        Trouble::Server(format!("{} does not answer as Turnwise does: check the address", self.server))
    }
}

/// A request that is past the allowance has not been acted on, so it is made again when the server says.
async fn patiently(request: RequestBuilder) -> reqwest::Result<reqwest::Response> {
    for attempt in std::iter::from_fn(|| request.try_clone()).take(MOST_WAITS) {
        let reply = attempt.send().await?;
        if reply.status() != StatusCode::TOO_MANY_REQUESTS {
            return Ok(reply);
        }
        let asked = reply.headers().get(RETRY_AFTER).and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        let seconds = asked.unwrap_or(1u64).clamp(1, 60);
        tell(format!("The server has had too many requests. Waiting {seconds} s."));
        tokio::time::sleep(Duration::from_secs(seconds)).await;
    }
    request.send().await
}

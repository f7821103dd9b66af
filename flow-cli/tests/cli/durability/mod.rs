//! The real binary is killed, told to stop, and run out of room.

#[cfg(target_os = "linux")]
mod full_disk;
mod kills;
mod stopping;

use crate::support::{FLOW, Serving};
use flow_core::sync::{Batch, BatchId, FlowSummary};
use flow_core::{Document, edit::Edit, tree::Value};
use reqwest::{Method, Response};

#[derive(Clone)]
struct Client {
    http: reqwest::Client,
    origin: String,
    token: String,
}

impl Client {
    fn new(server: &Serving, token: &str) -> Self {
        let http = api_server::outbound::client_for(&server.origin.parse().unwrap()).build().unwrap();
        Self { http, origin: server.origin.clone(), token: token.trim().into() }
    }

    async fn call(&self, method: Method, path: &str, body: String) -> reqwest::Result<Response> {
        let request = self.http.request(method, format!("{}/api/flows/{path}", self.origin));
        request.bearer_auth(&self.token).body(body).send().await
    }

    async fn get(&self, path: &str) -> String {
        self.call(Method::GET, path, String::new()).await.unwrap().error_for_status().unwrap().text().await.unwrap()
    }

    /// The new flow's id.
    async fn import(&self, text: &str) -> String {
        let body = self.call(Method::POST, "import", text.into()).await.unwrap().text().await.unwrap();
        serde_json::from_str::<FlowSummary>(&body).expect(&body).id
    }

    async fn edit(&self, flow: &str, batch: &Batch) -> reqwest::Result<Response> {
        self.call(Method::POST, &format!("{flow}/edits"), serde_json::to_string(batch).unwrap()).await
    }
}

fn key_of(text: &str, value: &str) -> flow_core::Key {
    Document::open(text).unwrap().root().descendants().find(|at| at.as_str() == Some(value)).unwrap().key()
}

fn setting(key: flow_core::Key, old: &str, new: &str) -> Batch {
    let edits = vec![Edit::Set { key, old: Value::Text(old.into()), new: Value::Text(new.into()) }];
    Batch { id: BatchId(new.into()), edits }
}

/// Gives `FLOW` another name.
fn renaming(old: &str, new: &str) -> Batch {
    setting(key_of(FLOW, "Tea order"), old, new)
}

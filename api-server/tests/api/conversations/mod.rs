//! Published flows, run through the API.

mod access;
mod engines;
mod limits;
mod socket;
mod turns;
mod with_model;

use crate::support::{Reply, Server};
use flow_core::team::{ConversationStep, NewFetchToken, StepPage};
use serde_json::{Value, json};

const TURING: &str = include_str!("../../../../assets/templates/returns.chat-flow.json");
const SUPERDIALOG: &str = include_str!("../../../../assets/templates/parcel-redelivery.json");
const VFDL: &str = include_str!("../../../../assets/templates/bike-repair.yaml");

/// A Turing flow that asks for an approval, and then for another.
fn approvals(timeout_seconds: u32) -> String {
    let approval = |id: &str, seconds: u32| {
        let request = json!({
            "channel": "email", "target": "desk@example.com", "template": "May we?", "approvalSlot": id,
            "timeoutSeconds": seconds,
        });
        json!({ "id": id, "type": "humanApproval", "humanApproval": request })
    };
    let nodes = json!([
        { "id": "start", "type": "start" }, approval("first", timeout_seconds), approval("second", 0),
        { "id": "end", "type": "end" },
    ]);
    let edges = [["start", "first"], ["first", "second"], ["second", "end"]];
    let edges = edges.map(|[source, target]| json!({ "source": source, "target": target }));
    json!({ "name": "Refund", "nodes": nodes, "edges": edges }).to_string()
}

/// The server as a host application calls it, and the path that revokes its token.
async fn host_of(server: &Server, flow: &str) -> (Server, String) {
    let body = r#"{"name": "Shop", "purpose": "run"}"#;
    let made: NewFetchToken = server.call("POST", &format!("{flow}/tokens"), body).await.json();
    (Server { token: made.secret, ..server.clone() }, format!("{flow}/tokens/{}", made.token.id))
}

/// The conversation's path, and its first step.
async fn start(server: &Server, flow: &str, body: Value) -> (String, ConversationStep) {
    let reply = server.call("POST", &format!("{flow}/conversations"), body.to_string()).await;
    assert_eq!(reply.status, 201, "{}", reply.text());
    (reply.header("location").into(), reply.json())
}

async fn post(server: &Server, conversation: &str, event: Value) -> Reply {
    server.call("POST", &format!("{conversation}/events"), event.to_string()).await
}

async fn post_once(server: &Server, path: &str, key: &str, body: Value) -> Reply {
    server.send(server.as_owner("POST", path).header("idempotency-key", key), body.to_string()).await
}

async fn send(server: &Server, conversation: &str, event: Value) -> ConversationStep {
    post(server, conversation, event).await.json()
}

async fn steps(server: &Server, conversation: &str) -> Vec<ConversationStep> {
    server.get(&format!("{conversation}/events")).await.json::<StepPage>().steps
}

fn node(step: &ConversationStep) -> &str {
    step.report.node.as_deref().unwrap()
}

use super::{TURING, host_of, post, send, start};
use crate::support::{Server, as_nobody};
use flow_core::team::{NewFetchToken, Role};
use serde_json::{Value, json};

#[tokio::test]
async fn a_run_token_runs_its_own_flow_and_opens_no_other_route() {
    for server in Server::on_each_database().await {
        let (flow, other) = (server.import(TURING).await, server.import(TURING).await);
        let (host, revoke) = host_of(&server, &flow).await;
        let (conversation, _) = start(&host, &flow, json!({})).await;
        let (foreign, _) = start(&server, &other, json!({})).await;
        host.get(&foreign).await.refused(403, "other-flow");
        host.get(&foreign.replace(&other, &flow)).await.refused(404, "not-found");

        let (spec, mut opened) = (server.get("/api/openapi.json").await.json::<Value>(), 0);
        for (path, operations) in spec["paths"].as_object().unwrap() {
            let address = path.replace("/api/flows/{id}", &flow);
            let address: Vec<_> = address.split('/').map(|part| if part.contains('{') { "1" } else { part }).collect();
            for (method, operation) in operations.as_object().unwrap() {
                let (method, address) = (method.to_uppercase(), address.join("/"));
                let stranger = server.send(as_nobody(&method, &address), "{}").await;
                let is_opened = host.call(&method, &address, "{}").await.status != stranger.status;
                assert_eq!(is_opened, operation["security"].to_string().contains("run_token"), "{method} {path}");
                opened += usize::from(is_opened);
            }
        }
        assert_eq!(opened, 6);

        // A token can be replaced without ending its conversations.
        assert_eq!(server.call("DELETE", &revoke, "").await.status, 204);
        post(&host, &conversation, json!({ "say": "A lamp" })).await.refused(401, "signed-out");
        send(&host_of(&server, &flow).await.0, &conversation, json!({ "say": "A lamp" })).await;
    }
}

#[tokio::test]
async fn fetch_tokens_viewers_and_reviewers_do_not_read_what_visitors_said() {
    let server = Server::start().await;
    let flow = server.import(TURING).await;
    let (conversation, _) = start(&server, &flow, json!({})).await;
    let made: NewFetchToken = server.call("POST", &format!("{flow}/tokens"), r#"{"name": "Agent"}"#).await.json();
    let relabelled = Server { token: made.secret.replace("_fetch_", "_run_"), ..server.clone() };
    let agent = Server { token: made.secret, ..server.clone() };
    assert!(agent.get(&conversation).await.refused(401, "signed-out").detail.contains("run token"));
    relabelled.get(&conversation).await.refused(401, "signed-out");
    for role in [Role::Viewer, Role::Reviewer] {
        let (member, _) = server.joined_by(role.name(), role).await;
        for path in [&format!("{flow}/conversations"), &conversation, &format!("{conversation}/events")] {
            member.get(path).await.refused(403, "needs-role");
        }
    }
}

#[tokio::test]
async fn each_caller_has_an_allowance_of_starts_and_of_events() {
    let server = Server::start().await;
    let flow = server.import(TURING).await;
    let (host, _) = host_of(&server, &flow).await;
    let (conversation, _) = start(&host, &flow, json!({})).await;
    let refused = [
        (format!("{flow}/conversations"), r#"{"flow": "other"}"#, 119),
        (format!("{conversation}/events"), r#"{"tool": "none"}"#, 1200),
    ];
    for (path, body, allowance) in refused {
        let mut sent = 0;
        let reply = loop {
            match host.call("POST", &path, body).await {
                reply if reply.status == 422 && sent < 10 * allowance => sent += 1,
                reply => break reply,
            }
        };
        reply.refused(429, "throttled");
        assert!(sent >= allowance && !reply.header("retry-after").is_empty());
        assert_eq!(server.call("POST", &path, body).await.status, 422);
    }
}

use super::{large_flow, server_with};
use crate::support::{FLOW, PROMPT, Reply, Server, as_nobody, reword};
use api_server::limits::{Allowances, LARGE_NODES};
use axum::extract::ConnectInfo;
use flow_core::team::{NewFetchToken, Role};
use std::net::SocketAddr;

#[track_caller]
fn told_to_wait(reply: Reply) {
    reply.refused(429, "rate-limited");
    assert!((1..=61).contains(&reply.header("retry-after").parse::<u32>().unwrap()));
}

#[tokio::test]
async fn each_caller_has_an_allowance_of_their_own_and_past_it_nothing_is_done() {
    let server = server_with(Allowances { requests: 2, strangers: 1, ..Allowances::default() }).await;
    let flow = server.import(FLOW).await;
    let made: NewFetchToken = server.call("POST", &format!("{flow}/tokens"), r#"{"name": "Shop"}"#).await.json();
    told_to_wait(server.edit(&flow, "", "late", reword(PROMPT, "Ask.")).await);
    told_to_wait(server.send(server.as_owner("POST", "/api/flows/import").header("content-length", 20_000), "").await);

    let agent = Server { token: made.secret, ..server.clone() };
    for _ in 0..2 {
        assert_eq!(agent.get(&format!("{flow}/published")).await.status, 200);
    }
    told_to_wait(agent.get(&format!("{flow}/published")).await);

    let from =
        |address: &str, path| as_nobody("GET", path).extension(ConnectInfo(address.parse::<SocketAddr>().unwrap()));
    server.send(from("127.0.0.1:1", "/api/flows"), "").await.refused(401, "signed-out");
    told_to_wait(server.send(from("127.0.0.1:2", "/api/flows"), "").await);
    server.send(from("127.0.0.2:1", "/api/flows"), "").await.refused(401, "signed-out");
    assert_eq!(server.send(from("127.0.0.1:3", "/healthz"), "").await.status, 200);

    let (colleague, _) = server.joined_by("Editor", Role::Editor).await;
    assert_eq!(colleague.export(&flow).await, FLOW);
}

#[tokio::test]
async fn heavy_work_has_a_smaller_one_that_leaves_editing_alone() {
    let server = server_with(Allowances { requests: 0, heavy: 2, ..Allowances::default() }).await;
    let nodes: String = (0..LARGE_NODES).map(|id| format!(r#"{{"id": "{id}", "type": "end"}},"#)).collect();
    let many = server.import(&FLOW.replacen('[', &format!("[{nodes}"), 1)).await;
    let small = server.import(FLOW).await;
    server.import(&large_flow()).await;
    server.export(&many).await;
    told_to_wait(server.get(&format!("{many}/problems")).await);
    told_to_wait(server.call("POST", "/api/flows/import", large_flow()).await);
    assert_eq!(server.edit(&many, "", "typing", reword("Tea order", "Tea")).await.status, 200);
    assert_eq!(server.export(&small).await, FLOW);
}

use crate::support::{Database, Server, as_nobody};
use api_server::{Drain, Outside};
use serde_json::Value;

async fn probes(server: &Server) -> [u16; 2] {
    let probe = async |path| server.send(as_nobody("GET", path), "").await.status;
    [probe("/healthz").await, probe("/readyz").await]
}

#[tokio::test]
async fn a_server_that_is_stopping_or_has_no_database_is_alive_but_not_ready() {
    let drain = Drain::default();
    let server =
        Server::with(Database::chosen().await, None, Outside { drain: drain.clone(), ..Outside::default() }).await;
    assert_eq!(probes(&server).await, [200, 200]);
    drain.begin();
    assert_eq!(probes(&server).await, [200, 503]);

    let server = Server::start().await;
    server.store.close().await;
    assert_eq!(probes(&server).await, [200, 503]);
}

#[tokio::test]
async fn each_answer_has_an_id_which_is_the_proxys_if_that_is_sane_and_a_failure_repeats_it() {
    let server = Server::start().await;
    let ask = async |id: &str| server.send(server.as_owner("GET", "/api/flows").header("x-request-id", id), "").await;
    assert_eq!(ask("Root=1-67891233-abcdef").await.header("x-request-id"), "Root=1-67891233-abcdef");
    for odd in ["", "two words", "\"quoted\"", &"a".repeat(129)] {
        assert_eq!(hex::decode(ask(odd).await.header("x-request-id")).unwrap().len(), 8, "{odd}");
    }
    let missing = server.get("/nowhere").await;
    assert!(!missing.header("x-request-id").is_empty() && !missing.text().contains("request_id"));

    server.store.close().await;
    let failure: Value = serde_json::from_slice(&ask("from-the-proxy").await.body).unwrap();
    assert_eq!(failure["request_id"], "from-the-proxy");
}

#[tokio::test]
async fn there_are_no_metrics_until_a_token_is_set() {
    Server::start().await.get("/metrics").await.refused(404, "not-found");
}

use super::{node, send, start};
use crate::published::publish;
use crate::support::Server;
use flow_core::team::Publishing;
use flow_core::testing::TestSummary;
use serde_json::json;

const BAKERY: &str = include_str!("../../../../flow-core/tests/core/testing/bakery.json");
const TESTS: &str = include_str!("../../../../flow-core/tests/core/testing/bakery.tests.yaml");

/// Only the graph falls back when its turns run out.
async fn after_dithering(server: &Server, conversation: &str) -> String {
    for event in [json!({ "tool": "orders", "args": { "loaf": "rye" } }), json!({ "say": "Hmm" })] {
        send(server, conversation, event).await;
    }
    node(&send(server, conversation, json!({ "say": "Well" })).await).into()
}

#[tokio::test]
async fn conversations_take_the_published_engine_and_keep_it() {
    for server in Server::on_each_database().await {
        let flow = server.import(&BAKERY.replace("\"target_node_id\": \"stock\"", "\"target_node_id\": \"pay\"")).await;
        let (tests, publishing) = (format!("{flow}/tests"), format!("{flow}/publishing"));
        assert_eq!(server.call("PUT", &tests, "mode: playbook").await.status, 200);
        let Publishing { mode, draft_differs, .. } = server.get(&publishing).await.json();
        assert_eq!((mode.as_str(), draft_differs), ("flow", true));
        let (earlier, _) = start(&server, &flow, json!({})).await;
        assert_eq!(publish(&server, &flow).await, 2);
        let (later, _) = start(&server, &flow, json!({})).await;

        let server = server.restart().await;
        assert_eq!(server.get(&publishing).await.json::<Publishing>().mode, "playbook");
        assert_eq!(
            [after_dithering(&server, &earlier).await, after_dithering(&server, &later).await],
            ["sorry", "pay"]
        );
        assert!(server.get(&format!("{flow}/published/tests")).await.text().starts_with("mode: playbook\n"));
        for (file, mode) in [("tests: []", "playbook"), ("mode: flow", "flow")] {
            assert_eq!(server.call("PUT", &tests, file).await.status, 200);
            assert_eq!(server.document(&flow).await.mode().id, mode);
        }
    }
}

#[tokio::test]
async fn a_review_shows_the_tests_that_the_new_engine_breaks() {
    let server = Server::start().await;
    let flow = server.import(BAKERY).await;
    server.call("PUT", &format!("{flow}/tests"), TESTS).await;
    publish(&server, &flow).await;
    server.call("PUT", &format!("{flow}/tests"), format!("mode: playbook\n{TESTS}")).await;
    let TestSummary { failures, .. } = server.get(&format!("{flow}/test-results")).await.json();
    assert_eq!(Vec::from_iter(failures.iter().map(|it| it.name.as_str())), ["Dithers"]);
}

//! What push and pull rest on.

use crate::support::{FLOW, Server, reword_in};
use flow_core::exchange::{Checkout, KeptCheckout};
use serde_json::json;

#[tokio::test]
async fn a_checkout_is_kept_for_its_own_flow_and_a_stale_push_changes_nothing() {
    for server in Server::on_each_database().await {
        let (flow, other) = (server.import(FLOW).await, server.import(FLOW).await);
        let files = Checkout { flow: "a\0b".into(), tests: "tests: []\n".into(), layout: None };
        let keep = async || server.call("POST", &format!("{flow}/checkouts"), json!(files).to_string()).await;
        let kept: KeptCheckout = keep().await.json();
        assert_eq!(keep().await.json::<KeptCheckout>(), kept);
        assert_eq!(server.get(&format!("{flow}/checkouts/{}", kept.hash)).await.json::<Checkout>(), files);
        server.get(&format!("{other}/checkouts/{}", kept.hash)).await.refused(404, "not-found");
        server.get(&format!("{flow}/checkouts/%00")).await.refused(404, "not-found");

        let document = server.document(&flow).await;
        let name = document.root().text("name").unwrap();
        let push = async |new: &str| {
            let batch = json!({ "id": new, "edits": reword_in(&document, name, new) });
            server.call("POST", &format!("{flow}/push?revision=0"), batch.to_string()).await
        };
        assert_eq!(push("First").await.status, 200);
        push("Second").await.refused(409, "stale-revision");
        assert_eq!(server.export(&flow).await, FLOW.replacen(name, "First", 1));
        assert_eq!(server.get(&format!("{flow}/revisions/0")).await.json::<Checkout>().flow, FLOW);
    }
}

//! What one caller can take of a server.

mod bodies;
mod manual;
mod rates;
mod work;

use crate::support::{Database, FLOW, PROMPT, Server, reword};
use api_server::Outside;
use api_server::limits::{Allowances, LARGE_BYTES};
use flow_core::Document;
use flow_core::edit::{Cause, Edit, inverse};
use flow_core::limits::MAX_FILE_BYTES;

async fn server_with(allowances: Allowances) -> Server {
    Server::with(Database::chosen().await, None, Outside { allowances, ..Outside::default() }).await
}

/// Just large enough to be heavy work.
fn large_flow() -> String {
    format!("{FLOW}{}", " ".repeat(LARGE_BYTES))
}

#[tokio::test]
async fn edits_cannot_grow_a_draft_past_the_size_of_a_file() {
    let server = Server::on(Database::sqlite(), None).await;
    let flow = server.import(&format!("{FLOW}{}", " ".repeat(MAX_FILE_BYTES - FLOW.len() - 1000))).await;
    let fits = reword(PROMPT, &"a".repeat(900));
    assert_eq!(server.edit(&flow, "", "fits", fits.clone()).await.status, 200);
    let past = reword("Tea order", &"b".repeat(900));
    let refusal = server.edit(&flow, "", "past", past.clone()).await.refused(422, "too-large");
    assert_eq!(refusal.detail, "The change was not saved: it would take the file past the limit of 64 MB.");
    assert_eq!(refusal.conflict.unwrap().cause, Cause::Malformed);
    assert_eq!(server.edit(&flow, "", "room", inverse(&fits)).await.status, 200);
    assert_eq!(server.edit(&flow, "", "past", past).await.status, 200);
}

#[tokio::test]
async fn a_file_past_a_limit_is_refused_in_the_same_words_by_every_way_in() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let text = FLOW.replace("\"nodes\": [", &format!("\"nodes\": [{}", "{},".repeat(700_000)));
    let old = Document::open(FLOW).unwrap().snapshot();
    let mut new = old.clone();
    new.source.text = text.as_str().into();
    let together = serde_json::json!({ "files": [{ "filename": "a.json", "text": text }] }).to_string();
    let checkout = serde_json::json!({ "flow": text, "tests": "" }).to_string();
    for reply in [
        server.call("POST", "/api/flows/import", text.clone()).await,
        server.call("POST", "/api/flows/import-together", together).await,
        server.call("POST", "/api/flows/import-checkout", checkout.clone()).await,
        server.call("POST", &format!("{flow}/checkouts"), checkout).await,
        server.call("PUT", &format!("{flow}/source?revision=0"), text.clone()).await,
        server.edit(&flow, "", "whole", vec![Edit::Replace { old: old.into(), new: new.into() }]).await,
    ] {
        let refusal = reply.refused(422, "too-many-nodes");
        assert!(refusal.detail.contains("his file has more than the limit of 50,000 nodes (line 3"), "{refusal:?}");
    }
    assert_eq!(server.export(&flow).await, FLOW);
}

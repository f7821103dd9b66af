use crate::support::{FLOW, PROMPT, Server, reword};
use api_server::templates::Template;
use flow_core::dialect::DIALECTS;
use flow_core::edit::Edit;
use flow_core::geometry::Point;
use flow_core::sync::FlowSummary;
use serde_json::json;
use std::time::Duration;

async fn names(server: &Server, query: &str) -> Vec<String> {
    server.get(&format!("/api/flows{query}")).await.json::<Vec<FlowSummary>>().into_iter().map(|f| f.name).collect()
}

#[tokio::test]
async fn the_list_that_is_kept_follows_every_change_to_old_flows_whichever_server_makes_it() {
    for server in Server::on_each_database().await {
        let other = Server::on(server.database.clone(), None).await;
        let mut flows = Vec::new();
        for _ in 0..5 {
            flows.push(other.import(FLOW).await);
        }
        // Long enough for them not to be read again as recent.
        tokio::time::sleep(Duration::from_millis(1100)).await;
        let is_true = async || {
            let stored = server.store.flows(api_server::store::Shelf::InUse).await.unwrap();
            assert_eq!(server.get("/api/flows").await.json::<Vec<FlowSummary>>(), stored);
        };
        is_true().await;
        is_true().await;
        let edit = reword(PROMPT, "Ask.");
        assert_eq!(other.edit(&flows[0], "", "one", edit).await.status, 200);
        is_true().await;
        let changes = [
            ("PATCH", flows[1].clone(), r#"{"name": "Renamed"}"#),
            ("DELETE", flows[2].clone(), ""),
            ("POST", format!("{}/restore", flows[2]), ""),
            ("POST", format!("{}/duplicate", flows[3]), ""),
        ];
        for (method, path, body) in changes {
            assert!(other.call(method, &path, body).await.status < 300);
            is_true().await;
        }
        let mut direct = <sqlx::AnyConnection as sqlx::Connection>::connect(&server.database.url).await.unwrap();
        sqlx::query("UPDATE flows SET published = 2 WHERE revision = 0").execute(&mut direct).await.unwrap();
        is_true().await;
    }
}

#[tokio::test]
async fn each_dialect_starts_a_flow_from_its_template() {
    let server = Server::start().await;
    for dialect in DIALECTS {
        let reply = server.call("POST", "/api/flows", json!({ "dialect": dialect.id() }).to_string()).await;
        let (flow, template): (FlowSummary, _) = (reply.json(), Template::first_of(dialect.id()).unwrap());
        assert_eq!((reply.status, &*flow.name, &*flow.dialect), (201, template.name, dialect.id()));
        assert_eq!(server.export(reply.header("location")).await, template.text);
    }
    let named = server.call("POST", "/api/flows", r#"{"dialect": "turing", "name": "Mine"}"#).await;
    assert_eq!(named.json::<FlowSummary>().name, "Mine");
    let unknown = server.call("POST", "/api/flows", r#"{"dialect": "bpmn"}"#).await;
    assert!(unknown.refused(400, "bad-request").detail.contains("turing"));
}

#[tokio::test]
async fn each_dialect_starts_an_empty_flow() {
    let server = Server::start().await;
    let mut filenames = Vec::new();
    for dialect in DIALECTS {
        let body = json!({ "dialect": dialect.id(), "empty": true }).to_string();
        let flow: FlowSummary = server.call("POST", "/api/flows", body).await.json();
        assert_eq!((&*flow.name, &*flow.dialect, flow.node_count), ("Untitled flow", dialect.id(), 0));
        filenames.push(flow.filename);
    }
    assert_eq!(filenames, ["flow.chat-flow.json", "flow.json", "flow.yaml"]);
}

#[tokio::test]
async fn the_list_has_the_latest_change_first_and_renaming_leaves_the_file() {
    for server in Server::on_each_database().await {
        let tick = || tokio::time::sleep(Duration::from_millis(3));
        let first = server.import(FLOW).await;
        tick().await;
        server.import(&FLOW.replace("Tea order", "Coffee")).await;
        assert_eq!(names(&server, "").await, ["Coffee", "Tea order"]);
        tick().await;
        server.call("PATCH", &first, json!({ "name": " <b>'; --\0\nчай 🍵 " }).to_string()).await;
        assert_eq!(names(&server, "").await, ["<b>'; -- чай 🍵", "Coffee"]);
        assert_eq!(server.export(&first).await, FLOW);
        server.call("PATCH", &first, r#"{"name": " "}"#).await.refused(400, "bad-request");
    }
}

#[tokio::test]
async fn a_duplicate_has_the_edits_and_the_layout_and_then_goes_its_own_way() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let (key, place) = (server.document(&flow).await.view().flows()[0].nodes()[1].key, Point::new(40.0, 8.0));
    server.edit(&flow, "", "words", reword(PROMPT, "Offer chai.")).await;
    server.edit(&flow, "", "drag", vec![Edit::Place { key, old: None, new: Some(place) }]).await;

    let reply = server.call("POST", &format!("{flow}/duplicate"), "").await;
    assert_eq!((reply.status, &*reply.json::<FlowSummary>().name), (201, "Tea order (copy)"));
    let copy = reply.header("location");
    server.edit(&flow, "", "later", reword("tea", "drink")).await;
    assert_eq!(server.export(copy).await, FLOW.replace(PROMPT, "Offer chai."));
    assert_eq!(server.document(copy).await.view().node(key).unwrap().1.corner, Some(place));
}

#[tokio::test]
async fn the_bin_keeps_a_flow_until_it_is_restored_or_deleted_for_ever() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let for_ever = format!("{flow}?forever=true");
        server.call("DELETE", &for_ever, "").await.refused(409, "not-in-bin");

        assert_eq!(server.call("DELETE", &flow, "").await.status, 204);
        assert_eq!((names(&server, "").await.len(), names(&server, "?bin=true").await.len()), (0, 1));
        server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await.refused(409, "in-bin");
        assert_eq!(server.document(&flow).await.export().unwrap(), FLOW);

        assert_eq!(server.call("POST", &format!("{flow}/restore"), "").await.json::<FlowSummary>().deleted_at, None);
        assert_eq!(server.edit(&flow, "", "a", reword(PROMPT, "Offer chai.")).await.status, 200);

        server.call("DELETE", &flow, "").await;
        assert_eq!(server.call("DELETE", &for_ever, "").await.status, 204);
        server.get(&format!("{flow}/export")).await.refused(404, "not-found");
        assert!(names(&server, "?bin=true").await.is_empty());
    }
}

#[tokio::test]
async fn a_thumbnail_follows_the_draft_and_holds_none_of_its_markup() {
    let server = Server::start().await;
    let flow = server.import(&FLOW.replace("\"ask\"", "\"<script>alert(1)</script>\"")).await;
    let before = server.get(&format!("{flow}/thumbnail.svg?v=0")).await;
    assert_eq!(before.header("content-type"), "image/svg+xml");
    assert!(before.text().starts_with("<svg") && !before.text().contains("<script"));
    assert!(before.header("cache-control").starts_with("private"));

    let mut document = server.document(&flow).await;
    let first = &document.view().flows()[0];
    let delete = flow_core::intent::Intent::Delete(vec![first.nodes()[1].key]);
    let edits = document.perform(first.key, &delete, &mut flow_core::tree::KeyMaker::seeded(1)).unwrap().edits;
    server.edit(&flow, "", "delete", edits).await;
    let after = server.get(&format!("{flow}/thumbnail.svg?v=0")).await;
    assert_ne!(after.text(), before.text());
    assert_eq!(after.header("cache-control"), "no-store");
    assert_eq!(server.get(&flow).await.json::<FlowSummary>().node_count, 2);
}

#[tokio::test]
async fn files_of_one_dialect_are_imported_as_one() {
    let server = Server::start().await;
    let send = async |texts: &[&str]| {
        let file = |(index, text)| json!({ "filename": format!("{index}.json"), "text": text });
        let body = json!({ "files": texts.iter().enumerate().map(file).collect::<Vec<_>>() });
        server.call("POST", "/api/flows/import-together", body.to_string()).await
    };
    let [turing, superdialog, vfdl] = [0, 1, 2].map(|index| DIALECTS[index].empty_flow());
    let flow: FlowSummary = send(&[turing, turing]).await.json();
    assert_eq!((&*flow.dialect, flow.flow_count), ("turing", 2));
    assert!(
        send(&[turing, superdialog]).await.refused(400, "bad-request").detail.contains("`1.json` is a SuperDialog")
    );
    assert!(send(&[vfdl, vfdl]).await.refused(400, "bad-request").detail.contains("holds one flow"));
    send(&[]).await.refused(400, "bad-request");
    let broken = send(&[turing, "{\n\"name\": }"]).await.refused(422, "invalid-json");
    assert_eq!((broken.detail.contains("`1.json`"), broken.line), (true, Some(2)));
    assert_eq!(names(&server, "").await.len(), 1);
}

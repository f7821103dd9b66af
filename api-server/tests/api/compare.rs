//! Comparing versions and the draft.

use crate::support::{FLOW, PROMPT, Server, reword};
use flow_core::Document;
use flow_core::compare::{Compared, Verb};
use flow_core::intent::Intent;
use flow_core::team::{PersonId, Role};
use flow_core::tree::KeyMaker;

#[tokio::test]
async fn changes_come_with_their_authors_across_versions() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let (colleague, person) = server.joined_by("Editor One", Role::Editor).await;
        colleague.edit(&flow, "", "one", reword(PROMPT, "Ask which green tea they want.")).await;
        server.call("POST", &format!("{flow}/versions"), r#"{"name": "Green"}"#).await;
        let mut document = server.document(&flow).await;
        let main = &document.view().flows()[0];
        let (main, end) = (main.key, main.node_named("end").unwrap().key);
        let edits = document.perform(main, &Intent::Delete(vec![end]), &mut KeyMaker::seeded(1)).unwrap().edits;
        server.edit(&flow, "", "two", edits).await;

        let (viewer, _) = server.joined_by("Viewer", Role::Viewer).await;
        let compare = async |query: &str| viewer.get(&format!("{flow}/compare{query}")).await;
        let told = |compared: &Compared| {
            compared.comparison.changes.iter().map(|it| (it.verb, it.authors.clone())).collect::<Vec<_>>()
        };
        let (reworded, removed) = ((Verb::Changed, vec![person.id]), (Verb::Removed, vec![PersonId::owner()]));
        let all: Compared = compare("").await.json();
        assert_eq!((all.from, all.to, told(&all)), (1, None, vec![reworded.clone(), removed.clone()]));
        assert!(Document::restore(&all.overlay.snapshot).unwrap().view().node(end).is_some());
        assert_eq!(told(&compare("?from=2&to=draft").await.json()), [removed]);
        assert_eq!(told(&compare("?from=2&to=1").await.json()), [reworded]);
        assert_eq!(compare("?from=9").await.status, 404);
        assert_eq!(compare("?from=draft").await.status, 400);
    }
}

//! Importing a changed file over a hosted flow.

use crate::support::Server;
use flow_core::check::Waiver;
use flow_core::document::Note;
use flow_core::edit::Edit;
use flow_core::geometry::Point;
use flow_core::team::{Occasion, VersionPage};
use flow_core::tree::Key;
use serde_json::Value as Json;

const FLOW: &str = "\
id: tea
initial_state: greet
states:
  greet:
    agent: {prompt: Say hello., tools: [order]}
    transitions: {on_tool_call: {order: pour}}
  pour:
    agent: {prompt: Pour the tea with care and wait for thanks.}
";

#[tokio::test]
async fn keys_layout_notes_and_waivers_survive_a_rename_and_both_states_are_versions() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let node = async |id: &str| server.document(&flow).await.view().flows()[0].node_named(id).unwrap().clone();
        let (greet, pour, corner) = (node("greet").await.key, node("pour").await.key, Point::new(40.0, 80.0));
        let (note, waiver) = (Key(1 << 40), Waiver::Silenced { within: pour, rule: "dead-end".into() });
        let edits = vec![
            Edit::Place { key: pour, old: None, new: Some(corner) },
            Edit::Note { key: note, old: None, new: Some(Note { flow: Key::ROOT, corner, text: "Ask".into() }) },
            Edit::Grant(waiver.clone()),
        ];
        server.edit(&flow, "", "a", edits).await;
        let newer = FLOW.replace("pour", "serve").replace("care", "love");
        let newer = newer.replace("states:\n", "states:\n  first: {agent: {prompt: Wait.}}\n");
        let put = async |revision: u8, text: &str| {
            server.call("PUT", &format!("{flow}/source?revision={revision}"), text.to_owned()).await
        };
        let occasions = async || {
            let mut versions = server.get(&format!("{flow}/versions")).await.json::<VersionPage>().versions;
            versions.sort_by_key(|version| version.number);
            versions.into_iter().map(|version| version.occasion).collect::<Vec<_>>()
        };

        put(0, &newer).await.refused(409, "stale-revision");
        put(1, "{\"a\": 1}").await.refused(422, "not-a-flow");
        assert_eq!(occasions().await, [Occasion::Import]);
        let answer: Json = put(1, &newer).await.json();

        assert_eq!([&answer["revision"], &answer["version_before"], &answer["version"]], [2, 2, 3]);
        assert_eq!(occasions().await, [Occasion::Import, Occasion::Pause, Occasion::Import]);
        assert_eq!(server.get(&format!("{flow}/versions/2/export")).await.text(), FLOW);
        assert_eq!(server.get(&format!("{flow}/versions/3/export")).await.text(), newer);
        let (served, document) = (node("serve").await, server.document(&flow).await);
        assert_eq!((node("greet").await.key, served.key, served.corner), (greet, pour, Some(corner)));
        assert!(document.note(note).is_some() && document.waivers().contains(&waiver));
        assert!(server.get("/api/activity").await.text().contains("imported_over"));
    }
}

use crate::support::{FLOW, Server};
use flow_core::team::{Activity, ActivityPage, Deed, PersonId, Phrase, Role};

async fn page(server: &Server, query: &str) -> ActivityPage {
    server.get(&format!("/api/activity?{query}")).await.json()
}

fn said(activity: &Activity) -> String {
    let plain = |phrase| match phrase {
        Phrase::Words(text) | Phrase::Given(text) => text,
        Phrase::Person(id) => if id == PersonId::owner() { "Owner" } else { "Member" }.into(),
        Phrase::Link { text, .. } => format!("[{text}]"),
    };
    activity.sentence().into_iter().map(plain).collect()
}

async fn log(server: &Server, query: &str) -> Vec<String> {
    page(server, query).await.entries.iter().map(said).collect()
}

#[tokio::test]
async fn it_says_who_did_what_by_flow_and_by_person_and_outlives_a_flow() {
    for server in Server::on_each_database().await {
        let (editor, person) = server.joined_by("Editor One", Role::Editor).await;
        let (flow, _other) = (server.import(FLOW).await, editor.import(FLOW).await);
        editor.call("PATCH", &flow, r#"{"name": "Чай {}"}"#).await;
        let of_flow = format!("flow={}", flow.rsplit('/').next().unwrap());
        assert_eq!(log(&server, &of_flow).await, ["Member renamed “Tea order” to [Чай {}]", "Owner added [Tea order]"]);
        assert_eq!(log(&server, &format!("person={}", person.id.0)).await.len(), 2);
        assert_eq!(log(&server, &format!("person=owner&{of_flow}")).await, ["Owner added [Tea order]"]);

        server.call("DELETE", &flow, "").await;
        server.call("DELETE", &format!("{flow}?forever=true"), "").await;
        assert_eq!(
            log(&editor, &of_flow).await[..2],
            ["Owner deleted Чай {} for ever", "Owner moved Чай {} to the bin"]
        );
    }
}

#[tokio::test]
async fn pages_neither_skip_nor_repeat_while_more_happens() {
    for server in Server::on_each_database().await {
        let note =
            async |count| server.store.log(&PersonId::owner(), None, Deed::SetApprovals { count }).await.unwrap();
        for count in 0..9 {
            note(count).await;
        }
        let (mut seen, mut cursor, mut pages) = (Vec::new(), Some(String::new()), 0);
        while let Some(before) = cursor {
            let ActivityPage { entries, next } = page(&server, &format!("limit=3&before={before}")).await;
            seen.extend(entries.into_iter().map(|entry| entry.deed));
            (cursor, pages) = (next, pages + 1);
            note(100).await;
        }
        assert_eq!((seen, pages), ((0..9).rev().map(|count| Deed::SetApprovals { count }).collect(), 3));
        for query in ["limit=0", "limit=201", "limit=x", "flow=%00", "person=a'b", "before=%00"] {
            server.get(&format!("/api/activity?{query}")).await.refused(400, "bad-request");
        }
    }
}

#[tokio::test]
async fn tokens_invitations_and_reset_links_show_only_to_admins_and_the_person() {
    for server in Server::on_each_database().await {
        let (as_editor, editor) = server.joined_by("Editor One", Role::Editor).await;
        let (as_viewer, viewer) = server.joined_by("Viewer", Role::Viewer).await;
        let (owner, role) = (PersonId::owner(), Role::Editor);
        for (by, deed) in [
            (&owner, Deed::Invited { role }),
            (&editor.id, Deed::Joined { role }),
            (&editor.id, Deed::MadeToken { name: "a\0b".into() }),
            (&owner, Deed::MadeResetLink { person: viewer.id }),
        ] {
            server.store.log(by, None, deed).await.unwrap();
        }
        let joined = "Member joined the team as an editor";
        assert_eq!(log(&server, "").await.len(), 4);
        assert_eq!(log(&as_editor, "").await, ["Member made the API token “a\0b”", joined]);
        assert_eq!(log(&as_viewer, "").await, ["Owner made a link for Member to choose a new password", joined]);
        assert_eq!(log(&as_viewer, &format!("person={}", editor.id.0)).await, [joined]);
    }
}

use crate::support::{FLOW, PROMPT, Reply, Server, reword};
use flow_core::Document;
use flow_core::edit::{Address, inverse};
use flow_core::team::{
    Anchor, AnchorKind, Deed, MAX_COMMENT_CHARS, MAX_COMMENTS_IN_THREAD, PersonId, Role, Thread, UnreadThread,
};
use flow_core::tree::KeyMaker;
use futures_util::future::join_all;
use serde_json::json;

fn on_node(document: &Document, id: &str) -> Anchor {
    Anchor::on(AnchorKind::Node, document.view().flows()[0].node_named(id).unwrap().key)
}

pub fn on_ask() -> Anchor {
    on_node(&Document::open(FLOW).unwrap(), "ask")
}

fn on_field(node: Anchor, name: &str) -> Anchor {
    Anchor { field: Some(Address::new(node.key, &[name])), ..node }
}

async fn start(server: &Server, flow: &str, anchor: &Anchor, id: &str, text: &str) -> Reply {
    let body = json!({ "anchor": anchor, "comment": { "id": id, "text": text } });
    server.call("POST", &format!("{flow}/threads"), body.to_string()).await
}

async fn reply(server: &Server, flow: &str, thread: &str, id: &str, text: &str) -> Reply {
    let body = json!({ "id": id, "text": text });
    server.call("POST", &format!("{flow}/threads/{thread}/comments"), body.to_string()).await
}

async fn threads(server: &Server, flow: &str) -> Vec<Thread> {
    server.get(&format!("{flow}/threads")).await.json()
}

async fn texts(server: &Server, flow: &str) -> Vec<Vec<String>> {
    let texts = |thread: Thread| thread.comments.into_iter().map(|comment| comment.text).collect();
    threads(server, flow).await.into_iter().map(texts).collect()
}

async fn unread(server: &Server) -> Vec<(u32, bool, String)> {
    let threads: Vec<UnreadThread> = server.get("/api/unread-threads").await.json();
    threads.into_iter().map(|thread| (thread.count, thread.is_mention, thread.excerpt)).collect()
}

async fn deeds(server: &Server) -> Vec<Deed> {
    let pool = sqlx::AnyPool::connect(&server.database.url).await.unwrap();
    let query = sqlx::query_scalar("SELECT deed_json FROM activity WHERE deed_json LIKE '%\"thread\":%'");
    let rows: Vec<String> = query.fetch_all(&pool).await.unwrap();
    rows.iter().map(|json| serde_json::from_str(json).unwrap()).collect()
}

#[tokio::test]
async fn threads_keep_their_order_and_any_text_and_a_retry_adds_nothing() {
    for server in Server::on_each_database().await {
        let (flow, anchor) = (server.import(FLOW).await, on_field(on_ask(), "aiInstruction"));
        let text = "Чай \0 🍵\n<b>too blunt</b>";
        for tried in join_all((0..4).map(|_| start(&server, &flow, &anchor, "z", text))).await {
            assert_eq!(tried.json::<Thread>().place.quote, PROMPT);
        }
        start(&server, &flow, &on_ask(), "a", "Second").await.json::<Thread>();
        for _ in 0..2 {
            reply(&server, &flow, "z", "r", " Agreed \n").await.json::<Thread>();
        }
        reply(&server, &flow, "a", "r", "Elsewhere").await.refused(409, "id-taken");
        let server = server.restart().await;
        assert_eq!(texts(&server, &flow).await, [vec![text, "Agreed"], vec!["Second"]]);

        let (deeds, place) = (deeds(&server).await, threads(&server, &flow).await[0].place.title());
        let replied =
            Deed::Commented { thread: "z".into(), place, excerpt: "Agreed".into(), mentions: vec![], is_reply: true };
        assert!(deeds.len() == 3 && deeds.contains(&replied), "{deeds:?}");
    }
}

#[tokio::test]
async fn only_its_author_changes_a_comment_and_an_admin_may_delete_it() {
    for admin in Server::on_each_database().await {
        let flow = admin.import(FLOW).await;
        let (reviewer, _) = admin.joined_by("Reviewer", Role::Reviewer).await;
        let (editor, _) = admin.joined_by("Editor", Role::Editor).await;
        let (viewer, _) = admin.joined_by("Viewer", Role::Viewer).await;
        start(&viewer, &flow, &on_ask(), "t", "No").await.refused(403, "needs-role");
        start(&reviewer, &flow, &on_ask(), "t", "Frist").await.json::<Thread>();
        start(&editor, &flow, &on_ask(), "t", "Mine").await.refused(409, "id-taken");
        reply(&editor, &flow, "t", "r", "Second").await.json::<Thread>();

        let (first, body) = (format!("{flow}/threads/t/comments/t"), r#"{"text": "First"}"#);
        admin.call("PATCH", &first, body).await.refused(403, "not-yours");
        editor.call("DELETE", &first, "").await.refused(403, "not-yours");
        assert!(reviewer.call("PATCH", &first, body).await.json::<Thread>().comments[0].edited_at.is_some());
        assert_eq!(texts(&viewer, &flow).await, [["First", "Second"]]);

        assert_eq!(reviewer.call("DELETE", &first, "").await.status, 204);
        start(&reviewer, &flow, &on_ask(), "t", "Frist").await.json::<Thread>();
        assert_eq!(texts(&viewer, &flow).await, [["Second"]]);
        assert_eq!(admin.call("DELETE", &format!("{flow}/threads/t/comments/r"), "").await.status, 204);
        assert_eq!(threads(&viewer, &flow).await, []);
        reply(&editor, &flow, "t", "late", "Hello?").await.refused(404, "not-found");
    }
}

#[tokio::test]
async fn the_first_to_resolve_a_thread_is_named_until_it_is_reopened() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let (reviewer, person) = server.joined_by("Reviewer", Role::Reviewer).await;
        start(&server, &flow, &on_ask(), "t", "Done?").await;
        let resolution = format!("{flow}/threads/t/resolution");
        for caller in [&reviewer, &server] {
            assert_eq!(caller.call("PUT", &resolution, "").await.json::<Thread>().resolved.unwrap().by, person.id);
        }
        for _ in 0..2 {
            assert!(server.call("DELETE", &resolution, "").await.json::<Thread>().is_open());
        }
        assert_eq!(deeds(&server).await.len(), 3);
    }
}

#[tokio::test]
async fn mentions_and_replies_wait_until_their_thread_is_read() {
    for owner in Server::on_each_database().await {
        let flow = owner.import(FLOW).await;
        let (reviewer, _) = owner.joined_by("Reviewer", Role::Reviewer).await;
        let (viewer, person) = owner.joined_by("Viewer One", Role::Viewer).await;
        let text = format!("<@{}> and <@nobody>, says <@owner>", person.id.0);
        let thread: Thread = start(&owner, &flow, &on_ask(), "t", &text).await.json();
        assert_eq!(thread.comments[0].mentions, [PersonId::owner(), person.id.clone()]);
        let mention = [(1, true, "@Viewer One and <@nobody>, says @Owner".to_owned())];
        assert_eq!((unread(&viewer).await, unread(&owner).await), (mention.to_vec(), vec![]));

        reply(&reviewer, &flow, "t", "one", "Look, <@owner>").await;
        reply(&reviewer, &flow, "t", "two", "And again").await;
        assert_eq!(unread(&owner).await, [(2, true, "Look, @Owner".into())]);
        owner.call("DELETE", &format!("{flow}/threads/t/comments/one"), "").await;
        assert_eq!(unread(&owner).await, [(1, false, "And again".into())]);
        assert_eq!((unread(&viewer).await, unread(&reviewer).await), (mention.to_vec(), vec![]));

        assert_eq!(viewer.call("DELETE", &format!("{flow}/threads/t/unread"), "").await.status, 204);
        assert!(!threads(&viewer, &flow).await[0].has_unread() && threads(&owner, &flow).await[0].has_unread());
        for (text, waiting) in [(format!("Ask <@{}>", person.id.0), 1), ("Never mind".into(), 0)] {
            reviewer
                .call("PATCH", &format!("{flow}/threads/t/comments/two"), json!({ "text": text }).to_string())
                .await;
            assert_eq!(unread(&viewer).await.len(), waiting);
        }

        owner.call("DELETE", &flow, "").await;
        assert_eq!(unread(&owner).await, []);
        reply(&owner, &flow, "t", "three", "In the bin").await.refused(409, "in-bin");
    }
}

#[tokio::test]
async fn a_thread_follows_its_node_through_a_new_file_a_deletion_and_its_undoing() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    start(&server, &flow, &on_field(on_ask(), "aiInstruction"), "t", "Too blunt").await;
    let renamed = FLOW.replace("\"ask\"", "\"offer\"").replace("\"name\"", "\"description\": \"New\", \"name\"");
    assert_eq!(server.call("PUT", &format!("{flow}/source?revision=0"), renamed.clone()).await.status, 200);
    let (document, Thread { anchor, place, .. }) =
        (server.document(&flow).await, threads(&server, &flow).await.remove(0));
    assert!(anchor.is_on_field(&document, &Address::new(on_node(&document, "offer").key, &["aiInstruction"])));

    let without: Vec<&str> = renamed.lines().filter(|line| !line.contains(PROMPT)).collect();
    let deletion = vec![document.replace_source(&without.join("\n"), &mut KeyMaker::seeded(1)).unwrap()];
    server.edit(&flow, "", "delete", deletion.clone()).await;
    assert_eq!(anchor.flow(&server.document(&flow).await), None);
    assert_eq!((&threads(&server, &flow).await[0].place, place.quote.as_str()), (&place, PROMPT));
    server.edit(&flow, "", "undo", inverse(&deletion)).await;
    assert_eq!(anchor.place(&server.document(&flow).await).unwrap().quote, PROMPT);
}

#[tokio::test]
async fn a_node_that_the_draft_lacks_needs_its_place_and_no_secret_is_kept() {
    let server = Server::start().await;
    let flow = server.import(FLOW).await;
    let secret = format!("ghp_{}", "Zq81Lw0x".repeat(5));
    let prompt = format!("{} {secret}", "word ".repeat(24));
    server.edit(&flow, "", "a", reword(PROMPT, &prompt)).await;
    let thread: Thread = start(&server, &flow, &on_field(on_ask(), "aiInstruction"), "t", &secret).await.json();
    assert!(thread.place.quote.ends_with("****…"), "{}", thread.place.quote);

    let pending = Anchor::on(AnchorKind::Node, KeyMaker::seeded(1).key());
    start(&server, &flow, &pending, "u", "New?").await.refused(404, "not-found");
    let place = json!({ "label": "Just\0added", "quote": prompt });
    let body = json!({ "anchor": pending, "place": place, "comment": { "id": "u", "text": "New?" } });
    let added: Thread = server.call("POST", &format!("{flow}/threads"), body.to_string()).await.json();
    assert_eq!((added.place.label.as_str(), added.place.quote), ("Just added", thread.place.quote));
    assert!(!format!("{:?}", deeds(&server).await).contains("Zq81"));
}

#[tokio::test]
async fn bad_comments_are_refused_and_racing_replies_stop_at_the_limit() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        for (id, text) in [("t", " \n"), ("t", &"é".repeat(MAX_COMMENT_CHARS + 1)), ("", "Hi"), ("a\0", "Hi")] {
            start(&server, &flow, &on_ask(), id, text).await.refused(400, "bad-request");
        }
        start(&server, &flow, &on_field(on_ask(), &"x".repeat(3000)), "t", "Hi").await.refused(400, "bad-request");
        reply(&server, &flow, "%00", "r", "Hi").await.refused(404, "not-found");
        start(&server, &flow, &on_ask(), "t", &"é".repeat(MAX_COMMENT_CHARS)).await.json::<Thread>();

        let (ids, mut refused): (Vec<String>, _) =
            ((0..MAX_COMMENTS_IN_THREAD + 2).map(|n| n.to_string()).collect(), 0);
        for together in ids.chunks(6) {
            let replies = join_all(together.iter().map(|id| reply(&server, &flow, "t", id, "Hi"))).await;
            for refusal in replies.iter().filter(|reply| reply.status != 200) {
                refusal.refused(409, "too-many-comments");
                refused += 1;
            }
        }
        assert_eq!((refused, texts(&server, &flow).await[0].len()), (3, MAX_COMMENTS_IN_THREAD));
    }
}

#[tokio::test]
async fn a_flow_that_is_deleted_for_ever_takes_its_comments_with_it() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        let (reviewer, _) = server.joined_by("Reviewer", Role::Reviewer).await;
        start(&reviewer, &flow, &on_ask(), "t", "<@owner>").await.json::<Thread>();
        server.call("DELETE", &flow, "").await;
        assert_eq!(server.call("DELETE", &format!("{flow}?forever=true"), "").await.status, 204);
        let id = flow.rsplit('/').next().unwrap();
        assert_eq!(server.store.threads(id, &PersonId::owner(), None).await.unwrap(), []);
    }
}

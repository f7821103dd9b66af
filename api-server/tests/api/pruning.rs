//! Compacting the edit log, and letting go of what else is old.

use crate::support::{FLOW, PROMPT, Server, reword};
use api_server::store::{Advance, COMMITS_KEPT, Contents, Retention, TokenKind};
use flow_core::Document;
use flow_core::edit::Edit;
use flow_core::sync::{BatchId, Commit, FlowSummary, Revision};
use flow_core::team::{ConversationPage, PersonId};
use flow_core::tree::Value;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use std::time::{Duration, Instant};

const MONTH: Duration = Duration::from_hours(30 * 24);
const USUAL: Retention = Retention { edits: Some(MONTH), conversations: None };

fn id_of(flow: &str) -> &str {
    flow.rsplit('/').next().unwrap()
}

/// Each commit rewords the prompt.
fn prompt_at(revision: Revision) -> String {
    if revision == 0 { PROMPT.into() } else { format!("Ask for the tea of day {revision}.") }
}

fn edits_of(revision: Revision) -> Vec<Edit> {
    static KEY: std::sync::LazyLock<flow_core::Key> = std::sync::LazyLock::new(|| reword(PROMPT, "")[0].subject());
    let text = |revision| Value::Text(prompt_at(revision).into());
    vec![Edit::Set { key: *KEY, old: text(revision - 1), new: text(revision) }]
}

/// Edits the flow up to that revision, much faster than by requests. The last is stored with a snapshot.
async fn work(server: &Server, flow: &str, up_to: Revision) {
    let from = server.get(flow).await.json::<FlowSummary>().revision;
    let mut document: Document = server.document(flow).await;
    let mut steps = Vec::new();
    for revision in from + 1..=up_to {
        let (id, edits) = (BatchId(format!("batch-{revision}")), edits_of(revision));
        document.apply(&edits).unwrap();
        let (contents, snapshot) = (Contents::of(&document), (revision == up_to).then(|| document.snapshot()));
        steps.push(Advance { commit: Commit { revision, id, author: PersonId::owner(), edits }, contents, snapshot });
    }
    server.store.advance_by(id_of(flow), &steps).await.unwrap();
}

async fn keep_version(server: &Server, flow: &str) {
    assert_eq!(server.call("POST", &format!("{flow}/versions"), r#"{"name": "Kept"}"#).await.status, 201);
}

async fn connect(server: &Server) -> AnyConnection {
    AnyConnection::connect(&server.database.url).await.unwrap()
}

/// Moves a column of times back.
async fn age(server: &Server, table: &str, column: &str, days: i64) {
    let sql = format!("UPDATE {table} SET {column} = {column} - {}", days * 86_400_000);
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connect(server).await).await.unwrap();
}

async fn count(server: &Server, table: &str) -> u64 {
    let query = sqlx::query_scalar::<_, i64>(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
    query.fetch_one(&mut connect(server).await).await.unwrap() as u64
}

async fn read_all(server: &Server, flow: &str, routes: &[&str]) -> Vec<serde_json::Value> {
    let mut answers = Vec::new();
    for route in routes {
        answers.push(server.get(&format!("{flow}/{route}")).await.json());
    }
    answers
}

#[tokio::test]
async fn old_edits_leave_the_log_and_nothing_that_is_read_changes() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        work(&server, &flow, 100).await;
        let rewound = read_all(&server, &flow, &["revisions/100"]).await;
        keep_version(&server, &flow).await;
        work(&server, &flow, 300).await;
        assert_eq!(server.call("PUT", &format!("{flow}/revisions/150"), "").await.status, 204);
        keep_version(&server, &flow).await;
        work(&server, &flow, 900).await;
        let routes = ["draft", "versions", "blame", "compare?from=1", "proposal", "revisions/0", "revisions/150"];
        let before = read_all(&server, &flow, &routes).await;
        assert!(before[6].to_string().contains(&prompt_at(150)));

        server.store.prune(USUAL).await.unwrap();
        assert_eq!(count(&server, "commits").await, 900);
        age(&server, "commits", "created_at", 40).await;
        server.store.prune(Retention { edits: None, ..USUAL }).await.unwrap();
        assert_eq!(count(&server, "commits").await, 900);
        let other = server.database.open().await;
        tokio::try_join!(server.store.prune(USUAL), other.prune(USUAL)).unwrap();
        // What no version holds yet stays.
        assert_eq!((count(&server, "commits").await, count(&server, "receipts").await), (600, 300));

        let server = server.restart().await;
        let after = read_all(&server, &flow, &routes).await;
        // Only the draft's blame is read from commits, whose times were moved.
        assert_eq!((&after[..2], &after[3..]), (&before[..2], &before[3..]));
        assert_eq!(read_all(&server, &flow, &["revisions/100"]).await, rewound);
        assert!(server.get(&format!("{flow}/revisions/301")).await.text().contains(&prompt_at(301)));
        assert_eq!(server.get(&format!("{flow}/edits?after=300")).await.json::<Vec<Commit>>().len(), 600);
        for gone in ["revisions/299", "edits?after=299", "edits"] {
            server.get(&format!("{flow}/{gone}")).await.refused(410, "compacted");
        }

        keep_version(&server, &flow).await;
        server.store.prune(USUAL).await.unwrap();
        assert_eq!(count(&server, "commits").await, COMMITS_KEPT);
        assert_eq!(server.call("POST", &format!("{flow}/versions/1/restore"), "").await.status / 100, 2);
        assert_eq!(server.export(&flow).await, FLOW);
    }
}

#[tokio::test]
async fn a_tab_that_slept_through_compaction_loses_nothing_and_repeats_nothing() {
    for server in Server::on_each_database().await {
        let flow = server.import(FLOW).await;
        work(&server, &flow, 600).await;
        keep_version(&server, &flow).await;
        age(&server, "commits", "created_at", 40).await;
        server.store.prune(USUAL).await.unwrap();

        server.edit(&flow, "?after=0", "late", reword("tea", "drink")).await.refused(410, "compacted");
        assert!(!server.export(&flow).await.contains("drink"));
        let revision = async |id, edits| server.edit(&flow, "", id, edits).await.json::<Vec<Commit>>()[0].revision;
        assert_eq!(revision("late", reword("tea", "drink")).await, 601);
        // Its id decides, though these edits would apply.
        assert_eq!(revision("batch-1", reword("Tea order", "Twice")).await, 1);
        server.edit(&flow, "", "clash", edits_of(1)).await.refused(409, "conflict");
        assert_eq!(server.export(&flow).await, FLOW.replace(PROMPT, &prompt_at(600)).replace("\"tea\"", "\"drink\""));

        age(&server, "receipts", "created_at", 400).await;
        server.store.prune(USUAL).await.unwrap();
        assert_eq!(count(&server, "receipts").await, 1);
    }
}

#[tokio::test]
async fn conversations_go_only_if_the_operator_says_so_and_expired_tokens_always() {
    for server in Server::on_each_database().await {
        let conversations = format!("{}/conversations", server.import(FLOW).await);
        server.call("POST", &conversations, "{}").await;
        age(&server, "conversations", "updated_at", 40).await;
        let recent: serde_json::Value = server.call("POST", &conversations, "{}").await.json();
        let tokens = count(&server, "tokens").await;
        server.store.issue_token(&PersonId::owner(), TokenKind::Session, Some(Duration::ZERO)).await.unwrap();

        server.store.prune(USUAL).await.unwrap();
        assert_eq!((count(&server, "conversations").await, count(&server, "tokens").await), (2, tokens));
        server.store.prune(Retention { conversations: Some(MONTH), ..USUAL }).await.unwrap();
        let left = server.get(&conversations).await.json::<ConversationPage>().conversations;
        assert_eq!((left.len(), count(&server, "conversation_steps").await), (1, 1));
        assert_eq!(left[0].id, recent["id"]);
    }
}

#[tokio::test]
#[ignore = "a measurement, for docs/operating/storage.md"]
async fn opening_after_a_year() {
    let server = Server::start().await;
    let (new, old) = (server.import(FLOW).await, server.import(FLOW).await);
    for version in 1..=400 {
        work(&server, &old, version * 500).await;
        keep_version(&server, &old).await;
    }
    let sql = "UPDATE commits SET created_at = created_at - (200000 - revision) * 157680";
    sqlx::raw_sql(sql).execute(&mut connect(&server).await).await.unwrap();
    let megabytes = async || {
        let sql = "SELECT (page_count - freelist_count) * page_size
                   FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
        sqlx::query_scalar::<_, i64>(sql).fetch_one(&mut connect(&server).await).await.unwrap() as f64 / 1e6
    };
    let (before, started) = (megabytes().await, Instant::now());
    server.store.prune(USUAL).await.unwrap();
    println!("compacted in {:?}, from {before:.1} MB to {:.1} MB", started.elapsed(), megabytes().await);
    println!("{} commits are left", count(&server, "commits").await);
    for route in ["draft", "export", "outlook", "threads", "blame", "versions", "proposal"] {
        for (name, flow) in [("new", &new), ("old", &old)] {
            let mut times = Vec::new();
            for _ in 0..51 {
                let started = Instant::now();
                assert_eq!(server.get(&format!("{flow}/{route}")).await.status, 200);
                times.push(started.elapsed());
            }
            times.sort();
            println!("{route}, {name}: {:?}", times[25]);
        }
    }
}

//! A database that fails. A disk that is really full is in the command line's tests.

mod wire;

use crate::support::{Database, FLOW, HOST, PROMPT, Reply, Server, reword};
use api_server::Site;
use api_server::store::Store;
use flow_core::sync::Commit;
use flow_core::team::NewFetchToken;
use futures_util::future::join_all;
use std::time::Duration;
use wire::{Fault, Wire};

/// Two servers on one PostgreSQL, of which `far` reaches it through the wire.
struct Pair {
    near: Server,
    far: Server,
    wire: Wire,
    flow: String,
}

async fn on_postgres() -> Option<Server> {
    let database = Database::each().await.into_iter().find(|database| database.url.starts_with("postgres"))?;
    Some(Server::on(database, None).await)
}

/// Another server on the database of `server`, with little patience.
async fn beside(server: &Server, url: &str) -> Server {
    let store = Store::open(url).await.unwrap().with_patience(Duration::from_secs(2));
    let site = Site { listening: HOST.parse().unwrap(), host: "127.0.0.1".into(), public_url: None };
    Server { router: api_server::router(store.clone(), site, &[]).await.unwrap(), store, ..server.clone() }
}

async fn pair() -> Option<Pair> {
    let near = on_postgres().await?;
    let wire = Wire::to(&near.database.url).await;
    let (far, flow) = (beside(&near, &wire.url).await, near.import(FLOW).await);
    assert_eq!(until_taken(&far, &flow, "first", "Tea order", "Teas").await.revision, 1);
    Some(Pair { near, far, wire, flow })
}

/// As the page does.
async fn until_taken(server: &Server, flow: &str, id: &str, old: &str, new: &str) -> Commit {
    for _ in 0..30 {
        let reply = server.edit(flow, "", id, reword(old, new)).await;
        if reply.status != 503 {
            return reply.json::<Vec<Commit>>().remove(0);
        }
    }
    panic!("the server did not recover");
}

#[track_caller]
fn assert_unavailable(reply: &Reply) {
    assert_eq!(reply.refused(503, "database-unavailable").detail, "The server's database is not answering.");
    assert_eq!(reply.header("retry-after"), "2");
}

async fn run(server: &Server, sql: &'static str) {
    let mut connection = <sqlx::AnyConnection as sqlx::Connection>::connect(&server.database.url).await.unwrap();
    sqlx::raw_sql(sql).execute(&mut connection).await.unwrap();
}

async fn outlasts(fault: Fault) {
    let Some(Pair { near, far, wire, flow }) = pair().await else { return };
    // More than there are connections, so that none of those may stay lost.
    let crowd = async || join_all((0..24).map(|_| far.get(&flow))).await;
    crowd().await;
    wire.set(fault);
    let (replies, edit) = tokio::join!(crowd(), far.edit(&flow, "", "a", reword(PROMPT, "Which tea?")));
    replies.iter().chain([&edit]).for_each(assert_unavailable);

    wire.set(Fault::None);
    assert_eq!(until_taken(&far, &flow, "a", PROMPT, "Which tea?").await.revision, 2);
    assert!(near.export(&flow).await.contains("Which tea?"));
}

#[tokio::test]
async fn a_lost_database_is_named_and_work_resumes() {
    outlasts(Fault::Cut).await;
}

#[tokio::test]
async fn a_silent_database_is_named_and_work_resumes() {
    outlasts(Fault::Silent).await;
}

#[tokio::test]
async fn a_commit_whose_answer_was_lost_is_applied_once_and_read_by_its_own_server() {
    let Some(Pair { near, far, wire, flow }) = pair().await else { return };
    wire.set(Fault::AfterCommit);
    assert_unavailable(&far.edit(&flow, "", "a", reword(PROMPT, "Which tea?")).await);
    wire.set(Fault::None);
    assert!(far.export(&flow).await.contains("Which tea?"));

    // Taken back meanwhile, so that applying it again would show.
    let back = crate::support::reword_in(&near.document(&flow).await, "Which tea?", PROMPT);
    near.edit(&flow, "", "b", back).await.json::<Vec<Commit>>();
    assert_eq!(until_taken(&far, &flow, "a", PROMPT, "Which tea?").await.revision, 2);
    assert_eq!(until_taken(&far, &flow, "c", "tea", "drink").await.revision, 4);
    assert_eq!(far.export(&flow).await, FLOW.replace("Tea order", "Teas").replace("\"tea\"", "\"drink\""));
}

#[tokio::test]
async fn a_server_cut_off_in_a_write_neither_keeps_the_flow_locked_nor_believes_its_own_edit() {
    let Some(Pair { near, far, wire, flow }) = pair().await else { return };
    wire.set(Fault::BeforeCommit);
    assert_unavailable(&far.edit(&flow, "", "a", reword(PROMPT, "Which tea?")).await);
    assert_eq!(until_taken(&near, &flow, "b", "tea", "drink").await.revision, 2);
    wire.set(Fault::None);
    assert!(far.export(&flow).await.contains(PROMPT));
    assert_eq!(until_taken(&far, &flow, "a", PROMPT, "Which tea?").await.revision, 3);
    assert_eq!(far.export(&flow).await, near.export(&flow).await);
    assert!(near.export(&flow).await.contains("Which tea?"));
}

#[tokio::test]
async fn commits_wait_for_the_disk_whatever_the_default() {
    let Some(server) = on_postgres().await else { return };
    let set_up = "
        DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET synchronous_commit = off', current_database()); END $$;
        ALTER TABLE flows ADD CHECK (current_setting('synchronous_commit') = 'on')";
    run(&server, set_up).await;
    beside(&server, &server.database.url).await.import(FLOW).await;
}

#[tokio::test]
async fn when_postgres_has_no_room_edits_wait_and_agents_still_fetch() {
    let Some(server) = on_postgres().await else { return };
    let flow = server.import(FLOW).await;
    let made: NewFetchToken = server.call("POST", &format!("{flow}/tokens"), r#"{"name": "Agent"}"#).await.json();
    let fill = "
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE TRIGGER no_room BEFORE INSERT ON commits EXECUTE FUNCTION no_room();
        CREATE TRIGGER no_room BEFORE UPDATE ON fetch_tokens EXECUTE FUNCTION no_room()";
    run(&server, fill).await;
    server.edit(&flow, "", "a", reword(PROMPT, "Which tea?")).await.refused(507, "disk-full");
    let agent = Server { token: made.secret, ..server.clone() };
    assert_eq!(agent.get(&format!("{flow}/published")).await.status, 200);

    run(&server, "DROP FUNCTION no_room CASCADE").await;
    assert_eq!(until_taken(&server, &flow, "a", PROMPT, "Which tea?").await.revision, 1);
}

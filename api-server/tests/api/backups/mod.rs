//! Backing up and restoring, on and between both databases.

mod damage;
mod refusals;
mod stored;

use crate::support::{Database, FLOW, PROMPT, Server, reword};
use api_server::store::{Allowance, Backup, BackupError, Duty, Tally, back_up};
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use flow_core::sync::{Commit, FlowSummary};
use sqlx::{AnyConnection, Connection, Executor};
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};
use std::time::Duration;

async fn backup_of(database: &Database) -> Vec<u8> {
    let mut backup = Vec::new();
    back_up(&database.url, &mut backup).await.unwrap();
    backup
}

async fn restore(backup: &[u8], database: &Database) -> Result<Tally, BackupError> {
    Backup::open(backup)?.restore(&database.url).await
}

async fn serving(backup: &[u8], database: Database) -> Server {
    restore(backup, &database).await.unwrap();
    Server::on(database, None).await
}

fn unpacked(backup: &[u8]) -> String {
    io::read_to_string(GzDecoder::new(backup)).unwrap()
}

fn packed(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

/// All but the header, in any order.
fn rows(backup: &[u8]) -> Vec<String> {
    let mut rows: Vec<String> = unpacked(backup).lines().skip(1).map(Into::into).collect();
    rows.sort();
    rows
}

async fn run(database: &Database, sql: &'static str) {
    let mut connection = AnyConnection::connect(&database.url).await.unwrap();
    connection.execute(sql).await.unwrap();
    connection.close().await.unwrap();
}

/// Takes each piece only once more edits have been acknowledged.
struct Dawdler {
    taken: Vec<u8>,
    acknowledged: Arc<AtomicU64>,
}

impl Write for Dawdler {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let before = self.acknowledged.load(SeqCst);
        let has_moved = (0..30_000).any(|_| {
            std::thread::sleep(Duration::from_millis(1));
            self.acknowledged.load(SeqCst) > before + 1
        });
        assert!(has_moved, "the backup holds up writers");
        self.taken.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_amid_edits_is_of_one_moment_and_holds_nobody_up() {
    let prompt = |revision: u64| if revision == 0 { PROMPT.into() } else { format!("Tea {revision}") };
    for (source, target) in Database::each().await.into_iter().zip(Database::each().await.into_iter().rev()) {
        let server = Server::on(source, None).await;
        let flow = server.import(FLOW).await;
        // Its table is read after the flows and before their commits, and is too large for the writer to hold back.
        let mut random = fastrand::Rng::with_seed(1);
        let noise: String = (0..200_000).map(|_| random.alphanumeric()).collect();
        let checkout = serde_json::json!({ "flow": FLOW.replace(PROMPT, &noise), "tests": "" }).to_string();
        assert!(server.call("POST", &format!("{flow}/checkouts"), checkout).await.status < 300);

        let acknowledged = Arc::new(AtomicU64::new(0));
        let (writer, path, count) = (server.clone(), flow.clone(), acknowledged.clone());
        let writing = tokio::spawn(async move {
            for revision in 1.. {
                let mut edits = reword(PROMPT, &prompt(revision));
                if let flow_core::edit::Edit::Set { old, .. } = &mut edits[0] {
                    *old = flow_core::tree::Value::Text(prompt(revision - 1).into());
                }
                assert_eq!(writer.edit(&path, "", &revision.to_string(), edits).await.status, 200);
                count.store(revision, SeqCst);
            }
        });
        let mut out = Dawdler { taken: Vec::new(), acknowledged: acknowledged.clone() };
        out.write_all(b"x").unwrap();
        let before = acknowledged.load(SeqCst);
        back_up(&server.database.url, &mut out).await.unwrap();
        writing.abort();

        let copy = serving(&out.taken[1..], target).await;
        let revision = copy.get(&flow).await.json::<FlowSummary>().revision;
        assert!((before..acknowledged.load(SeqCst)).contains(&revision));
        let commits: Vec<Commit> = copy.get(&format!("{flow}/edits?after=0")).await.json();
        assert!(commits.iter().map(|commit| commit.revision).eq(1..=revision));
        assert_eq!(copy.export(&flow).await, FLOW.replace(PROMPT, &prompt(revision)));
        copy.get(&format!("{flow}/edits?after={}", revision + 1)).await.refused(409, "stale-revision");
        let edits = crate::support::reword_in(&copy.document(&flow).await, &prompt(revision), "Next");
        assert_eq!(copy.edit(&flow, "", "next", edits).await.status, 200);
    }
}

#[tokio::test]
async fn the_working_state_of_servers_and_the_tables_of_other_programs_stay_behind() {
    let (once, hour) = (Allowance { at_first: 1, then_one_every: Duration::from_hours(1) }, Duration::from_hours(1));
    for (source, target) in Database::each().await.into_iter().zip(Database::each().await) {
        let server = Server::on(source, None).await;
        let text = format!("\u{feff}{}", FLOW.replace("Tea order", r"Чай \u0000 🍵").replace('\n', "\r\n"));
        let flow = server.import(&text).await;
        server.store.draw_on("key", once).await.unwrap();
        server.store.take_lease(Duty::Deploying, hour).await.unwrap().unwrap();
        server.store.take_lease(Duty::Webhook, hour).await.unwrap().unwrap();
        run(&server.database, "CREATE TABLE theirs (at DATE)").await;

        let backup = backup_of(&server.database).await;
        assert!(!unpacked(&backup).contains("\"channel\"") && !unpacked(&backup).contains("theirs"));
        let copy = serving(&backup, target).await;
        assert_eq!(copy.export(&flow).await, text);
        assert_eq!(copy.store.instance_id().await.unwrap(), server.store.instance_id().await.unwrap());
        assert_eq!(copy.store.draw_on("key", once).await.unwrap(), None);
        assert!(copy.store.take_lease(Duty::Deploying, hour).await.unwrap().is_some());
        assert!(copy.store.take_lease(Duty::Webhook, hour).await.unwrap().is_some());
    }
}

#[tokio::test]
async fn an_older_database_is_backed_up_as_it_is_and_migrated_when_restored() {
    for (source, target) in Database::each().await.into_iter().zip(Database::each().await.into_iter().rev()) {
        sqlx::any::install_default_drivers();
        run(&source, include_str!("../../../migrations/0001_flows.sql")).await;
        let first_release = r#"CREATE TABLE _sqlx_migrations (version BIGINT); INSERT INTO _sqlx_migrations VALUES (1);
            INSERT INTO flows VALUES ('old', 'Old', 'old.json', 'turing', 1, 0, 0, 5, NULL)"#;
        run(&source, first_release).await;
        let before = refusals::stored(&source).await;
        let backup = backup_of(&source).await;
        assert!(unpacked(&backup).starts_with(r#"{"turnwise_backup":1,"schema":1,"#));
        assert!(refusals::stored(&source).await == before);

        assert_eq!(restore(&backup, &target).await.unwrap().flows, 1);
        assert!(unpacked(&backup_of(&target).await).contains("\"receipts\""));
        assert_eq!(target.open().await.flow("old").await.unwrap().unwrap().name, "Old");
    }
}

//! `kill -9` during concurrent edits. TURNWISE_KILL_ROUNDS, TURNWISE_KILL_SEED and TURNWISE_BIN change the defaults.

use super::{Client, key_of, setting};
use crate::support::{BINARY, Folder, Serving};
use flow_core::Key;
use flow_core::sync::{Commit, Revision};
use serde_json::json;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use std::time::Duration;
use tokio::sync::mpsc;

const WRITERS_A_FLOW: usize = 3;

fn from_environment(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Counts up in a field of its own, one batch at a time as a page does.
struct Writer {
    flow: String,
    number: usize,
    key: Key,
    /// The revision that each of its batches was acknowledged with.
    acknowledged: Vec<Revision>,
}

fn wording(writer: usize, count: usize) -> String {
    format!("writer{writer}count{count}")
}

impl Writer {
    /// Until the server is gone. The batch that was under way then is sent again next time.
    async fn write(mut self, client: Client, progress: mpsc::UnboundedSender<()>) -> Self {
        loop {
            let count = self.acknowledged.len();
            let batch = setting(self.key, &wording(self.number, count), &wording(self.number, count + 1));
            let Ok(reply) = client.edit(&self.flow, &batch).await else { return self };
            let Ok(body) = reply.text().await else { return self };
            self.acknowledged.push(serde_json::from_str::<Vec<Commit>>(&body).expect(&body)[0].revision);
            progress.send(()).ok();
        }
    }
}

struct Trial {
    folder: Folder,
    database: String,
    token: String,
    writers: Vec<Writer>,
    random: fastrand::Rng,
}

impl Trial {
    async fn on(database: &str) -> Self {
        let random = fastrand::Rng::with_seed(from_environment("TURNWISE_KILL_SEED", 1));
        let (folder, database) = (Folder::with(&[]), database.to_owned());
        let mut trial = Self { folder, database, token: String::new(), writers: Vec::new(), random };
        let server = trial.serve();
        trial.token = trial.folder.run(&format!("token --database {}", trial.database)).out;
        let node =
            |writer| json!({ "id": format!("n{writer}"), "type": "aiQuestion", "aiInstruction": wording(writer, 0) });
        let text = json!({ "name": "Count", "nodes": Vec::from_iter((0..WRITERS_A_FLOW).map(node)), "edges": [] });
        let text = text.to_string();
        for _ in 0..2 {
            let flow = Client::new(&server, &trial.token).import(&text).await;
            trial.writers.extend((0..WRITERS_A_FLOW).map(|number| Writer {
                flow: flow.clone(),
                number,
                key: key_of(&text, &wording(number, 0)),
                acknowledged: Vec::new(),
            }));
        }
        trial
    }

    fn serve(&self) -> Serving {
        let binary = std::env::var("TURNWISE_BIN").unwrap_or_else(|_| BINARY.into());
        Serving::start(self.folder.command(&binary).args(["serve", "--database", &self.database]))
    }

    /// Kills the server some time after it has acknowledged a number of edits.
    async fn edit_and_kill(&mut self, server: Serving) {
        let (client, (progress, mut heard)) = (Client::new(&server, &self.token), mpsc::unbounded_channel());
        let start = |writer: Writer| tokio::spawn(writer.write(client.clone(), progress.clone()));
        let writing: Vec<_> = self.writers.drain(..).map(start).collect();
        drop(progress);
        for _ in 0..self.random.usize(1..200) {
            heard.recv().await.unwrap();
        }
        tokio::time::sleep(Duration::from_millis(self.random.u64(..20))).await;
        drop(server);
        for writer in writing {
            self.writers.push(writer.await.unwrap());
        }
    }

    /// What the server lacks of what was acknowledged, in its log or its draft.
    async fn losses(&self, server: &Serving) -> Vec<String> {
        let (client, mut losses) = (Client::new(server, &self.token), Vec::new());
        for writers in self.writers.chunks(WRITERS_A_FLOW) {
            let flow = &writers[0].flow;
            // The log first: PostgreSQL may only now be finishing a commit of the server that was killed.
            let log: Vec<Commit> = serde_json::from_str(&client.get(&format!("{flow}/edits")).await).unwrap();
            let file = client.get(&format!("{flow}/export")).await;
            for Writer { number, acknowledged, .. } in writers {
                for (revision, count) in acknowledged.iter().zip(1..) {
                    if log.get(*revision as usize - 1).is_none_or(|commit| commit.id.0 != wording(*number, count)) {
                        losses.push(format!("revision {revision} of {flow}"));
                    }
                }
                let holds = |count| file.contains(&format!("\"{}\"", wording(*number, count)));
                if !holds(acknowledged.len()) && !holds(acknowledged.len() + 1) {
                    losses.push(format!("the text of writer {number} in {flow}"));
                }
            }
        }
        losses
    }

    async fn run(mut self) {
        let (rounds, mut server) = (from_environment("TURNWISE_KILL_ROUNDS", 3), self.serve());
        for round in 1..=rounds {
            self.edit_and_kill(server).await;
            server = self.serve();
            assert_eq!(self.losses(&server).await, [""; 0], "round {round}");
        }
        let edits: usize = self.writers.iter().map(|writer| writer.acknowledged.len()).sum();
        println!("{rounds} kills lost none of {edits} acknowledged edits");
    }
}

#[tokio::test]
async fn no_acknowledged_edit_is_lost_on_sqlite() {
    Trial::on("sqlite:flows.db").await.run().await;
}

#[tokio::test]
async fn no_acknowledged_edit_is_lost_on_postgres() {
    let Ok(server) = std::env::var("TURNWISE_TEST_POSTGRES") else {
        return eprintln!("skipped: TURNWISE_TEST_POSTGRES is not set");
    };
    let (mut admin, name) = (PgConnection::connect(&server).await.unwrap(), format!("kills_{}", fastrand::u64(..)));
    let mut run = async |sql: String| sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut admin).await.unwrap();
    run(format!("CREATE DATABASE {name}")).await;
    let mut url: reqwest::Url = server.parse().unwrap();
    url.set_path(&name);
    Trial::on(url.as_str()).await.run().await;
    run(format!("DROP DATABASE {name} WITH (FORCE)")).await;
}

#[tokio::test]
async fn the_check_notices_writes_that_never_reached_the_disk() {
    let mut trial = Trial::on("sqlite:flows.db").await;
    let files = ["flows.db", "flows.db-wal"].map(|name| trial.folder.path(name));
    let earlier = files.clone().map(|file| std::fs::read(file).unwrap());
    let server = trial.serve();
    trial.edit_and_kill(server).await;
    files.iter().zip(earlier).for_each(|(file, bytes)| std::fs::write(file, bytes).unwrap());
    assert_ne!(trial.losses(&trial.serve()).await, [""; 0]);
}

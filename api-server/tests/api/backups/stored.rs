//! What earlier releases stored, in tests/stored, must give the answers that it gave then.

use super::{backup_of, restore, rows, serving};
use crate::support::{Database, Server, as_nobody};
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;

#[derive(Deserialize)]
struct Exchange {
    method: String,
    path: String,
    headers: Vec<(String, String)>,
    body: String,
    status: u16,
    /// Text if the answer was a file.
    answer: Value,
}

/// Each backup, with the requests made of its server afterwards.
fn fixtures() -> Vec<(Vec<u8>, Vec<Exchange>)> {
    let folder = std::fs::read_dir(PathBuf::from("tests/stored")).unwrap();
    let releases = folder.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let read = |release: PathBuf| {
        let answers = std::fs::read_to_string(release.join("answers.jsonl")).unwrap();
        let exchanges = answers.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        (std::fs::read(release.join("backup.gz")).unwrap(), exchanges)
    };
    let fixtures: Vec<_> = releases.map(read).collect();
    assert!(!fixtures.is_empty());
    fixtures
}

/// A later release may add fields.
fn has_all_of(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| has_all_of(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| has_all_of(now, then))
        }
        _ => now == then,
    }
}

async fn replay(server: &Server, exchanges: &[Exchange]) {
    for Exchange { method, path, headers, body, status, answer } in exchanges {
        let request =
            headers.iter().fold(as_nobody(method, path), |request, (name, value)| request.header(name, value));
        let reply = server.send(request, body.clone()).await;
        assert_eq!(reply.status, *status, "{method} {path}: {}", reply.text());
        let now = if answer.is_string() { reply.text().into() } else { serde_json::from_slice(&reply.body).unwrap() };
        assert!(has_all_of(&now, answer), "{method} {path}\n was {answer}\n  is {now}");
    }
}

#[tokio::test]
async fn what_each_release_stored_gives_the_same_answers_and_can_be_worked_on() {
    for (backup, exchanges) in fixtures() {
        for database in Database::each().await {
            replay(&serving(&backup, database).await, &exchanges).await;
        }
    }
}

#[tokio::test]
async fn every_row_and_answer_is_the_same_after_a_move_to_the_other_database() {
    for (backup, exchanges) in fixtures() {
        for (source, target) in Database::each().await.into_iter().zip(Database::each().await.into_iter().rev()) {
            restore(&backup, &source).await.unwrap();
            let moved = backup_of(&source).await;
            restore(&moved, &target).await.unwrap();
            assert!(rows(&backup_of(&target).await) == rows(&moved));
            replay(&Server::on(target, None).await, &exchanges).await;
        }
    }
}

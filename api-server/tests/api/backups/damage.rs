//! A backup whose lines are damaged at random, under a checksum that is right.

use super::{backup_of, packed, restore, unpacked};
use crate::support::{Database, FLOW, Server};
use api_server::store::{BackupError, back_up};
use fastrand::Rng;

const PIECES: [&str; 14] =
    ["", "null", "-1", "0", "9223372036854775808", "1.5", "\"\"", "\"\\u0000\"", "[255]", "[]", "{}", "\"", ",", "\n"];

fn damaged(text: &str, random: &mut Rng) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(Into::into).collect();
    let (at, other) = (random.usize(..lines.len()), random.usize(..lines.len()));
    match random.u8(..8) {
        0 => drop(lines.remove(at)),
        1 => lines.insert(at, lines[other].clone()),
        2 => lines.swap(at, other),
        _ => {
            let cell = random.choice(lines[at].split(['[', ']', '{', '}', ',', ':']).collect::<Vec<_>>()).unwrap();
            lines[at] = lines[at].replacen(cell, random.choice(PIECES).unwrap(), 1);
        }
    }
    lines.concat()
}

#[tokio::test]
async fn a_damaged_backup_is_restored_or_leaves_nothing() {
    let server = Server::on(Database::sqlite(), None).await;
    server.import(FLOW).await;
    let text = unpacked(&backup_of(&server.database).await);
    let rounds = std::env::var("TURNWISE_DAMAGE_ROUNDS").map_or(40, |rounds| rounds.parse().unwrap());
    let mut refusals = 0;
    for seed in 0..rounds {
        let (database, text) = (Database::sqlite(), damaged(&text, &mut Rng::with_seed(seed)));
        let is_empty = || database.folder.path().read_dir().unwrap().next().is_none();
        match (restore(&packed(&text), &database).await, back_up(&database.url, Vec::new()).await) {
            (Ok(taken), Ok(held)) => assert_eq!(taken.flows, held.flows, "seed {seed}"),
            (Err(_), Err(BackupError::Unused)) => refusals += 1,
            // So early that the database's file has not been made.
            (Err(_), Err(BackupError::Store(_))) if is_empty() => refusals += 1,
            (taken, held) => panic!("seed {seed}: {:?}, and then {:?}", taken.err(), held.err()),
        }
    }
    assert!(refusals > rounds / 2, "{refusals}");
}

//! Each of these runs on SQLite and on PostgreSQL.

use crate::support::Database;
use api_server::store::{Advance, Allowance, Contents, NewFlow, Outcome, Shelf, Store, TokenKind};
use flow_core::document::{Snapshot, Source};
use flow_core::edit::Edit;
use flow_core::sync::{BatchId, Commit};
use flow_core::team::PersonId;
use flow_core::tree::{Key, Value};
use futures_util::future::join_all;
use sqlx::{Connection, Executor};
use std::time::{Duration, UNIX_EPOCH};

fn contents() -> Contents {
    Contents { dialect: "any".into(), flow_count: 1, node_count: 2 }
}

fn snapshot(text: &str) -> Snapshot {
    Snapshot { source: Source { text: text.into(), keys: Some([Key(0), Key(1 << 52)].into()) }, changes: Vec::new() }
}

async fn create(store: &Store, text: &str) -> String {
    let new = NewFlow {
        name: "n".into(),
        filename: "n.json".into(),
        contents: contents(),
        snapshot: snapshot(text),
        by: PersonId::owner(),
    };
    store.create_flow(&new).await.unwrap().id
}

fn step(revision: u64, batch: &str) -> Advance {
    let edits = vec![Edit::Set { key: Key(revision), old: Value::Null, new: Value::Text("a\0b".into()) }];
    Advance {
        commit: Commit { revision, id: BatchId(batch.into()), author: PersonId::owner(), edits },
        contents: contents(),
        snapshot: None,
    }
}

#[tokio::test]
async fn any_text_is_kept_across_a_restart() {
    for database in Database::each().await {
        let (store, text) = (database.open().await, "\u{feff}nul \0 'quote' \\x00 🍵\r\n");
        let (id, instance) = (create(&store, text).await, store.instance_id().await.unwrap());
        store.advance(&id, &step(1, "a")).await.unwrap();
        store.set_served_at("old").await.unwrap();
        store.set_served_at("new").await.unwrap();
        store.close().await;

        let store = database.open().await;
        let expected = Snapshot { changes: step(1, "a").commit.edits, ..snapshot(text) };
        assert_eq!(store.draft(&id).await.unwrap().unwrap().snapshot, expected);
        assert_eq!(store.instance_id().await.unwrap(), instance);
        assert_eq!(store.served_at().await.unwrap().as_deref(), Some("new"));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn of_many_writers_at_one_revision_exactly_one_wins() {
    for database in Database::each().await {
        let stores = [database.open().await, database.open().await];
        let id = create(&stores[0], "").await;
        for revision in 1..=10 {
            let steps: Vec<Advance> = (0..8).map(|writer| step(revision, &format!("{revision}-{writer}"))).collect();
            let outcomes =
                join_all(steps.iter().zip(stores.iter().cycle()).map(|(s, store)| store.advance(&id, s))).await;
            let won =
                steps.into_iter().zip(outcomes).filter(|(_, outcome)| *outcome.as_ref().unwrap() == Outcome::Committed);
            let won: Vec<Commit> = won.map(|(step, _)| step.commit).collect();
            assert_eq!(won.len(), 1);
            assert_eq!(stores[1].commits(&id, revision..=99).await.unwrap(), won);
        }
    }
}

#[tokio::test]
async fn a_repeated_batch_a_gap_and_a_flow_in_the_bin_write_nothing() {
    for database in Database::each().await {
        let store = database.open().await;
        let id = create(&store, "").await;
        assert_eq!(store.advance(&id, &step(1, "a")).await.unwrap(), Outcome::Committed);
        assert_eq!(store.advance(&id, &step(2, "a")).await.unwrap(), Outcome::Overtaken);
        assert_eq!(store.advance(&id, &step(3, "b")).await.unwrap(), Outcome::Overtaken);
        store.move_flow(&id, Shelf::Bin).await.unwrap();
        assert_eq!(store.advance(&id, &step(2, "b")).await.unwrap(), Outcome::Overtaken);
        assert_eq!(store.flow(&id).await.unwrap().unwrap().revision, 1);

        assert!(store.destroy_flow(&id).await.unwrap());
        assert_eq!(store.commits(&id, 0..=9).await.unwrap(), []);
    }
}

#[tokio::test]
async fn a_snapshot_stands_in_for_the_commits_before_it_and_the_log_stays_whole() {
    for database in Database::each().await {
        let store = database.open().await;
        let id = create(&store, "old").await;
        for step in [step(1, "a"), Advance { snapshot: Some(snapshot("new")), ..step(2, "b") }, step(3, "c")] {
            store.advance(&id, &step).await.unwrap();
        }
        store.keep_snapshot(&id, 1, &snapshot("late")).await.unwrap();
        let draft = store.draft(&id).await.unwrap().unwrap();
        assert_eq!(
            (draft.flow.revision, draft.snapshot),
            (3, Snapshot { changes: step(3, "c").commit.edits, ..snapshot("new") })
        );
        assert_eq!(store.commits(&id, 1..=3).await.unwrap().len(), 3);
    }
}

#[tokio::test]
async fn a_token_is_spent_once_expires_and_can_be_revoked() {
    for database in Database::each().await {
        let store = database.open().await;
        let link = store.issue_token(&PersonId::owner(), TokenKind::Link, Some(Duration::from_hours(1))).await.unwrap();
        let spent = join_all((0..8).map(|_| store.spend_token(&link))).await;
        assert_eq!(spent.into_iter().filter(|spent| *spent.as_ref().unwrap()).count(), 1);

        let bearer = store.issue_token(&PersonId::owner(), TokenKind::Bearer, None).await.unwrap();
        let expired = store.issue_token(&PersonId::owner(), TokenKind::Session, Some(Duration::ZERO)).await.unwrap();
        assert!(store.holder(&bearer).await.unwrap().is_some() && store.holder(&expired).await.unwrap().is_none());
        assert_eq!(store.revoke_tokens().await.unwrap(), 1);
        assert!(store.holder(&bearer).await.unwrap().is_none());
    }
}

#[tokio::test]
async fn a_try_that_waits_while_a_later_one_is_counted_is_still_allowed() {
    for database in Database::each().await {
        let store = database.open().await;
        let two = Allowance { at_first: 2, then_one_every: Duration::from_secs(30) };
        store.draw_on("key", two).await.unwrap();
        let mut other = sqlx::AnyConnection::connect(&database.url).await.unwrap();
        other.execute("UPDATE allowances SET whole_at = 0").await.unwrap();
        other.execute("BEGIN; UPDATE allowances SET whole_at = 1").await.unwrap();
        let overtake = async {
            tokio::time::sleep(Duration::from_millis(50)).await;
            let whole_at = (UNIX_EPOCH.elapsed().unwrap() + two.then_one_every).as_millis() as i64;
            sqlx::query("UPDATE allowances SET whole_at = $1").bind(whole_at).execute(&mut other).await.unwrap();
            other.execute("COMMIT").await.unwrap();
        };
        assert_eq!(tokio::join!(store.draw_on("key", two), overtake).0.unwrap(), None);
        assert!(store.draw_on("key", two).await.unwrap().is_some());
    }
}

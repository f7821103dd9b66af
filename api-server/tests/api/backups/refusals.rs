//! Whatever is refused changes nothing.

use super::{backup_of, packed, restore, run, unpacked};
use crate::support::{Database, FLOW, Server};
use api_server::store::{BackupError, Store, StoreError, back_up};

/// The rows on PostgreSQL, and the bytes on SQLite.
pub async fn stored(database: &Database) -> Vec<u8> {
    match &database._scratch {
        Some(scratch) => scratch.rows().await.into(),
        None => std::fs::read(database.folder.path().join("test.db")).unwrap_or_default(),
    }
}

async fn small_backup() -> Vec<u8> {
    let server = Server::on(Database::sqlite(), None).await;
    server.import(FLOW).await;
    backup_of(&server.database).await
}

#[tokio::test]
async fn a_faulty_backup_leaves_the_database_empty() {
    let backup = small_backup().await;
    let (text, end) = (unpacked(&backup), backup.len());
    let flipped = |at: usize| [&backup[..at], &[!backup[at]], &backup[at + 1..]].concat();
    let row = text.split_inclusive('\n').find(|line| line.contains("created_flow")).unwrap();
    let faulty = [
        (Vec::new(), "cut short"),
        (backup[..5].into(), "cut short"),
        (backup[..end / 2].into(), "cut short"),
        (backup[..end - 1].into(), "cut short"),
        (packed(&text[..text.rfind("{\"end\"").unwrap()]), "cut short"),
        (flipped(end / 2), "the backup is"),
        (flipped(end - 6), "damaged"),
        ([backup.clone(), backup.clone()].concat(), "damaged"),
        (packed(&text.replace(row, "")), "damaged"),
        (packed(&text.replace("\"filename\"", "\"other\"")), "damaged"),
        (packed(&text.replace("\"Owner\"", "7")), "damaged"),
        (packed(&text.replacen("\"schema\":", "\"schema\":-", 1)), "damaged"),
        (packed(&text.replace(row, &row.repeat(2))), "does not take the rows of `activity`"),
        (packed(&text.replacen("\"schema\":", "\"schema\":10", 1)), "a newer Turnwise"),
        (packed("{\"turnwise_backup\":2}\n"), "a newer Turnwise"),
        (text.clone().into(), "not a Turnwise backup"),
        (packed(FLOW), "not a Turnwise backup"),
    ];
    for database in Database::each().await {
        let empty = stored(&database).await;
        for (index, (file, saying)) in faulty.iter().enumerate() {
            let fault = restore(file, &database).await.unwrap_err().to_string();
            assert!(fault.contains(saying), "{index}: {fault}");
            assert!(stored(&database).await == empty, "{index}");
        }
        assert_eq!(restore(&backup, &database).await.unwrap().flows, 1);
    }
}

#[tokio::test]
async fn a_database_that_holds_anything_or_is_in_use_is_not_restored_into() {
    let backup = small_backup().await;
    for database in Database::each().await {
        run(&database, "CREATE TABLE theirs (name TEXT)").await;
        let before = stored(&database).await;
        assert!(matches!(restore(&backup, &database).await, Err(BackupError::NotEmpty)));
        assert!(matches!(back_up(&database.url, Vec::new()).await, Err(BackupError::Unused)));
        assert!(stored(&database).await == before);
    }
    if let Some(database) = Database::shared().await {
        let server = Server::on(database, None).await;
        run(&server.database, "DROP SCHEMA public CASCADE; CREATE SCHEMA public").await;
        assert!(matches!(restore(&backup, &server.database).await, Err(BackupError::InUse)));
    }
}

#[tokio::test]
async fn a_database_from_a_newer_release_is_refused_untouched() {
    let backup = small_backup().await;
    for database in Database::each().await {
        // Restored, so that SQLite is not yet in the journal mode that opening it would set.
        restore(&backup, &database).await.unwrap();
        run(&database, "UPDATE _sqlx_migrations SET version = 1000 WHERE version = 11").await;
        let before = stored(&database).await;
        assert!(matches!(Store::open(&database.url).await, Err(StoreError::Newer(1000))));
        for outcome in [back_up(&database.url, Vec::new()).await, restore(&backup, &database).await] {
            assert!(matches!(outcome, Err(BackupError::Store(StoreError::Newer(1000)))));
        }
        assert!(stored(&database).await == before);
    }
}

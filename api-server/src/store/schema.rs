//! Which version of the tables a database has.

use super::direct::Direct;
use super::{MIGRATIONS, Result, StoreError};
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{Row, SqlSafeStr};

pub const LATEST: i64 = MIGRATIONS.len() as i64;

pub fn migrator() -> Migrator {
    let migrations = MIGRATIONS.iter().zip(1..).map(|(&(name, sql), version)| {
        Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
    });
    Migrator::with_migrations(migrations.collect())
}

/// Nought if Turnwise has never used it. One from a newer release is refused.
pub async fn version(database: &mut Direct) -> Result<i64> {
    let ledger = match database {
        Direct::Sqlite(_) => "SELECT name FROM sqlite_master WHERE name = '_sqlx_migrations'",
        Direct::Postgres(_) => "SELECT 1 WHERE to_regclass('_sqlx_migrations') IS NOT NULL",
    };
    if database.first(ledger).await?.is_none() {
        return Ok(0);
    }
    let latest = database.first("SELECT version FROM _sqlx_migrations ORDER BY version DESC LIMIT 1").await?;
    match latest.map_or(Ok(0), |row| row.try_get(0))? {
        version if version > LATEST => Err(StoreError::Newer(version)),
        version => Ok(version),
    }
}

/// The [`version`], to be asked before any connection that may write, since SQLite changes a file merely by opening and closing it.
pub async fn peek(url: &str) -> Result<i64> {
    let look = async {
        let mut database = Direct::connect(url).await?;
        let version = version(&mut database).await;
        database.close().await;
        version
    };
    match look.await {
        // The file is yet to be made, or to be recovered. If it is worse, opening it will say so.
        Err(StoreError::Database(_)) if url.starts_with("sqlite:") => Ok(0),
        // Of a PostgreSQL that cannot be reached, a pool would try for half a minute and then hide the cause.
        outcome => outcome,
    }
}

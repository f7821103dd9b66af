//! A connection outside the pool, which cannot write and has no time limit.

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::any::AnyRow;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, Executor, PgConnection, Result, SqliteConnection};
use std::time::Duration;

/// How many rows SQLite reads ahead. One may hold a whole flow.
const ROWS_AHEAD: usize = 4;

pub enum Direct {
    Sqlite(SqliteConnection),
    Postgres(PgConnection),
}

impl Direct {
    /// All that it reads is of one moment. Writers do not wait for it.
    pub async fn connect(url: &str) -> Result<Self> {
        if url.starts_with("sqlite:") {
            let options = url.parse::<SqliteConnectOptions>()?.read_only(true).create_if_missing(false);
            let options = options.row_buffer_size(ROWS_AHEAD).busy_timeout(Duration::from_secs(30));
            let mut connection = options.connect().await?;
            connection.execute("BEGIN").await?;
            return Ok(Self::Sqlite(connection));
        }
        let mut connection = PgConnection::connect(url).await?;
        let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = 0;
            SET LOCAL idle_in_transaction_session_timeout = 0";
        connection.execute(begin).await?;
        Ok(Self::Postgres(connection))
    }

    pub fn rows(&mut self, sql: String) -> BoxStream<'_, Result<AnyRow>> {
        let sql = AssertSqlSafe(sql);
        match self {
            Self::Sqlite(it) => sqlx::query(sql).fetch(it).map(|row| AnyRow::try_from(&row?)).boxed(),
            Self::Postgres(it) => sqlx::query(sql).fetch(it).map(|row| AnyRow::try_from(&row?)).boxed(),
        }
    }

    pub async fn first(&mut self, sql: &str) -> Result<Option<AnyRow>> {
        self.rows(sql.into()).try_next().await
    }

    /// It has written nothing, so nothing hangs on how this goes.
    pub async fn close(self) {
        match self {
            Self::Sqlite(it) => it.close().await.ok(),
            Self::Postgres(it) => it.close().await.ok(),
        };
    }
}

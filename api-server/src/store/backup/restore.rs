//! Filling an empty database. The tables, the rows and the later migrations are one transaction.

use super::file::{Cell, Header, Line, Reader};
use super::tables::{self, Kind, Table};
use super::{BackupError, Result, Tally};
use crate::store::schema;
use sqlx::migrate::Migrate;
use sqlx::{AnyConnection, AssertSqlSafe, Connection, Executor};
use std::io::Read;

/// In one statement. SQLite takes time by the square of the number of values.
const MOST_VALUES: usize = 256;
const MOST_BYTES: usize = 1 << 20;

/// A backup of which only the start has been read.
pub struct Backup<R> {
    file: Reader<R>,
    header: Header,
}

impl<R: Read> Backup<R> {
    pub fn open(input: R) -> Result<Self> {
        Reader::start(input).map(|(file, header)| Self { file, header })
    }

    /// If it fails, the database is as it was. It blocks while the input does.
    pub async fn restore(mut self, url: &str) -> Result<Tally> {
        sqlx::any::install_default_drivers();
        let is_sqlite = url.starts_with("sqlite:");
        if schema::peek(url).await? > 0 && is_sqlite {
            return Err(BackupError::NotEmpty);
        }
        let mut connection = AnyConnection::connect(url).await?;
        let tally = self.fill(&mut connection, is_sqlite).await;
        connection.close().await.ok();
        tally.map_err(|fault| self.file.explain(fault))
    }

    async fn fill(&mut self, connection: &mut AnyConnection, is_sqlite: bool) -> Result<Tally> {
        let (setup, begin) = if is_sqlite {
            ("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON", "BEGIN IMMEDIATE")
        } else {
            (
                "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET synchronous_commit = on",
                "BEGIN",
            )
        };
        connection.execute(setup).await?;
        // A server that starts meanwhile waits for this, as it would for another's migrations.
        connection.lock().await?;
        let mut write = connection.begin_with(begin).await?;
        require_vacant(&mut write, is_sqlite).await?;

        schema::migrator().run_to(self.header.schema, &mut *write).await?;
        let tables = tables::at(self.header.schema).await?;
        // The rows that migrations make are in the backup too.
        for table in tables.iter().rev() {
            write.execute(AssertSqlSafe(format!("DELETE FROM \"{}\"", table.name))).await?;
        }
        let tally = self.load(&mut write, &tables).await?;
        schema::migrator().run(&mut *write).await?;
        write.commit().await?;
        Ok(tally)
    }

    /// Names are only compared with our own, so nothing in the file becomes SQL.
    async fn load(&mut self, connection: &mut AnyConnection, tables: &[Table]) -> Result<Tally> {
        let (mut tally, mut line) = (Tally::default(), self.file.next_line()?.0);
        for table in tables {
            if line != table.heading() {
                return Err(BackupError::Damaged);
            }
            let (mut cells, mut bytes) = (Vec::new(), 0);
            line = loop {
                match self.file.next_line()? {
                    (Line::Row(row), length) if row.len() == table.columns.len() => {
                        cells.extend(row);
                        bytes += length;
                        tally.count(table);
                    }
                    (other, _) => break other,
                }
                if cells.len() >= MOST_VALUES || bytes >= MOST_BYTES {
                    insert(connection, table, std::mem::take(&mut cells)).await?;
                    bytes = 0;
                }
            };
            insert(connection, table, cells).await?;
        }
        let is_whole = line == Line::End { rows: tally.rows } && self.file.skip_rest()? == 0;
        if is_whole { Ok(tally) } else { Err(BackupError::Damaged) }
    }
}

async fn require_vacant(connection: &mut AnyConnection, is_sqlite: bool) -> Result<()> {
    // A server whose tables were dropped from under it still has their flows in its caches.
    let servers = "SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND application_name = concat('turnwise ', current_schema())";
    if !is_sqlite && connection.fetch_optional(servers).await?.is_some() {
        return Err(BackupError::InUse);
    }
    let tables = match is_sqlite {
        true => "SELECT name FROM sqlite_master",
        false => "SELECT 1 FROM pg_tables WHERE schemaname = current_schema()",
    };
    connection.fetch_optional(tables).await?.map_or(Ok(()), |_| Err(BackupError::NotEmpty))
}

/// `cells` are whole rows, one after the other.
async fn insert(connection: &mut AnyConnection, table: &Table, cells: Vec<Option<Cell>>) -> Result<()> {
    if cells.is_empty() {
        return Ok(());
    }
    let places: Vec<String> = (1..=cells.len()).map(|number| format!("${number}")).collect();
    let rows: Vec<String> = places.chunks(table.columns.len()).map(|row| row.join(", ")).collect();
    let sql = format!("INSERT INTO \"{}\" ({}) VALUES ({})", table.name, table.column_list(), rows.join("), ("));
    let mut query = sqlx::query(AssertSqlSafe(sql));
    for (cell, column) in cells.into_iter().zip(table.columns.iter().cycle()) {
        query = match (column.kind, cell) {
            (Kind::Integer, Some(Cell::Integer(number))) => query.bind(number),
            (Kind::Integer, None) => query.bind(None::<i64>),
            (Kind::Text, Some(Cell::Text(text))) => query.bind(text),
            (Kind::Text, None) => query.bind(None::<String>),
            (Kind::Bytes, Some(Cell::Text(text))) => query.bind(text.into_bytes()),
            (Kind::Bytes, Some(Cell::Bytes(bytes))) => query.bind(bytes),
            (Kind::Bytes, None) => query.bind(None::<Vec<u8>>),
            _ => return Err(BackupError::Damaged),
        };
    }
    query.execute(connection).await.map(drop).map_err(|error| BackupError::Refused(table.name.clone(), error))
}

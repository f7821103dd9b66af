//! Every row of a database in one file, which either kind of database can be filled from.

mod file;
mod restore;
mod tables;

pub use restore::Backup;

use super::direct::Direct;
use super::{StoreError, now, schema};
use file::{Cell, Header, Line, Writer};
use futures_util::TryStreamExt;
use sqlx::Row;
use sqlx::any::AnyRow;
use std::io::{self, Write};
use tables::{Kind, Table};

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error("no Turnwise server has used it, so there is nothing to back up")]
    Unused,
    #[error("it is not a Turnwise backup. One is restored just as `turnwise backup` wrote it, without unpacking it")]
    NotABackup,
    #[error("the backup is cut short")]
    CutShort,
    #[error("the backup is damaged")]
    Damaged,
    #[error("a newer Turnwise made the backup. Restore it with that release or a later one")]
    Newer,
    #[error("a Turnwise server is using the database. Restore into a new, empty one")]
    InUse,
    #[error("the database is not empty. Restore into a new one, on which no server has been started")]
    NotEmpty,
    #[error("the database does not take the rows of `{0}`: {1}")]
    Refused(String, sqlx::Error),
}

impl From<sqlx::Error> for BackupError {
    fn from(error: sqlx::Error) -> Self {
        Self::Store(error.into())
    }
}

impl From<sqlx::migrate::MigrateError> for BackupError {
    fn from(error: sqlx::migrate::MigrateError) -> Self {
        Self::Store(error.into())
    }
}

type Result<T> = std::result::Result<T, BackupError>;

/// What a backup holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub flows: u64,
    pub versions: u64,
    pub people: u64,
    rows: u64,
}

impl Tally {
    fn count(&mut self, table: &Table) {
        self.rows += 1;
        match table.name.as_str() {
            "flows" => self.flows += 1,
            "versions" => self.versions += 1,
            "people" => self.people += 1,
            _ => {}
        }
    }
}

/// Leaves out what is only the working state of the servers that are running now.
fn lasting_rows(table: &Table) -> &'static str {
    match table.name.as_str() {
        "allowances" => "FALSE",
        "settings" => "name NOT IN ('channel', 'delivering', 'deploying', 'url')",
        _ => "TRUE",
    }
}

/// Writes the database as it is at one moment, and changes nothing in it. It blocks while `out` does.
pub async fn back_up(url: &str, out: impl Write) -> Result<Tally> {
    let mut database = Direct::connect(url).await?;
    let tally = copy(&mut database, out).await;
    database.close().await;
    tally
}

async fn copy(database: &mut Direct, out: impl Write) -> Result<Tally> {
    let schema = schema::version(database).await?;
    if schema == 0 {
        return Err(BackupError::Unused);
    }
    let header = Header { format: file::FORMAT, schema, release: env!("CARGO_PKG_VERSION").into(), made_at: now() };
    let (mut file, mut tally) = (Writer::start(out, &header)?, Tally::default());
    for table in tables::at(schema).await? {
        file.put(&table.heading())?;
        let sql = format!("SELECT {} FROM \"{}\" WHERE {}", table.column_list(), table.name, lasting_rows(&table));
        let mut rows = database.rows(sql);
        while let Some(row) = rows.try_next().await? {
            let cells = table.columns.iter().enumerate().map(|(index, column)| cell(&row, index, column.kind));
            file.put(&Line::Row(cells.collect::<sqlx::Result<_>>()?))?;
            tally.count(&table);
        }
    }
    file.finish(tally.rows)?;
    Ok(tally)
}

fn cell(row: &AnyRow, index: usize, kind: Kind) -> sqlx::Result<Option<Cell>> {
    Ok(match kind {
        Kind::Integer => row.try_get::<Option<i64>, _>(index)?.map(Cell::Integer),
        Kind::Text => row.try_get::<Option<String>, _>(index)?.map(Cell::Text),
        Kind::Bytes => row
            .try_get::<Option<Vec<u8>>, _>(index)?
            .map(|bytes| String::from_utf8(bytes).map_or_else(|other| Cell::Bytes(other.into_bytes()), Cell::Text)),
    })
}

//! What there is to carry, found by running the migrations on a database in memory.
//! So a new table needs nothing here, and other programs' tables are left alone.

use super::Result;
use super::file::Line;
use crate::store::schema;
use sqlx::{Connection, SqliteConnection};

#[derive(Clone, Copy)]
pub enum Kind {
    Integer,
    Text,
    Bytes,
}

pub struct Column {
    name: String,
    pub kind: Kind,
}

pub struct Table {
    pub name: String,
    pub columns: Vec<Column>,
}

impl Table {
    pub fn heading(&self) -> Line {
        Line::Table { name: self.name.clone(), columns: self.columns.iter().map(|it| it.name.clone()).collect() }
    }

    pub fn column_list(&self) -> String {
        self.columns.iter().map(|column| format!("\"{}\"", column.name)).collect::<Vec<_>>().join(", ")
    }
}

/// Each comes after those that it refers to. The order is part of the file's format.
const IN_ORDER: &str = r#"WITH RECURSIVE depths (name, depth) AS (
        SELECT name, 0 FROM sqlite_master
        WHERE type = 'table' AND name <> '_sqlx_migrations' AND name NOT GLOB 'sqlite_*'
        UNION
        SELECT child.name, depth + 1 FROM depths, sqlite_master child, pragma_foreign_key_list(child.name) link
        WHERE link."table" = depths.name AND child.name <> depths.name AND depth < 32
    )
    SELECT name FROM depths GROUP BY name ORDER BY MAX(depth), name"#;

/// The tables at that version of the schema.
pub async fn at(version: i64) -> Result<Vec<Table>> {
    let mut model = SqliteConnection::connect("sqlite::memory:").await?;
    schema::migrator().run_to(version, &mut model).await?;
    let names: Vec<String> = sqlx::query_scalar(IN_ORDER).fetch_all(&mut model).await?;
    let mut tables = Vec::new();
    for name in names {
        let query = sqlx::query_as("SELECT name, type FROM pragma_table_info($1) ORDER BY cid").bind(&name);
        let declared: Vec<(String, String)> = query.fetch_all(&mut model).await?;
        tables.push(Table { name, columns: declared.into_iter().map(column).collect::<sqlx::Result<_>>()? });
    }
    model.close().await?;
    Ok(tables)
}

fn column((name, type_name): (String, String)) -> sqlx::Result<Column> {
    let kind = match type_name.as_str() {
        "BIGINT" => Kind::Integer,
        "TEXT" => Kind::Text,
        "BYTEA" => Kind::Bytes,
        _ => return Err(sqlx::Error::TypeNotFound { type_name }),
    };
    Ok(Column { name, kind })
}

use super::{NewVersion, Result, Store, drafts, now, random_hex, versions};
use flow_core::Document;
use flow_core::document::Snapshot;
use flow_core::sync::FlowSummary;
use flow_core::team::{PersonId, Touch};
use flow_core::view::Identity;
use sqlx::Row;
use sqlx::any::AnyRow;

/// What the list of flows says about a document.
#[derive(Clone, Debug)]
pub struct Contents {
    pub dialect: String,
    pub flow_count: u32,
    pub node_count: u32,
}

impl Contents {
    pub fn of(document: &Document) -> Self {
        let flows = document.view().flows();
        let node_count =
            flows.iter().flat_map(|flow| flow.nodes()).filter(|node| node.identity != Identity::None).count() as u32;
        Self { dialect: document.dialect().id().into(), flow_count: flows.len() as u32, node_count }
    }
}

pub struct NewFlow {
    pub name: String,
    pub filename: String,
    pub contents: Contents,
    /// The draft, and version 1.
    pub snapshot: Snapshot,
    pub by: PersonId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    InUse,
    Bin,
}

impl Store {
    pub async fn create_flow(&self, new: &NewFlow) -> Result<FlowSummary> {
        let id = random_hex::<8>()?;
        let mut write = self.write().await?;
        let rows = sqlx::query(
            "INSERT INTO flows (id, name, filename, dialect, flow_count, node_count, revision, updated_at)
             VALUES ($1, $2, $3, $4, $5, $6, 0, $7) RETURNING *",
        )
        .bind(&id)
        .bind(&new.name)
        .bind(&new.filename)
        .bind(&new.contents.dialect)
        .bind(i64::from(new.contents.flow_count))
        .bind(i64::from(new.contents.node_count))
        .bind(now());
        let flow = summary(&rows.fetch_one(&mut *write).await?)?;
        drafts::save_snapshot(&mut write, &id, 0, &new.snapshot).await?;
        let first = NewVersion::first(new.snapshot.clone(), 0, Touch { by: new.by.clone(), at: flow.updated_at });
        versions::insert_version(&mut write, &id, &first).await?;
        write.commit().await?;
        Ok(flow)
    }

    /// The newest first.
    pub async fn flows(&self, shelf: Shelf) -> Result<Vec<FlowSummary>> {
        let sql = match shelf {
            Shelf::InUse => "SELECT * FROM flows WHERE deleted_at IS NULL ORDER BY updated_at DESC, id",
            Shelf::Bin => "SELECT * FROM flows WHERE deleted_at IS NOT NULL ORDER BY deleted_at DESC, id",
        };
        sqlx::query(sql).fetch_all(&self.pool).await?.iter().map(summary).collect()
    }

    /// Those in use whose `updated_at` is `since` or later, newest first, and the sum of the others' [`checksum`]s.
    /// It is one statement, so that both are of one moment.
    pub async fn flows_changed_since(&self, since: i64) -> Result<(Vec<FlowSummary>, i64)> {
        let query = sqlx::query(
            "SELECT flows.*, others FROM (
                 SELECT CAST(COALESCE(SUM(updated_at + revision + published * (updated_at % 65521 + 1)), 0) AS BIGINT)
                     AS others
                 FROM flows WHERE deleted_at IS NULL AND updated_at < $1
             ) AS older
             LEFT JOIN flows ON deleted_at IS NULL AND updated_at >= $1 ORDER BY updated_at DESC, id",
        );
        let rows = query.bind(since).fetch_all(&self.pool).await?;
        let others = rows.first().ok_or(sqlx::Error::RowNotFound)?.try_get("others")?;
        let is_flow = |row: &&AnyRow| row.try_get::<&str, _>("id").is_ok();
        Ok((rows.iter().filter(is_flow).map(summary).collect::<Result<_>>()?, others))
    }

    pub async fn flow(&self, id: &str) -> Result<Option<FlowSummary>> {
        let row = sqlx::query("SELECT * FROM flows WHERE id = $1").bind(id).fetch_optional(&self.pool).await?;
        row.as_ref().map(summary).transpose()
    }

    pub async fn rename_flow(&self, id: &str, name: &str) -> Result<()> {
        let query = sqlx::query("UPDATE flows SET name = $2, updated_at = $3 WHERE id = $1");
        query.bind(id).bind(name).bind(now()).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn move_flow(&self, id: &str, to: Shelf) -> Result<()> {
        let query = sqlx::query("UPDATE flows SET deleted_at = $2 WHERE id = $1");
        query.bind(id).bind((to == Shelf::Bin).then(now)).execute(&self.pool).await?;
        Ok(())
    }

    /// Removes a flow with all of its edits, if it is in the bin. Returns whether it was.
    pub async fn destroy_flow(&self, id: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM flows WHERE id = $1 AND deleted_at IS NOT NULL");
        Ok(query.bind(id).execute(&self.pool).await?.rows_affected() == 1)
    }
}

/// Whatever changes a summary changes this. `published` is weighted, so that one flow's step forward does not hide
/// another's step back.
pub fn checksum(flow: &FlowSummary) -> i64 {
    flow.updated_at + flow.revision as i64 + i64::from(flow.published) * (flow.updated_at % 65521 + 1)
}

pub(super) fn summary(row: &AnyRow) -> Result<FlowSummary> {
    Ok(FlowSummary {
        id: row.try_get("id")?,
        name: row.try_get("name")?,
        filename: row.try_get("filename")?,
        dialect: row.try_get("dialect")?,
        flow_count: row.try_get::<i64, _>("flow_count")? as u32,
        node_count: row.try_get::<i64, _>("node_count")? as u32,
        revision: row.try_get::<i64, _>("revision")? as u64,
        published: row.try_get::<i64, _>("published")? as u32,
        updated_at: row.try_get("updated_at")?,
        deleted_at: row.try_get("deleted_at")?,
        on_disk: None,
    })
}

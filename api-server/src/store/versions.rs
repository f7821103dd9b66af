//! Versions are only ever added, each with the number after the last, so the table's key decides every race.

use super::drafts::{commit, stored_snapshot};
use super::flows::summary;
use super::{Connection, Result, Store, now};
use flow_core::compare::Authorship;
use flow_core::document::Snapshot;
use flow_core::edit::Edit;
use flow_core::sync::{FlowSummary, Revision};
use flow_core::team::{Blame, Occasion, PersonId, Time, Touch, Version, VersionNumber};
use sqlx::Row;
use sqlx::any::AnyRow;
use std::ops::RangeInclusive;
use std::time::Duration;

/// A query about versions that leaves their content unread.
macro_rules! select_versions {
    ($rest:literal) => {
        sqlx::query(concat!(
            "SELECT number, revision, occasion_json, name, made_by, made_at, authors_json FROM versions ",
            $rest
        ))
    };
}

pub struct NewVersion {
    pub version: Version,
    pub snapshot: Snapshot,
    pub authorship: Authorship,
    pub blame: Blame,
}

impl NewVersion {
    pub fn first(snapshot: Snapshot, revision: Revision, created: Touch) -> Self {
        let version = Version {
            number: 1,
            revision,
            occasion: Occasion::Import,
            name: None,
            made_by: created.by.clone(),
            made_at: created.at,
            authors: Vec::new(),
        };
        Self { version, snapshot, authorship: Authorship::default(), blame: Blame::new(created) }
    }
}

impl Store {
    /// Returns whether it was added. It is not if its number has been taken.
    pub async fn add_version(&self, flow_id: &str, new: &NewVersion) -> Result<bool> {
        let mut write = self.write().await?;
        let is_added = insert_version(&mut write, flow_id, new).await?;
        write.commit().await?;
        Ok(is_added)
    }

    pub async fn version(&self, flow_id: &str, number: VersionNumber) -> Result<Option<Version>> {
        let query = select_versions!("WHERE flow_id = $1 AND number = $2").bind(flow_id).bind(i64::from(number));
        query.fetch_optional(&self.pool).await?.as_ref().map(version).transpose()
    }

    pub async fn latest_version(&self, flow_id: &str) -> Result<Option<Version>> {
        Ok(self.versions(flow_id, VersionNumber::MAX, 1).await?.pop())
    }

    /// One that holds the draft as it stood at `revision`.
    pub async fn version_at(&self, flow_id: &str, revision: Revision) -> Result<Option<Version>> {
        let query =
            select_versions!("WHERE flow_id = $1 AND revision = $2 LIMIT 1").bind(flow_id).bind(revision as i64);
        query.fetch_optional(&self.pool).await?.as_ref().map(version).transpose()
    }

    /// Those with a number below `before`, the newest first.
    pub async fn versions(&self, flow_id: &str, before: VersionNumber, limit: u32) -> Result<Vec<Version>> {
        let query = select_versions!("WHERE flow_id = $1 AND number < $2 ORDER BY number DESC LIMIT $3");
        let query = query.bind(flow_id).bind(i64::from(before)).bind(i64::from(limit));
        query.fetch_all(&self.pool).await?.iter().map(version).collect()
    }

    pub async fn version_snapshot(&self, flow_id: &str, number: VersionNumber) -> Result<Option<Snapshot>> {
        let query =
            sqlx::query("SELECT source, keys_json, changes_json FROM versions WHERE flow_id = $1 AND number = $2");
        let row = query.bind(flow_id).bind(i64::from(number)).fetch_optional(&self.pool).await?;
        row.as_ref().map(stored_snapshot).transpose()
    }

    /// Who made the changes that led to those versions.
    pub async fn authorship(&self, flow_id: &str, numbers: RangeInclusive<VersionNumber>) -> Result<Authorship> {
        let query = sqlx::query(
            "SELECT authorship_json FROM versions WHERE flow_id = $1 AND number BETWEEN $2 AND $3 ORDER BY number",
        );
        let query = query.bind(flow_id).bind(i64::from(*numbers.start())).bind(i64::from(*numbers.end()));
        let mut joined = Authorship::default();
        for row in query.fetch_all(&self.pool).await? {
            joined.extend(serde_json::from_str::<Authorship>(row.try_get("authorship_json")?)?);
        }
        Ok(joined)
    }

    pub async fn blame(&self, flow_id: &str, number: VersionNumber) -> Result<Option<Blame>> {
        let query = sqlx::query("SELECT blame_json FROM versions WHERE flow_id = $1 AND number = $2");
        let row = query.bind(flow_id).bind(i64::from(number)).fetch_optional(&self.pool).await?;
        row.map(|row| Ok(serde_json::from_str(row.try_get("blame_json")?)?)).transpose()
    }

    pub async fn name_version(&self, flow_id: &str, number: VersionNumber, name: Option<&str>) -> Result<()> {
        let query = sqlx::query("UPDATE versions SET name = $3 WHERE flow_id = $1 AND number = $2");
        query.bind(flow_id).bind(i64::from(number)).bind(name.map(str::to_owned)).execute(&self.pool).await?;
        Ok(())
    }

    /// Names a version only if it has no name. Returns whether it had none.
    pub async fn name_nameless_version(&self, flow_id: &str, number: VersionNumber, name: &str) -> Result<bool> {
        let query = sqlx::query("UPDATE versions SET name = $3 WHERE flow_id = $1 AND number = $2 AND name IS NULL");
        Ok(query.bind(flow_id).bind(i64::from(number)).bind(name).execute(&self.pool).await?.rows_affected() == 1)
    }

    pub async fn set_occasion(&self, flow_id: &str, number: VersionNumber, occasion: Occasion) -> Result<()> {
        let query = sqlx::query("UPDATE versions SET occasion_json = $3 WHERE flow_id = $1 AND number = $2");
        query.bind(flow_id).bind(i64::from(number)).bind(serde_json::to_string(&occasion)?).execute(&self.pool).await?;
        Ok(())
    }

    /// The edits of each of those commits, with who made it and when.
    pub async fn timed_edits(
        &self,
        flow_id: &str,
        revisions: RangeInclusive<Revision>,
    ) -> Result<Vec<(Touch, Vec<Edit>)>> {
        let timed = |row: &AnyRow| {
            let commit = commit(row)?;
            Ok((Touch { by: commit.author, at: row.try_get("created_at")? }, commit.edits))
        };
        self.log_rows(flow_id, revisions).await?.iter().map(timed).collect()
    }

    /// The flows that have been edited since their last pause, but not for as long as `pause`.
    pub async fn paused_flows(&self, pause: Duration) -> Result<Vec<FlowSummary>> {
        let query = sqlx::query("SELECT * FROM flows WHERE revision > paused_revision AND updated_at <= $1");
        query.bind(now() - pause.as_millis() as Time).fetch_all(&self.pool).await?.iter().map(summary).collect()
    }

    pub async fn note_pause(&self, flow_id: &str, revision: Revision) -> Result<()> {
        let query = sqlx::query("UPDATE flows SET paused_revision = $2 WHERE id = $1 AND paused_revision < $2");
        query.bind(flow_id).bind(revision as i64).execute(&self.pool).await?;
        Ok(())
    }

    /// The ids of the flows that were stored before there were versions.
    pub async fn flows_without_versions(&self) -> Result<Vec<String>> {
        let query = sqlx::query("SELECT id FROM flows WHERE NOT EXISTS (SELECT 1 FROM versions WHERE flow_id = id)");
        query.fetch_all(&self.pool).await?.iter().map(|row| Ok(row.try_get("id")?)).collect()
    }
}

pub(super) async fn insert_version(write: &mut Connection, flow_id: &str, new: &NewVersion) -> Result<bool> {
    let NewVersion { version, snapshot, authorship, blame } = new;
    let query = sqlx::query(
        "INSERT INTO versions (flow_id, number, revision, occasion_json, name, made_by, made_at, authors_json,
             authorship_json, blame_json, source, keys_json, changes_json)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13) ON CONFLICT (flow_id, number) DO NOTHING",
    )
    .bind(flow_id)
    .bind(i64::from(version.number))
    .bind(version.revision as i64)
    .bind(serde_json::to_string(&version.occasion)?)
    .bind(version.name.clone())
    .bind(&version.made_by.0)
    .bind(version.made_at)
    .bind(serde_json::to_string(&version.authors)?)
    .bind(serde_json::to_string(authorship)?)
    .bind(serde_json::to_string(blame)?)
    .bind(snapshot.source.text.as_bytes())
    .bind(serde_json::to_string(&snapshot.source.keys)?)
    .bind(serde_json::to_string(&snapshot.changes)?);
    Ok(query.execute(write).await?.rows_affected() == 1)
}

fn version(row: &AnyRow) -> Result<Version> {
    Ok(Version {
        number: row.try_get::<i64, _>("number")? as VersionNumber,
        revision: row.try_get::<i64, _>("revision")? as Revision,
        occasion: serde_json::from_str(row.try_get("occasion_json")?)?,
        name: row.try_get("name")?,
        made_by: PersonId(row.try_get("made_by")?),
        made_at: row.try_get("made_at")?,
        authors: serde_json::from_str(row.try_get("authors_json")?)?,
    })
}

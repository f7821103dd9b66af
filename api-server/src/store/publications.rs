//! Reading which versions have been published.

use super::{Result, Store};
use flow_core::team::{PersonId, Publication, PublicationCause, VersionNumber};
use sqlx::Row;
use sqlx::any::AnyRow;

impl Store {
    /// The newest first, down to the flow's first version.
    pub async fn publications(&self, flow_id: &str) -> Result<Vec<Publication>> {
        let query = sqlx::query(
            "SELECT publications.*, name FROM publications
             JOIN versions ON versions.flow_id = publications.flow_id AND number = version
             WHERE publications.flow_id = $1 ORDER BY position DESC",
        );
        let later = query.bind(flow_id).fetch_all(&self.pool).await?;
        let first = self.version(flow_id, 1).await?.map(|first| Publication {
            version: first.number,
            name: first.name,
            cause: PublicationCause::Import,
            by: first.made_by,
            at: first.made_at,
        });
        later.iter().map(publication).chain(first.map(Ok)).collect()
    }

    /// Whether it is, or ever was.
    pub async fn has_been_published(&self, flow_id: &str, version: VersionNumber) -> Result<bool> {
        let query = sqlx::query("SELECT position FROM publications WHERE flow_id = $1 AND version = $2 LIMIT 1");
        Ok(version == 1 || query.bind(flow_id).bind(i64::from(version)).fetch_optional(&self.pool).await?.is_some())
    }
}

fn publication(row: &AnyRow) -> Result<Publication> {
    let number = |column: &str| row.try_get::<i64, _>(column).map(|number| number as u32);
    let cause = match row.try_get::<Option<i64>, _>("review")? {
        Some(review) => PublicationCause::Review { review: review as u32 },
        None if number("is_rollback")? == 1 => PublicationCause::RollBack { from: number("replaced")? },
        None => PublicationCause::Direct,
    };
    Ok(Publication {
        version: number("version")?,
        name: row.try_get("name")?,
        cause,
        by: PersonId(row.try_get("person_id")?),
        at: row.try_get("created_at")?,
    })
}

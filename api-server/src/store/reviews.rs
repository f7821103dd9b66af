use super::{Result, Store, Write, flows, now, people};
use flow_core::sync::FlowSummary;
use flow_core::team::{Person, PersonId, Review, ReviewEvent, ReviewNumber, ReviewStep, VersionNumber};
use sqlx::{Any, Executor, Row};

/// A flow whose reviews and published version nobody else can change until this is committed or dropped.
pub struct HeldFlow {
    pub(super) write: Write,
    id: String,
    pub published: VersionNumber,
    pub is_in_bin: bool,
}

pub struct NewPublication<'a> {
    pub version: VersionNumber,
    pub by: &'a PersonId,
    pub review: Option<ReviewNumber>,
    pub is_rollback: bool,
}

impl Store {
    pub async fn hold_flow(&self, id: &str) -> Result<Option<HeldFlow>> {
        let mut write = self.write().await?;
        // Writing is the portable way to lock a row.
        let query = sqlx::query("UPDATE flows SET published = published WHERE id = $1 RETURNING *").bind(id);
        let Some(row) = query.fetch_optional(&mut *write).await? else { return Ok(None) };
        let FlowSummary { id, published, deleted_at, .. } = flows::summary(&row)?;
        Ok(Some(HeldFlow { write, id, published, is_in_bin: deleted_at.is_some() }))
    }

    /// The newest first.
    pub async fn reviews(&self, flow_id: &str) -> Result<Vec<Review>> {
        let query = sqlx::query_scalar("SELECT review_json FROM reviews WHERE flow_id = $1 ORDER BY number DESC");
        let texts: Vec<String> = query.bind(flow_id).fetch_all(&self.pool).await?;
        texts.iter().map(|text| Ok(serde_json::from_str(text)?)).collect()
    }

    pub async fn review(&self, flow_id: &str, number: ReviewNumber) -> Result<Option<Review>> {
        review(&self.pool, flow_id, number).await
    }

    pub async fn open_review(&self, flow_id: &str) -> Result<Option<Review>> {
        open_review(&self.pool, flow_id).await
    }

    /// Those of every flow that is not in the bin.
    pub async fn open_reviews(&self) -> Result<Vec<(FlowSummary, Review)>> {
        let query = sqlx::query(
            "SELECT flows.*, review_json FROM reviews JOIN flows ON flows.id = flow_id
             WHERE is_open = 1 AND deleted_at IS NULL",
        );
        let rows = query.fetch_all(&self.pool).await?;
        rows.iter().map(|row| Ok((flows::summary(row)?, serde_json::from_str(row.try_get("review_json")?)?))).collect()
    }

    pub async fn note_look(&self, flow_id: &str, number: ReviewNumber, by: &PersonId, at: VersionNumber) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO review_looks (flow_id, number, person_id, version) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
        );
        query.bind(flow_id).bind(i64::from(number)).bind(&by.0).bind(i64::from(at)).execute(&self.pool).await?;
        Ok(())
    }

    /// The latest version of `review` before its present one that they have looked at.
    pub async fn last_look(&self, flow_id: &str, review: &Review, by: &PersonId) -> Result<Option<VersionNumber>> {
        let query = sqlx::query_scalar(
            "SELECT version FROM review_looks WHERE flow_id = $1 AND number = $2 AND person_id = $3 AND version < $4
             ORDER BY version DESC LIMIT 1",
        );
        let query = query.bind(flow_id).bind(i64::from(review.number)).bind(&by.0).bind(i64::from(review.version));
        Ok(query.fetch_optional(&self.pool).await?.map(|version: i64| version as u32))
    }

    pub async fn approvals_needed(&self) -> Result<u32> {
        approvals_needed(&self.pool).await
    }

    pub async fn set_approvals_needed(&self, count: u32) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ('approvals', $1) ON CONFLICT (name) DO UPDATE SET value = $1",
        );
        query.bind(count.to_string()).execute(&self.pool).await?;
        Ok(())
    }
}

impl HeldFlow {
    pub fn event(&self, by: &PersonId, step: ReviewStep) -> ReviewEvent {
        ReviewEvent { by: by.clone(), at: now(), step }
    }

    pub async fn review(&mut self, number: ReviewNumber) -> Result<Option<Review>> {
        review(&mut *self.write, &self.id, number).await
    }

    pub async fn open_review(&mut self) -> Result<Option<Review>> {
        open_review(&mut *self.write, &self.id).await
    }

    pub async fn next_review_number(&mut self) -> Result<ReviewNumber> {
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM reviews WHERE flow_id = $1").bind(&self.id);
        let count: i64 = query.fetch_one(&mut *self.write).await?;
        Ok(count as u32 + 1)
    }

    pub async fn save_review(&mut self, review: &Review) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO reviews (flow_id, number, is_open, review_json) VALUES ($1, $2, $3, $4)
             ON CONFLICT (flow_id, number) DO UPDATE SET is_open = $3, review_json = $4",
        );
        let query = query.bind(&self.id).bind(i64::from(review.number)).bind(i64::from(review.is_open()));
        query.bind(serde_json::to_string(review)?).execute(&mut *self.write).await?;
        Ok(())
    }

    pub async fn people(&mut self) -> Result<Vec<Person>> {
        let query = sqlx::query("SELECT * FROM people ORDER BY created_at, id");
        query.fetch_all(&mut *self.write).await?.iter().map(people::person).collect()
    }

    pub async fn approvals_needed(&mut self) -> Result<u32> {
        approvals_needed(&mut *self.write).await
    }

    /// Whether it was published until another took its place.
    pub async fn was_published(&mut self, version: VersionNumber) -> Result<bool> {
        let query = sqlx::query("SELECT position FROM publications WHERE flow_id = $1 AND replaced = $2 LIMIT 1");
        Ok(query.bind(&self.id).bind(i64::from(version)).fetch_optional(&mut *self.write).await?.is_some())
    }

    pub async fn publish(&mut self, new: &NewPublication<'_>) -> Result<()> {
        let query = sqlx::query("UPDATE flows SET published = $2 WHERE id = $1");
        query.bind(&self.id).bind(i64::from(new.version)).execute(&mut *self.write).await?;
        let query = sqlx::query(
            "INSERT INTO publications (flow_id, position, version, replaced, review, is_rollback, person_id, created_at)
             VALUES ($1, (SELECT COUNT(*) + 1 FROM publications WHERE flow_id = $1), $2, $3, $4, $5, $6, $7)",
        )
        .bind(&self.id)
        .bind(i64::from(new.version))
        .bind(i64::from(self.published))
        .bind(new.review.map(i64::from))
        .bind(i64::from(new.is_rollback))
        .bind(&new.by.0)
        .bind(now());
        query.execute(&mut *self.write).await?;
        Ok(())
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.write.commit().await?)
    }
}

async fn review(on: impl Executor<'_, Database = Any>, flow_id: &str, number: ReviewNumber) -> Result<Option<Review>> {
    let query = sqlx::query_scalar("SELECT review_json FROM reviews WHERE flow_id = $1 AND number = $2");
    parsed(query.bind(flow_id).bind(i64::from(number)).fetch_optional(on).await?)
}

async fn open_review(on: impl Executor<'_, Database = Any>, flow_id: &str) -> Result<Option<Review>> {
    let query = sqlx::query_scalar("SELECT review_json FROM reviews WHERE flow_id = $1 AND is_open = 1");
    parsed(query.bind(flow_id).fetch_optional(on).await?)
}

fn parsed(text: Option<String>) -> Result<Option<Review>> {
    Ok(text.as_deref().map(serde_json::from_str).transpose()?)
}

async fn approvals_needed(on: impl Executor<'_, Database = Any>) -> Result<u32> {
    let query = sqlx::query_scalar("SELECT value FROM settings WHERE name = 'approvals'");
    let value: Option<String> = query.fetch_optional(on).await?;
    Ok(value.as_deref().map(serde_json::from_str).transpose()?.unwrap_or(1))
}

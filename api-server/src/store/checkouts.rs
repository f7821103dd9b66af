use super::{Result, Store};
use flow_core::exchange::Checkout;
use flow_core::sync::Revision;
use sha2::{Digest, Sha256};

impl Store {
    /// Returns its hash. Keeping it again changes nothing.
    pub async fn keep_checkout(&self, flow_id: &str, checkout: &Checkout) -> Result<String> {
        let files = serde_json::to_string(checkout)?;
        let hash = hex::encode(&Sha256::digest(&files)[..16]);
        let query =
            sqlx::query("INSERT INTO checkouts (flow_id, hash, files_json) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING");
        query.bind(flow_id).bind(&hash).bind(files).execute(&self.pool).await?;
        Ok(hash)
    }

    pub async fn checkout(&self, flow_id: &str, hash: &str) -> Result<Option<Checkout>> {
        let query = sqlx::query_scalar("SELECT files_json FROM checkouts WHERE flow_id = $1 AND hash = $2");
        let files: Option<String> = query.bind(flow_id).bind(hash).fetch_optional(&self.pool).await?;
        Ok(files.as_deref().map(serde_json::from_str).transpose()?)
    }

    pub async fn keep_revision(&self, flow_id: &str, revision: Revision, checkout: &Checkout) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO kept_revisions (flow_id, revision, files_json) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        query.bind(flow_id).bind(revision as i64).bind(serde_json::to_string(checkout)?).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn kept_revision(&self, flow_id: &str, revision: Revision) -> Result<Option<Checkout>> {
        let query = sqlx::query_scalar("SELECT files_json FROM kept_revisions WHERE flow_id = $1 AND revision = $2");
        let files: Option<String> = query.bind(flow_id).bind(revision as i64).fetch_optional(&self.pool).await?;
        Ok(files.as_deref().map(serde_json::from_str).transpose()?)
    }
}

use super::{Result, Store, random_hex};

impl Store {
    /// Random, and the same for as long as the database lives.
    pub async fn instance_id(&self) -> Result<String> {
        self.random_setting::<4>("instance").await
    }

    /// Whoever asks first makes it.
    pub(super) async fn random_setting<const BYTES: usize>(&self, name: &str) -> Result<String> {
        let query = sqlx::query("INSERT INTO settings (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        query.bind(name).bind(random_hex::<BYTES>()?).execute(&self.pool).await?;
        Ok(sqlx::query_scalar("SELECT value FROM settings WHERE name = $1").bind(name).fetch_one(&self.pool).await?)
    }

    /// Where this database was last served, so that another process can make a sign-in link.
    pub async fn served_at(&self) -> Result<Option<String>> {
        Ok(sqlx::query_scalar("SELECT value FROM settings WHERE name = 'url'").fetch_optional(&self.pool).await?)
    }

    pub async fn set_served_at(&self, url: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO settings (name, value) VALUES ('url', $1) ON CONFLICT (name) DO UPDATE SET value = $1",
        );
        query.bind(url).execute(&self.pool).await?;
        Ok(())
    }
}

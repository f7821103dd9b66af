//! The line between the servers that share a PostgreSQL: LISTEN and NOTIFY, on a connection outside the pool.

use super::{Result, Store};
use sqlx::postgres::PgListener;

pub struct Wire {
    listener: PgListener,
    channel: String,
}

impl Store {
    /// None on SQLite.
    pub(crate) async fn wire(&self) -> Result<Option<Wire>> {
        let options = self.pool.connect_options();
        if options.database_url.scheme() == "sqlite" {
            return Ok(None);
        }
        // Any role that can connect may use a channel, so its name is known only to those that can read the tables.
        let channel = format!("turnwise_{}", self.random_setting::<16>("channel").await?);
        let mut listener = PgListener::connect(options.database_url.as_str()).await?;
        listener.eager_reconnect(false);
        listener.listen(&channel).await?;
        Ok(Some(Wire { listener, channel }))
    }

    pub(crate) async fn closing(&self) {
        self.pool.close_event().await;
    }
}

impl Wire {
    /// The most that PostgreSQL takes in one notice.
    pub const MAX_BYTES: usize = 7999;

    /// To every server, this one included.
    pub async fn send(&mut self, notice: &str) -> Result<()> {
        sqlx::query("SELECT pg_notify($1, $2)").bind(&self.channel).bind(notice).execute(&mut self.listener).await?;
        Ok(())
    }

    /// None once the connection has been lost. Nothing is missed if the wait is given up.
    pub async fn receive(&mut self) -> Result<Option<String>> {
        Ok(self.listener.try_recv().await?.map(|notice| notice.payload().to_owned()))
    }

    /// One that came during a send.
    pub fn received(&mut self) -> Option<String> {
        self.listener.next_buffered().map(|notice| notice.payload().to_owned())
    }
}

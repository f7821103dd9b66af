//! All of the SQL: one set of queries for SQLite and PostgreSQL.

mod accounts;
mod activity;
mod allowances;
mod backup;
mod checkouts;
mod comments;
mod conversations;
mod direct;
mod drafts;
mod fetch_tokens;
mod flows;
mod identities;
mod leases;
mod outage;
mod people;
mod pool;
mod pruning;
mod publications;
mod reviews;
mod schema;
mod settings;
mod shared_writes;
mod threads;
mod tokens;
mod versions;
mod webhook_events;
mod wire;

pub use accounts::{Declined, Entitlement, StoredAccount};
pub use activity::Excerpt;
pub use allowances::Allowance;
pub use backup::{Backup, BackupError, Tally, back_up};
pub use comments::{Posted, Posting};
pub use conversations::{Idempotency, NewStep, new_conversation_id};
pub use drafts::{Advance, Outcome, StoredDraft};
pub use flows::{Contents, NewFlow, Shelf, checksum};
pub(crate) use identities::{Identity, Newcomer, Standing, Welcome};
pub use leases::Duty;
pub use outage::Outage;
pub use pool::PATIENCE;
pub use pruning::{COMMITS_KEPT, Retention};
pub use reviews::{HeldFlow, NewPublication};
pub use tokens::{Grant, Granted, Token, TokenKind};
pub use versions::NewVersion;
pub use webhook_events::WebhookEvent;
pub(crate) use wire::Wire;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use pool::{Connection, Pool, Write};
use sqlx::Executor;
use sqlx::migrate::MigrateError;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

/// In order. One that has been released is never changed.
const MIGRATIONS: &[(&str, &str)] = &[
    ("flows", include_str!("../../migrations/0001_flows.sql")),
    ("people", include_str!("../../migrations/0002_people.sql")),
    ("activity", include_str!("../../migrations/0003_activity.sql")),
    ("versions", include_str!("../../migrations/0004_versions.sql")),
    ("comments", include_str!("../../migrations/0005_comments.sql")),
    ("reviews", include_str!("../../migrations/0006_reviews.sql")),
    ("publishing", include_str!("../../migrations/0007_publishing.sql")),
    ("conversations", include_str!("../../migrations/0008_conversations.sql")),
    ("checkouts", include_str!("../../migrations/0009_checkouts.sql")),
    ("several servers", include_str!("../../migrations/0010_several_servers.sql")),
    ("compaction", include_str!("../../migrations/0011_compaction.sql")),
    ("single sign-on", include_str!("../../migrations/0012_single_sign_on.sql")),
];

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}{advice}", advice = outage::advice(.0))]
    Database(#[from] sqlx::Error),
    #[error(
        "a newer Turnwise has used it, so it has been left as it is. Its tables are at version {0}, and this \
         release knows them up to {latest}. Use the newer release, or restore a backup from before the upgrade",
        latest = schema::LATEST
    )]
    Newer(i64),
    #[error("its tables could not be brought up to date: {0}")]
    Migration(#[from] MigrateError),
    #[error("stored data cannot be read: {0}")]
    Json(#[from] serde_json::Error),
    #[error("a stored file cannot be read: {0}")]
    Text(#[from] std::str::Utf8Error),
    #[error("the system gives no random numbers: {0}")]
    Random(#[from] getrandom::Error),
    #[error("those commits have left the log")]
    Compacted,
}

type Result<T> = std::result::Result<T, StoreError>;

#[derive(Clone)]
pub struct Store {
    pool: Pool,
}

impl Store {
    /// The URL of the SQLite database in `file`, which is made if it is missing.
    pub fn sqlite_url(file: &Path) -> String {
        format!("sqlite:{}?mode=rwc", utf8_percent_encode(&file.to_string_lossy(), NON_ALPHANUMERIC))
    }

    /// Connects, and brings the tables up to date.
    pub async fn open(url: &str) -> Result<Self> {
        sqlx::any::install_default_drivers();
        schema::peek(url).await?;
        let pool = Pool::connect(url).await?;
        schema::migrator().run(&*pool).await?;
        Ok(Self { pool })
    }

    /// In place of [`PATIENCE`].
    pub fn with_patience(mut self, patience: Duration) -> Self {
        self.pool = self.pool.with_patience(patience);
        self
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    pub async fn ping(&self) -> Result<()> {
        self.pool.execute("SELECT 1").await?;
        Ok(())
    }

    /// How many are open, and how many of those are free.
    pub fn connections(&self) -> (usize, usize) {
        (self.pool.size() as usize, self.pool.num_idle())
    }

    /// Each has a cache, and for SQLite a thread. One stays, and with it SQLite's journal.
    pub fn close_spare_connections(&self) {
        while self.pool.num_idle() > 1
            && let Some(spare) = self.pool.try_acquire()
        {
            drop(spare.detach());
        }
    }

    async fn write(&self) -> Result<Write> {
        Ok(self.pool.write().await?)
    }
}

pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}

fn random_hex<const BYTES: usize>() -> Result<String> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes)?;
    Ok(hex::encode(bytes))
}

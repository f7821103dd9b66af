//! Throw-away databases in the PostgreSQL that `TURNWISE_TEST_POSTGRES` names.

use api_server::store::Store;
use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use tokio::sync::OnceCell;

/// It is dropped from the server with this.
pub struct Scratch {
    server: String,
    name: String,
}

impl Scratch {
    pub async fn empty() -> Option<Self> {
        Some(Self::copy_of(&server()?, "template0").await)
    }

    /// Copying a template is quicker than migrating.
    pub async fn with_tables() -> Option<Self> {
        static TEMPLATE: OnceCell<String> = OnceCell::const_new();
        let server = server()?;
        Some(Self::copy_of(&server, TEMPLATE.get_or_init(|| template(&server)).await).await)
    }

    async fn copy_of(server: &str, template: &str) -> Self {
        let name = format!("turnwise_test_{}", getrandom::u64().unwrap());
        run(server, format!("CREATE DATABASE {name} TEMPLATE {template}")).await.unwrap();
        Self { server: server.into(), name }
    }

    pub fn url(&self) -> String {
        let mut url = url::Url::parse(&self.server).unwrap();
        url.set_path(&self.name);
        url.into()
    }

    /// Every row of every table, as text.
    pub async fn rows(&self) -> String {
        let mut connection = PgConnection::connect(&self.url()).await.unwrap();
        let query = sqlx::query_scalar("SELECT schema_to_xml('public', true, false, '')::text");
        query.fetch_one(&mut connection).await.unwrap()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let dropping = run(&self.server, format!("DROP DATABASE IF EXISTS {} WITH (FORCE)", self.name));
        // The test's own runtime cannot be waited on from here.
        let wait = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(dropping);
        std::thread::scope(|scope| drop(scope.spawn(wait).join()));
    }
}

fn server() -> Option<String> {
    let server = std::env::var("TURNWISE_TEST_POSTGRES");
    server.inspect_err(|_| eprintln!("skipped on PostgreSQL: TURNWISE_TEST_POSTGRES is not set")).ok()
}

async fn run(server: &str, sql: String) -> sqlx::Result<()> {
    let mut connection = PgConnection::connect(server).await?;
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await?;
    connection.close().await
}

/// Named after the migrations in it, so that later runs share it.
async fn template(server: &str) -> String {
    let scratch = Scratch::copy_of(server, "template0").await;
    Store::open(&scratch.url()).await.unwrap().close().await;
    let mut connection = PgConnection::connect(&scratch.url()).await.unwrap();
    let query = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations ORDER BY version");
    let checksums: Vec<Vec<u8>> = query.fetch_all(&mut connection).await.unwrap();
    connection.close().await.unwrap();
    let name = format!("turnwise_template_{}", hex::encode(&Sha256::digest(checksums.concat())[..8]));
    // It is refused if an earlier run has left one.
    run(server, format!("ALTER DATABASE {} RENAME TO {name}", scratch.name)).await.ok();
    name
}

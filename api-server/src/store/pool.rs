//! Connections whose commits are on disk, and that never wait for ever on a database that has fallen silent.
//! The driver has no time limit of its own, on a statement or on taking a connection back.

use super::outage::{Outage, behind};
use super::shared_writes::SharedWrites;
use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, StreamExt, TryFutureExt, TryStreamExt};
use sqlx::any::{AnyPoolOptions, AnyQueryResult, AnyRow, AnyStatement, AnyTypeInfo};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, AssertSqlSafe, Connection as _, Either, Execute, Executor, Result, SqlStr};
use std::io;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

/// How long PostgreSQL may take over a statement, unless the operator says otherwise.
pub const PATIENCE: Duration = Duration::from_secs(10);
/// A connection that is slower than this over a ping is replaced.
const PING_PATIENCE: Duration = Duration::from_secs(1);

/// `synchronous = FULL` is what puts an acknowledged write on disk, and on macOS `fullfsync`.
const SQLITE_SETUP: &str = "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864";
/// Every other value waits for the disk already. Setting it for the session also outlasts a change of the default.
/// The name tells `restore` that the schema is in use.
const POSTGRES_SETUP: &str = "SELECT set_config('synchronous_commit',
    COALESCE(NULLIF(current_setting('synchronous_commit'), 'off'), 'on'), false),
    set_config('application_name', concat('turnwise ', current_schema()), false)";

/// It derefs to the driver's pool, for work that may take any time.
#[derive(Clone, Debug)]
pub struct Pool {
    driver: AnyPool,
    /// None for SQLite, where there is no network to fall silent.
    patience: Option<Duration>,
    /// None for PostgreSQL, whose writers do not wait for each other.
    pub(super) shared_writes: Option<SharedWrites>,
}

impl Pool {
    pub async fn connect(url: &str) -> Result<Self> {
        let (options, setup, patience) = if url.starts_with("sqlite:") {
            // They stay open, since opening the database anew takes room, which a full disk lacks.
            (AnyPoolOptions::new().idle_timeout(None).max_lifetime(None), SQLITE_SETUP, None)
        } else {
            let options = AnyPoolOptions::new().before_acquire(|connection, _| {
                within(Some(PING_PATIENCE), connection.ping()).map_ok(|()| true).boxed()
            });
            (options, POSTGRES_SETUP, Some(PATIENCE))
        };
        // The pool would retry a setup that fails until it timed out, and never tell the cause.
        let mut first = within(patience, AnyConnection::connect(url)).await?;
        if let Err(error) = within(patience, first.execute(setup)).await
            && !matches!(behind(&error), Some(Outage::Busy))
        {
            return Err(error);
        }
        let options = options
            .test_before_acquire(false)
            .after_connect(move |connection, _| connection.execute(setup).map_ok(drop).boxed());
        let pool = Self { driver: options.connect(url).await?, patience, shared_writes: None };
        within(patience, first.close()).await.ok();
        Ok(Self { shared_writes: patience.is_none().then(|| SharedWrites::to(pool.clone())), ..pool })
    }

    pub fn with_patience(self, patience: Duration) -> Self {
        Self { patience: self.patience.and(Some(patience)), ..self }
    }

    pub async fn acquire(&self) -> Result<Connection> {
        let driver = within(self.patience.map(|patience| patience / 2), self.driver.acquire()).await?;
        Ok(Connection { driver: Some(driver), patience: self.patience, state: State::Idle })
    }

    pub async fn write(&self) -> Result<Write> {
        let begin = match self.patience.map(|patience| patience.as_millis()) {
            // SQLite waits for other writers only if it knows from the start that it will write.
            None => "BEGIN IMMEDIATE".to_owned(),
            // A server that is cut off midway must not keep a flow locked against the others.
            Some(ms) => format!(
                "BEGIN; SET LOCAL lock_timeout = {ms}; SET LOCAL idle_in_transaction_session_timeout = {}",
                2 * ms
            ),
        };
        let mut connection = self.acquire().await?;
        connection.state = State::Writing;
        connection.execute(AssertSqlSafe(begin)).await?;
        Ok(Write(connection))
    }
}

impl Deref for Pool {
    type Target = AnyPool;

    fn deref(&self) -> &AnyPool {
        &self.driver
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Idle,
    Writing,
    /// An answer is overdue.
    Silent,
}

#[derive(Debug)]
pub struct Connection {
    /// Taken only when it is dropped.
    driver: Option<PoolConnection<Any>>,
    patience: Option<Duration>,
    state: State,
}

const HELD: &str = "a connection is held until it is dropped";

impl Deref for Connection {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        self.driver.as_ref().expect(HELD)
    }
}

impl DerefMut for Connection {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        self.driver.as_mut().expect(HELD)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let (Some(mut driver), state) = (self.driver.take(), self.state) else { return };
        let patience = self.patience;
        tokio::spawn(async move {
            let is_sound = match state {
                State::Idle => true,
                // SQLite refuses if a full disk has ended the transaction already.
                State::Writing => {
                    matches!(within(patience, driver.execute("ROLLBACK")).await, Ok(_) | Err(sqlx::Error::Database(_)))
                }
                State::Silent => false,
            };
            if is_sound {
                // Hidden from the driver's manual, but merely dropping it would ping a silent database for ever.
                within(patience, driver.return_to_pool().map(Ok)).await.ok();
            } else {
                drop(driver.detach());
            }
        });
    }
}

/// A transaction, which is rolled back if it is dropped.
pub struct Write(Connection);

impl Write {
    /// After a failure, it may or may not have been committed.
    pub async fn commit(self) -> Result<()> {
        self.end("COMMIT").await
    }

    pub async fn rollback(self) -> Result<()> {
        self.end("ROLLBACK").await
    }

    async fn end(mut self, statement: &'static str) -> Result<()> {
        self.0.execute(statement).await?;
        self.0.state = State::Idle;
        Ok(())
    }
}

impl Deref for Write {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.0
    }
}

impl DerefMut for Write {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.0
    }
}

async fn within<T>(patience: Option<Duration>, work: impl Future<Output = Result<T>>) -> Result<T> {
    let Some(patience) = patience else { return work.await };
    let silence = |_| io::Error::new(io::ErrorKind::TimedOut, format!("no answer within {patience:?}"));
    tokio::time::timeout(patience, work).await.map_err(silence)?
}

fn noting<T>(state: &mut State, answer: Result<T>) -> Result<T> {
    if let Err(sqlx::Error::Io(_)) = answer {
        *state = State::Silent;
    }
    answer
}

type Answers<'e> = BoxStream<'e, Result<Either<AnyQueryResult, AnyRow>>>;

impl<'c> Executor<'c> for &'c mut Connection {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> Answers<'e>
    where
        'c: 'e,
    {
        let (patience, answers) = (self.patience, self.driver.as_mut().expect(HELD).fetch_many(query));
        stream::try_unfold((answers, &mut self.state), move |(mut answers, state)| async move {
            let answer = within(patience, answers.try_next()).await;
            Ok(noting(state, answer)?.map(|answer| (answer, (answers, state))))
        })
        .boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> BoxFuture<'e, Result<Option<AnyRow>>>
    where
        'c: 'e,
    {
        let (answer, state) = (self.driver.as_mut().expect(HELD).fetch_optional(query), &mut self.state);
        within(self.patience, answer).map(|answer| noting(state, answer)).boxed()
    }

    fn prepare_with<'e>(self, sql: SqlStr, parameters: &'e [AnyTypeInfo]) -> BoxFuture<'e, Result<AnyStatement>>
    where
        'c: 'e,
    {
        self.driver.as_mut().expect(HELD).prepare_with(sql, parameters)
    }
}

impl<'p> Executor<'p> for &Pool {
    type Database = Any;

    fn fetch_many<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> Answers<'e> {
        let pool = self.clone();
        let answers = async move {
            let answers: Vec<_> = pool.acquire().await?.fetch_many(query).try_collect().await?;
            Ok::<_, sqlx::Error>(stream::iter(answers).map(Ok))
        };
        answers.try_flatten_stream().boxed()
    }

    fn fetch_optional<'e, 'q: 'e, E: 'q + Execute<'q, Any>>(self, query: E) -> BoxFuture<'e, Result<Option<AnyRow>>> {
        let pool = self.clone();
        async move { pool.acquire().await?.fetch_optional(query).await }.boxed()
    }

    fn prepare_with<'e>(self, sql: SqlStr, parameters: &'e [AnyTypeInfo]) -> BoxFuture<'e, Result<AnyStatement>>
    where
        'p: 'e,
    {
        self.driver.prepare_with(sql, parameters)
    }
}

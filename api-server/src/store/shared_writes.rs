//! SQLite has one writer at a time, and the others sleep and try again. So the small writes that arrive together
//! queue here, and share one transaction and one wait for the disk.

use super::pool::{Connection, Pool};
use sqlx::any::AnyArguments;
use sqlx::{Any, Result};
use tokio::sync::{mpsc, oneshot};

const MOST_AT_ONCE: usize = 256;

/// Each must change a row, or none is to count.
pub type Statements = Vec<sqlx::query::Query<'static, Any, AnyArguments>>;

type Answer = oneshot::Sender<Result<bool>>;

#[derive(Clone, Debug)]
pub struct SharedWrites(mpsc::UnboundedSender<(Statements, Answer)>);

impl SharedWrites {
    pub fn to(pool: Pool) -> Self {
        let (queue, mut queued) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut waiting = Vec::new();
            while queued.recv_many(&mut waiting, MOST_AT_ONCE).await > 0 {
                let (writes, mut answers): (Vec<Statements>, Vec<Answer>) = waiting.drain(..).unzip();
                // Sending fails only if the caller has hung up.
                match write_all(&pool, writes).await {
                    Ok(None) => answers.into_iter().for_each(|answer| drop(answer.send(Ok(true)))),
                    Ok(Some(refused)) => drop(answers.swap_remove(refused).send(Ok(false))),
                    Err(error) => drop(answers.pop().map(|answer| answer.send(Err(error)))),
                }
            }
        });
        Self(queue)
    }

    /// Whether they were committed. None if another's write spoilt the transaction, so that these must be made again.
    pub async fn write(&self, statements: Statements) -> Option<Result<bool>> {
        let (answer, answered) = oneshot::channel();
        self.0.send((statements, answer)).ok()?;
        answered.await.ok()
    }
}

/// Commits all of them, or names the first that changed nothing.
async fn write_all(pool: &Pool, writes: Vec<Statements>) -> Result<Option<usize>> {
    let mut write = pool.write().await?;
    for (index, statements) in writes.into_iter().enumerate() {
        if !each_changes_a_row(&mut write, statements).await? {
            return write.rollback().await.map(|()| Some(index));
        }
    }
    write.commit().await.map(|()| None)
}

/// Stops at the first that does not.
pub async fn each_changes_a_row(write: &mut Connection, statements: Statements) -> Result<bool> {
    for statement in statements {
        if statement.execute(&mut *write).await?.rows_affected() == 0 {
            return Ok(false);
        }
    }
    Ok(true)
}

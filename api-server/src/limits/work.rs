//! Work that grows with a flow. Processors and memory are the process's, and so are these queues.

use super::{LARGE_BYTES, ROOM_BYTES};
use std::sync::LazyLock;
use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::Semaphore;
use tokio::task::{JoinError, block_in_place, spawn_blocking};

static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
/// In bytes of file.
static LARGE: Semaphore = Semaphore::const_new(ROOM_BYTES);
/// In jobs. It is apart, so that a small flow never waits for a large one.
static SMALL: LazyLock<Semaphore> = LazyLock::new(|| Semaphore::new(8 * *CORES));

/// Runs `work` on files of so many `bytes`, on a thread of its own, once there is room.
pub async fn in_turn<T: Send + 'static>(
    bytes: usize,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, JoinError> {
    let least_share = ROOM_BYTES / (*CORES / 2).max(2);
    let turn = match bytes > LARGE_BYTES {
        true => LARGE.acquire_many(bytes.clamp(least_share, ROOM_BYTES) as u32).await,
        false => SMALL.acquire().await,
    };
    // The work goes on if the caller hangs up, so it is the work that holds the turn.
    spawn_blocking(move || (work(), turn).0).await
}

/// Awaits something that may copy, serialise or free a whole file between two waits. Meanwhile the other tasks of
/// its thread move to another.
pub async fn aside<T>(future: impl Future<Output = T>) -> T {
    let mut future = Box::pin(future);
    match Handle::current().runtime_flavor() {
        RuntimeFlavor::MultiThread => {
            std::future::poll_fn(|context| block_in_place(|| future.as_mut().poll(context))).await
        }
        _ => future.await,
    }
}

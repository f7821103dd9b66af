//! The threads that a merge is given.

use flow_core::merge::Workers;
use std::thread;

/// Not a pool: three files on two cores are done sooner if they take turns than if one waits.
pub struct Threads;

impl Workers for Threads {
    fn join<A: Send, B: Send>(&self, a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
        thread::scope(|scope| {
            let (other, own) = (scope.spawn(b), a());
            (own, other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    fn discard<T>(&self, spent: T) {
        std::mem::forget(spent);
    }
}

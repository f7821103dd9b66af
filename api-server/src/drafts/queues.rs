use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Work that waits for each flow. A flow has an entry for as long as one task is working through it.
pub struct Queues<T>(Mutex<HashMap<String, Vec<T>>>);

impl<T> Queues<T> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// Returns whether the caller must start the task.
    pub fn join(&self, id: &str, work: T) -> bool {
        let mut queues = self.queues();
        let is_idle = !queues.contains_key(id);
        queues.entry(id.into()).or_default().push(work);
        is_idle
    }

    /// All that waits. After None the task must end.
    pub fn next(&self, id: &str) -> Option<Vec<T>> {
        let mut queues = self.queues();
        let waiting = std::mem::take(queues.get_mut(id)?);
        if waiting.is_empty() {
            queues.remove(id);
            return None;
        }
        Some(waiting)
    }

    fn queues(&self) -> MutexGuard<'_, HashMap<String, Vec<T>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

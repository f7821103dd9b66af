use flow_core::sync::Revision;
use hashlink::LruCache;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Something made from each recently used flow, with the revision that it was made from.
pub struct Cache<T> {
    entries: Mutex<LruCache<String, (Revision, T)>>,
    max_bytes: usize,
    bytes_of: fn(&T) -> usize,
}

impl<T: Clone> Cache<T> {
    pub fn new(max_entries: usize, max_bytes: usize, bytes_of: fn(&T) -> usize) -> Self {
        Self { entries: Mutex::new(LruCache::new(max_entries)), max_bytes, bytes_of }
    }

    pub fn get(&self, id: &str, revision: Revision) -> Option<T> {
        self.latest(id).filter(|(held, _)| *held == revision).map(|(_, value)| value)
    }

    pub fn latest(&self, id: &str) -> Option<(Revision, T)> {
        self.entries().get(id).cloned()
    }

    /// Whatever is held, so that the caller can change it without making a copy.
    pub fn take(&self, id: &str) -> Option<(Revision, T)> {
        self.entries().remove(id)
    }

    /// The latest entry always stays, however large it is.
    pub fn put(&self, id: &str, revision: Revision, value: T) {
        let mut entries = self.entries();
        if entries.peek(id).is_some_and(|(held, _)| *held > revision) {
            return;
        }
        entries.insert(id.into(), (revision, value));
        while entries.len() > 1
            && entries.iter().map(|(_, (_, value))| (self.bytes_of)(value)).sum::<usize>() > self.max_bytes
        {
            entries.remove_lru();
        }
    }

    fn entries(&self) -> MutexGuard<'_, LruCache<String, (Revision, T)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

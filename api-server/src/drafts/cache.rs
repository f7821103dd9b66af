use crate::limits::LARGE_BYTES;
use flow_core::sync::Revision;
use hashlink::LruCache;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Something made from each recently used flow, with the revision that it was made from.
pub struct Cache<T> {
    entries: Mutex<LruCache<String, (Revision, T)>>,
    max_bytes: usize,
    bytes_of: fn(&T) -> usize,
}

impl<T: Clone + Send + 'static> Cache<T> {
    pub fn new(max_entries: usize, max_bytes: usize, bytes_of: fn(&T) -> usize) -> Self {
        Self { entries: Mutex::new(LruCache::new(max_entries)), max_bytes, bytes_of }
    }

    pub fn get(&self, id: &str, revision: Revision) -> Option<T> {
        self.latest(id).filter(|(held, _)| *held == revision).map(|(_, value)| value)
    }

    pub fn latest(&self, id: &str) -> Option<(Revision, T)> {
        self.entries().get(id).cloned()
    }

    pub fn clear(&self) {
        let mut entries = self.entries();
        let empty = LruCache::new(entries.capacity());
        let _freed_once_unlocked = std::mem::replace(&mut *entries, empty);
        drop(entries);
    }

    /// Whatever is held, so that the caller can change it without making a copy.
    pub fn take(&self, id: &str) -> Option<(Revision, T)> {
        self.entries().remove(id)
    }

    /// The latest entry always stays. The largest is not counted and large ones go first, so that a huge flow and
    /// the small ones do not push each other out.
    pub fn put(&self, id: &str, revision: Revision, value: T) {
        let mut entries = self.entries();
        if entries.peek(id).is_some_and(|(held, _)| *held > revision) {
            return;
        }
        let mut gone = Vec::from_iter(entries.remove(id));
        if entries.len() == entries.capacity() {
            gone.extend(entries.remove_lru().map(|(_, entry)| entry));
        }
        entries.insert(id.into(), (revision, value));
        while let Some(id) = self.one_too_many(&entries) {
            gone.extend(entries.remove(&id));
        }
        drop(entries);
        // Freeing a large document takes as long as many edits.
        if gone.iter().any(|(_, value)| (self.bytes_of)(value) > LARGE_BYTES) {
            tokio::task::spawn_blocking(move || drop(gone));
        }
    }

    fn one_too_many(&self, entries: &LruCache<String, (Revision, T)>) -> Option<String> {
        let sizes = || entries.iter().map(|(id, (_, value))| (id, (self.bytes_of)(value)));
        let (all, largest) = sizes().fold((0, 0), |(all, largest), (_, size)| (all + size, size.max(largest)));
        if all - largest <= self.max_bytes {
            return None;
        }
        let older = || sizes().take(entries.len() - 1);
        older().find(|(_, size)| *size > LARGE_BYTES).or_else(|| older().next()).map(|(id, _)| id.clone())
    }

    fn entries(&self) -> MutexGuard<'_, LruCache<String, (Revision, T)>> {
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

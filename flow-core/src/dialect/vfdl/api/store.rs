//! A log of sessions and their events.

use crate::run::{Json, Time};
use indexmap::IndexMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Where a controller logs its session. The store tells the time, and deals with its own failures: a call goes on
/// whether or not it is logged.
pub trait SessionStore: Send + Sync {
    /// `mode` is `flow`, and `metadata` has the flow's `flow_id` and `version`.
    fn create_session(&self, id: &str, mode: &str, metadata: &Json);

    /// `kind` is `tool_call`, `ui_event`, or the `type` of a message to the client.
    fn log_event(&self, session: &str, kind: &str, data: &Json);

    fn end_session(&self, id: &str);
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredSession {
    pub id: String,
    pub mode: String,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    pub metadata: Json,
    pub events: Vec<StoredEvent>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StoredEvent {
    /// Its place in its session, from 0.
    pub id: usize,
    pub kind: String,
    pub at: Time,
    pub data: Json,
}

/// A store in memory, which any number of controllers can share.
pub struct MemoryStore {
    clock: Box<dyn Fn() -> Time + Send + Sync>,
    sessions: Mutex<IndexMap<String, StoredSession>>,
}

impl MemoryStore {
    /// `clock` gives milliseconds since 1970.
    pub fn new(clock: impl Fn() -> Time + Send + Sync + 'static) -> Self {
        Self { clock: Box::new(clock), sessions: Mutex::default() }
    }

    pub fn session(&self, id: &str) -> Option<StoredSession> {
        self.locked().get(id).cloned()
    }

    /// The oldest first.
    pub fn sessions(&self) -> Vec<StoredSession> {
        self.locked().values().cloned().collect()
    }

    fn locked(&self) -> MutexGuard<'_, IndexMap<String, StoredSession>> {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl SessionStore for MemoryStore {
    /// A session whose id is used again goes on, with its events so far.
    fn create_session(&self, id: &str, mode: &str, metadata: &Json) {
        let (id, mode, metadata, started_at) = (id.to_owned(), mode.into(), metadata.clone(), (self.clock)());
        let new = StoredSession { id: id.clone(), mode, started_at, ended_at: None, metadata, events: Vec::new() };
        self.locked().entry(id).or_insert(new).ended_at = None;
    }

    fn log_event(&self, session: &str, kind: &str, data: &Json) {
        if let Some(StoredSession { events, .. }) = self.locked().get_mut(session) {
            events.push(StoredEvent { id: events.len(), kind: kind.into(), at: (self.clock)(), data: data.clone() });
        }
    }

    fn end_session(&self, id: &str) {
        if let Some(session) = self.locked().get_mut(id) {
            session.ended_at = Some((self.clock)());
        }
    }
}

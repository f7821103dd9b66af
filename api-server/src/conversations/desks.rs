//! What this server's requests and sockets share about one conversation. It saves work, and decides no race.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use tokio::sync::watch;

#[derive(Default)]
pub struct Desk {
    /// Turns queue here, so that the model is not paid for one that would lose its race.
    pub turn: tokio::sync::Mutex<()>,
    pub changed: watch::Sender<()>,
}

#[derive(Default)]
pub struct Desks(Mutex<HashMap<String, Weak<Desk>>>);

impl Desks {
    /// Wakes whoever is waiting for the conversation to change.
    pub fn stir(&self, id: &str) {
        if let Some(desk) = self.0.lock().unwrap_or_else(PoisonError::into_inner).get(id).and_then(Weak::upgrade) {
            desk.changed.send_replace(());
        }
    }

    /// It lasts for as long as someone holds it.
    pub fn of(&self, id: &str) -> Arc<Desk> {
        let mut desks = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(desk) = desks.get(id).and_then(Weak::upgrade) {
            return desk;
        }
        if desks.len() == desks.capacity() {
            desks.retain(|_, desk| desk.strong_count() > 0);
        }
        let desk = Arc::default();
        desks.insert(id.into(), Arc::downgrade(&desk));
        desk
    }
}

//! A server that nobody is using lets go of what it kept in order to be quick.

use crate::{App, Services};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_secs(5);
/// Half a minute.
const LOOKS_BEFORE_REST: u32 = 6;

pub fn when_idle(app: &App) {
    let app = Arc::downgrade(app);
    tokio::spawn(async move {
        let mut idle_looks = 0u32;
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let Some(app) = app.upgrade() else { return };
            let is_in_use = app.operating.was_used.swap(false, Ordering::Relaxed) || app.drain.has_sockets();
            idle_looks = if is_in_use { 0 } else { idle_looks.saturating_add(1) };
            // Each time, since work in the background fills the caches again.
            if idle_looks >= LOOKS_BEFORE_REST {
                app.store.close_spare_connections();
                let release_memory = app.operating.release_memory;
                tokio::task::spawn_blocking(move || app.empty_caches()).await.ok();
                release_memory.inspect(|release| release());
            }
        }
    });
}

impl Services {
    fn empty_caches(&self) {
        self.drafts.forget_all();
        self.history.clear();
        self.conversations.forget_stages();
        self.stakes.clear();
        self.reports.clear();
        self.listing.clear();
    }
}

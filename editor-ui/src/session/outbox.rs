//! Batches that the server has not taken yet, kept in the browser so that they outlive the tab.

use super::storage::{names_under, storage};
use flow_core::sync::Batch;

/// What one tab has stored for one flow.
pub(super) struct Outbox {
    name: String,
}

fn prefix(flow: &str) -> String {
    format!("turnwise.outbox.{flow}.")
}

impl Outbox {
    /// Named by the time, so that outboxes sort in the order of their tabs.
    pub fn new(flow: &str, tab: u64) -> Self {
        Self { name: format!("{}{:016}.{tab:x}", prefix(flow), js_sys::Date::now() as u64) }
    }

    /// Those of earlier tabs. Sending the batches of a tab that is still open is harmless.
    pub fn left_behind(flow: &str) -> Vec<Self> {
        names_under(&prefix(flow)).into_iter().map(|name| Self { name }).collect()
    }

    pub fn read(&self) -> Vec<Batch> {
        let stored = storage().and_then(|storage| storage.get_item(&self.name).ok()?);
        stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default()
    }

    /// Returns whether the browser has kept them.
    pub fn write(&self, batches: &[&Batch]) -> bool {
        let Some(storage) = storage() else { return batches.is_empty() };
        if batches.is_empty() {
            return storage.remove_item(&self.name).is_ok();
        }
        serde_json::to_string(batches).is_ok_and(|json| storage.set_item(&self.name, &json).is_ok())
    }
}

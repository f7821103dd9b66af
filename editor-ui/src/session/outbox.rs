//! Batches that the server has not taken yet, kept in the browser so that they outlive the tab.

use super::storage::{names_under, own_prefix, storage};
use flow_core::sync::Batch;
use flow_core::team::PersonId;

/// What one tab has stored for one flow.
pub(super) struct Outbox {
    name: String,
}

fn prefix(flow: &str, author: &PersonId) -> String {
    own_prefix("outbox", flow, author)
}

impl Outbox {
    /// Named by the time, so that outboxes sort in the order of their tabs.
    pub fn new(flow: &str, author: &PersonId, tab: u64) -> Self {
        Self { name: format!("{}{:016}.{tab:x}", prefix(flow, author), js_sys::Date::now() as u64) }
    }

    /// Whether anyone has one, which is quicker to learn than who is signed in.
    pub fn any_left_behind(flow: &str) -> bool {
        !names_under(prefix(flow, &PersonId::owner()).trim_end_matches('.')).is_empty()
    }

    /// Those of earlier tabs. Sending the batches of a tab that is still open is harmless.
    pub fn left_behind(flow: &str, author: &PersonId) -> Vec<Self> {
        names_under(&prefix(flow, author)).into_iter().map(|name| Self { name }).collect()
    }

    pub fn read(&self) -> Vec<Batch> {
        let stored = storage().and_then(|storage| storage.get_item(&self.name).ok()?);
        // As bytes, like the server's answers, so that the page holds one reader of edits.
        stored.and_then(|json| serde_json::from_slice(json.as_bytes()).ok()).unwrap_or_default()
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

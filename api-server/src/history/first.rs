//! Version 1 for the flows that were stored before there were versions.

use crate::store::{NewVersion, Store, StoreError, StoredDraft};
use flow_core::Document;
use flow_core::document::Snapshot;
use flow_core::edit::{Edit, inverse};
use flow_core::team::{PersonId, Touch};

/// Runs before any request is taken. Their edit logs are whole, so taking every edit back gives the imported file.
pub async fn give_first_versions(store: &Store) -> Result<(), StoreError> {
    for id in store.flows_without_versions().await? {
        let Some(StoredDraft { flow, snapshot }) = store.draft(&id).await? else { continue };
        let batches = store.timed_edits(&id, 1..=flow.revision).await?;
        // The time of the import was not stored, so the first edit's stands in for it.
        let at = batches.first().map_or(flow.updated_at, |(touch, _)| touch.at);
        let created = Touch { by: PersonId::owner(), at };
        let first = match before(&snapshot, batches.into_iter().flat_map(|(_, edits)| edits).collect()) {
            Some(imported) => NewVersion::first(imported, 0, created),
            // One damaged log must not keep the server from starting.
            None => NewVersion::first(snapshot, flow.revision, created),
        };
        store.add_version(&id, &first).await?;
    }
    Ok(())
}

fn before(draft: &Snapshot, mut edits: Vec<Edit>) -> Option<Snapshot> {
    // A replacement carries all that went before it, so the edits after the first one need not be taken back.
    let replaced = edits.iter().enumerate().find_map(|(index, edit)| match edit {
        Edit::Replace { old, .. } => Some((index, Document::restore(old))),
        _ => None,
    });
    let (count, document) = replaced.unwrap_or_else(|| (edits.len(), Document::restore(draft)));
    edits.truncate(count);
    let mut document = document.ok()?;
    document.apply(&inverse(&edits)).ok()?;
    // By way of its net changes, so that a file with none is not written anew.
    Some(Document::restore(&document.snapshot()).ok()?.settled())
}

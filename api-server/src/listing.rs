//! The list of flows, kept between requests. Each request reads only the flows that have changed lately, with a
//! checksum of all the others, so the database still has the last word, whichever server wrote to it.

use crate::drafts::Cache;
use crate::store::{Shelf, Store, StoreError, checksum, now};
use flow_core::sync::FlowSummary;
use std::collections::HashSet;
use std::sync::Arc;

/// A change is stamped before it is committed. One that takes longer than this only costs a reading of the whole list.
const OVERLAP_MS: i64 = 1000;
const KEY: &str = "";

type Flows = Vec<Arc<FlowSummary>>;

/// With the time at which it was read, in place of a revision.
pub struct Listing(Cache<Arc<Flows>>);

impl Listing {
    pub fn new() -> Self {
        Self(Cache::new(1, usize::MAX, |_| 0))
    }

    /// Those that are not in the bin, newest first.
    pub async fn flows(&self, store: &Store) -> Result<Arc<Flows>, StoreError> {
        let began = now();
        let revised = match self.0.latest(KEY) {
            Some((read_at, known)) => revise(store, &known, read_at as i64 - OVERLAP_MS).await?,
            None => None,
        };
        let flows = Arc::new(match revised {
            Some(flows) => flows,
            None => store.flows(Shelf::InUse).await?.into_iter().map(Arc::new).collect(),
        });
        self.0.put(KEY, began as u64, flows.clone());
        Ok(flows)
    }

    pub fn clear(&self) {
        self.0.clear();
    }
}

/// None if an older flow has changed too, as by being published or moved to the bin.
async fn revise(store: &Store, known: &Flows, since: i64) -> Result<Option<Flows>, StoreError> {
    let (recent, others) = store.flows_changed_since(since).await?;
    let changed: HashSet<&str> = recent.iter().map(|flow| flow.id.as_str()).collect();
    let older = known.iter().filter(|flow| flow.updated_at < since && !changed.contains(flow.id.as_str()));
    let older: Flows = older.cloned().collect();
    let is_true = older.iter().map(|flow| checksum(flow)).sum::<i64>() == others;
    Ok(is_true.then(|| recent.into_iter().map(Arc::new).chain(older).collect()))
}

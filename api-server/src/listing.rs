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

/// None if the checksum shows a change that has left no trace, such as a flow that is gone for ever.
async fn revise(store: &Store, known: &Flows, since: i64) -> Result<Option<Flows>, StoreError> {
    let (recent, others) = store.flows_changed_since(since).await?;
    let is_true = |older: &Flows| older.iter().map(|flow| checksum(flow)).sum::<i64>() == others;
    let mut older = without(known.iter().filter(|flow| flow.updated_at < since), &recent);
    if !is_true(&older) {
        // Publishing and the bin leave `updated_at` as it is.
        let handled = store.older_flows_handled_since(since).await?;
        older = without(older.iter(), &handled);
        older.extend(handled.into_iter().filter(|flow| flow.deleted_at.is_none()).map(Arc::new));
        older.sort_by(|a, b| b.updated_at.cmp(&a.updated_at).then_with(|| a.id.cmp(&b.id)));
    }
    Ok(is_true(&older).then(|| recent.into_iter().map(Arc::new).chain(older).collect()))
}

fn without<'f>(flows: impl Iterator<Item = &'f Arc<FlowSummary>>, these: &[FlowSummary]) -> Flows {
    let ids: HashSet<&str> = these.iter().map(|flow| flow.id.as_str()).collect();
    flows.filter(|flow| !ids.contains(flow.id.as_str())).cloned().collect()
}

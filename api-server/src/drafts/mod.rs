//! Drafts as parsed documents: loading them, changing them and announcing the changes.

mod cache;
mod commit;
mod queues;
mod snapshots;

pub use cache::Cache;
pub use commit::require_within_limits;

use crate::http::error::{ApiError, ApiResult};
use crate::live::Live;
use crate::names;
use crate::store::{COMMITS_KEPT, Contents, NewFlow, Store};
use flow_core::Document;
use flow_core::edit::inverse;
use flow_core::filenames::stem_of;
use flow_core::layout::thumbnail;
use flow_core::limits::{MAX_FILE_BYTES, MAX_VALUES};
use flow_core::sync::{FlowSummary, Revision};
use flow_core::team::PersonId;
use queues::Queues;
use std::sync::Arc;

const BLANK_SVG: &str = r#"<svg xmlns="http://www.w3.org/2000/svg"/>"#;

/// A draft that is further behind than this is read afresh.
const MOST_BEHIND: Revision = COMMITS_KEPT;

/// A draft, and the revision that it is at.
type Loaded = (Revision, Arc<Document>);

/// Runs work away from the threads that answer requests, at once. Its caller sees to it that it is brief or rare.
pub async fn heavy<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(ApiError::internal)
}

/// As `heavy`, for work on the whole of files of so many `bytes`, which takes its turn.
pub async fn heavy_on<T: Send + 'static>(bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> ApiResult<T> {
    crate::limits::work::in_turn(bytes, work).await.map_err(ApiError::internal)
}

/// The bytes that a document counts as. A small file can hold many values, through aliases.
pub fn weight(document: &Document) -> usize {
    let extent = document.extent();
    extent.bytes.max(extent.values * (MAX_FILE_BYTES / MAX_VALUES))
}

pub struct Drafts {
    store: Store,
    /// What readers share.
    documents: Cache<Arc<Document>>,
    /// What commits are applied to. It is apart, so that a writer never waits for a reader or copies for one.
    working: Cache<Arc<Document>>,
    submissions: Queues<commit::Waiting>,
    snapshots_due: Queues<()>,
    thumbnails: Cache<String>,
    live: Live,
}

impl Drafts {
    pub fn new(store: Store, live: Live) -> Arc<Self> {
        let cache = |flows| Cache::new(flows, 32 << 20, |document: &Arc<Document>| weight(document));
        Arc::new(Self {
            store,
            documents: cache(16),
            working: cache(512),
            submissions: Queues::new(),
            snapshots_due: Queues::new(),
            thumbnails: Cache::new(2048, 16 << 20, String::len),
            live,
        })
    }

    /// Stores a newly opened file.
    pub async fn create(
        &self,
        by: &PersonId,
        document: Document,
        filename: &str,
        name: Option<String>,
    ) -> ApiResult<FlowSummary> {
        let filename = names::filename(filename, document.syntax());
        let title = || names::flow_name(&document.dialect().title(document.root())?);
        let name = name.or_else(title).or_else(|| names::flow_name(stem_of(&filename)));
        let new = NewFlow {
            name: name.unwrap_or_else(|| filename.clone()),
            filename,
            contents: Contents::of(&document),
            snapshot: document.snapshot(),
            by: by.clone(),
        };
        let flow = self.store.create_flow(&new).await?;
        self.documents.put(&flow.id, flow.revision, Arc::new(document));
        Ok(flow)
    }

    pub fn forget_all(&self) {
        self.documents.clear();
        self.working.clear();
        self.thumbnails.clear();
    }

    pub fn forget(&self, id: &str) {
        self.documents.take(id);
        self.working.take(id);
        self.thumbnails.take(id);
    }

    /// The first flow of the draft as a small SVG picture.
    pub async fn thumbnail(&self, flow: &FlowSummary) -> ApiResult<String> {
        if let Some(svg) = self.thumbnails.get(&flow.id, flow.revision) {
            return Ok(svg);
        }
        let draw = |revision, document: &Document| {
            (revision, document.view().flows().first().map_or_else(|| BLANK_SVG.into(), thumbnail))
        };
        let (revision, svg) = self.read(flow, draw).await?;
        self.thumbnails.put(&flow.id, revision, svg.clone());
        Ok(svg)
    }

    /// Runs `work` on the draft, at the revision of `flow` or a later one.
    pub async fn read<T: Send + 'static>(
        &self,
        flow: &FlowSummary,
        work: impl FnOnce(Revision, &Document) -> T + Send + 'static,
    ) -> ApiResult<T> {
        let (revision, document) = self.document(flow).await?;
        heavy_on(weight(&document), move || work(revision, &document)).await
    }

    /// The draft at the revision of `flow` or a later one.
    pub async fn document(&self, flow: &FlowSummary) -> ApiResult<(Revision, Arc<Document>)> {
        let (revision, document) = match self.documents.get(&flow.id, flow.revision) {
            Some(document) => (flow.revision, document),
            None => self.load(flow, self.documents.take(&flow.id)).await?,
        };
        self.documents.put(&flow.id, revision, document.clone());
        Ok((revision, document))
    }

    /// The draft as it stood at `revision`.
    pub async fn document_at(&self, flow: &FlowSummary, revision: Revision) -> ApiResult<Arc<Document>> {
        let (reached, mut document) = self.document(flow).await?;
        if revision >= reached {
            return if revision == reached { Ok(document) } else { Err(ApiError::Stale(reached)) };
        }
        let later = self.store.commits(&flow.id, revision + 1..=reached).await?;
        let edits: Vec<_> = later.into_iter().flat_map(|commit| commit.edits).collect();
        let rewound = heavy_on(weight(&document), move || {
            Arc::make_mut(&mut document).apply(&inverse(&edits)).map(|()| document)
        });
        rewound.await?.map_err(ApiError::internal)
    }

    /// The draft at the revision of `flow` or a later one, made from `cached` if that is near enough.
    async fn load(&self, flow: &FlowSummary, cached: Option<Loaded>) -> ApiResult<Loaded> {
        match cached {
            Some((revision, document)) if revision >= flow.revision => Ok((revision, document)),
            Some((revision, mut document)) if flow.revision - revision <= MOST_BEHIND => {
                let missed = self.store.commits(&flow.id, revision + 1..=flow.revision).await?;
                if missed.is_empty() {
                    return Err(ApiError::NoSuchFlow);
                }
                let edits: Vec<_> = missed.into_iter().flat_map(|commit| commit.edits).collect();
                let caught_up = heavy(move || Arc::make_mut(&mut document).apply(&edits).map(|()| document));
                Ok((flow.revision, caught_up.await?.map_err(ApiError::internal)?))
            }
            _ => {
                let draft = self.store.draft(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
                let document =
                    heavy_on(draft.snapshot.source.text.len(), move || Document::restore(&draft.snapshot)).await?;
                Ok((draft.flow.revision, Arc::new(document.map_err(ApiError::internal)?)))
            }
        }
    }
}

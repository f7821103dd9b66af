//! A flow's versions: making them, reading them, comparing them and going back to them.

mod first;
mod keep;
mod pauses;
mod restore;

pub use first::give_first_versions;
pub use pauses::watch_for_pauses;

use crate::Services;
use crate::drafts::{Cache, heavy, heavy_on, weight};
use crate::http::error::{ApiError, ApiResult};
use flow_core::Document;
use flow_core::compare::{Authorship, Comparison};
use flow_core::edit::Edit;
use flow_core::sync::{FlowSummary, Revision};
use flow_core::team::{Blame, Touch, Version, VersionNumber};
use std::sync::Arc;

pub const NO_SUCH_VERSION: ApiError = ApiError::NoSuch("version");

/// Each lost race is another writer's success, so only a flood of writers gets this far.
const MAX_ATTEMPTS: usize = 50;

/// What has been read or worked out lately.
pub struct Caches {
    versions: Cache<Arc<Document>>,
    /// Of drafts, so that a commit is looked into once: one that replaces the text takes two readings of the file.
    blames: Cache<Blame>,
}

impl Caches {
    pub fn clear(&self) {
        self.versions.clear();
        self.blames.clear();
    }
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            versions: Cache::new(16, 32 << 20, |document| weight(document)),
            blames: Cache::new(64, 8 << 20, |blame| size_of_val(blame.nodes.as_slice())),
        }
    }
}

/// Two states of a flow, and who did what between them.
pub struct Stretch {
    pub old: Arc<Document>,
    pub new: Arc<Document>,
    pub authorship: Authorship,
    /// The draft's, when the two were read.
    pub revision: Revision,
}

/// The draft, and how it came from the latest version.
struct Spell {
    latest: Version,
    revision: Revision,
    draft: Arc<Document>,
    batches: Vec<(Touch, Vec<Edit>)>,
}

impl Spell {
    fn authorship(&self) -> Authorship {
        let mut authorship = Authorship::default();
        self.batches.iter().for_each(|(touch, edits)| authorship.record(&touch.by, edits));
        authorship
    }
}

impl Services {
    pub async fn version_document(&self, flow_id: &str, number: VersionNumber) -> ApiResult<Arc<Document>> {
        let (parsed, name) = (&self.history.versions, format!("{flow_id}/{number}"));
        if let Some(document) = parsed.get(&name, 0) {
            return Ok(document);
        }
        let snapshot = self.store.version_snapshot(flow_id, number).await?.ok_or(NO_SUCH_VERSION)?;
        let document = Arc::new(
            heavy_on(snapshot.source.text.len(), move || Document::restore(&snapshot))
                .await?
                .map_err(ApiError::internal)?,
        );
        parsed.put(&name, 0, document.clone());
        Ok(document)
    }

    /// What differs between a version and another, older or newer, or else the draft.
    pub async fn compare(
        &self,
        flow: &FlowSummary,
        from: VersionNumber,
        to: Option<VersionNumber>,
    ) -> ApiResult<Comparison> {
        let Stretch { old, new, authorship, .. } = self.stretch(flow, from, to).await?;
        heavy_on(weight(&old) + weight(&new), move || Comparison::of(&old, &new, &authorship)).await
    }

    pub async fn stretch(
        &self,
        flow: &FlowSummary,
        from: VersionNumber,
        to: Option<VersionNumber>,
    ) -> ApiResult<Stretch> {
        let old = self.version_document(&flow.id, from).await?;
        let Some(to) = to else {
            let spell = self.spell(&flow.id).await?;
            let mut authorship = self.store.authorship(&flow.id, from + 1..=spell.latest.number).await?;
            let gather = move || {
                authorship.extend(spell.authorship());
                Stretch { old, new: spell.draft, authorship, revision: spell.revision }
            };
            return heavy(gather).await;
        };
        let new = self.version_document(&flow.id, to).await?;
        let authorship = self.store.authorship(&flow.id, from.min(to) + 1..=from.max(to)).await?;
        Ok(Stretch { old, new, authorship, revision: flow.revision })
    }

    /// Who last changed each node of a version, or else of the draft.
    pub async fn blame(&self, flow_id: &str, version: Option<VersionNumber>) -> ApiResult<Blame> {
        match version {
            Some(number) => self.store.blame(flow_id, number).await?.ok_or(NO_SUCH_VERSION),
            None => self.draft_blame(flow_id).await,
        }
    }

    async fn draft_blame(&self, flow_id: &str) -> ApiResult<Blame> {
        let held = self.history.blames.take(flow_id);
        let latest = self.store.latest_version(flow_id).await?.ok_or(ApiError::NoSuchFlow)?;
        let (known_at, mut blame) = match held.filter(|(revision, _)| *revision > latest.revision) {
            Some(held) => held,
            None => (latest.revision, self.store.blame(flow_id, latest.number).await?.ok_or(ApiError::NoSuchFlow)?),
        };
        let flow = self.store.flow(flow_id).await?.ok_or(ApiError::NoSuchFlow)?;
        let mut revision = known_at;
        if flow.revision > known_at {
            let (reached, draft) = self.drafts.document(&flow).await?;
            let batches = self.store.timed_edits(flow_id, known_at + 1..=reached).await?;
            let before = self.version_document(flow_id, latest.number).await?;
            let caught_up = heavy_on(weight(&draft), move || {
                blame.record(&before, &draft, &batches);
                blame
            });
            (revision, blame) = (reached, caught_up.await?);
        }
        self.history.blames.put(flow_id, revision, blame.clone());
        Ok(blame)
    }

    async fn spell(&self, flow_id: &str) -> ApiResult<Spell> {
        self.spell_until(flow_id, None).await
    }

    /// With the draft as it stood at `until`, which is stale once a later version has been made.
    async fn spell_until(&self, flow_id: &str, until: Option<Revision>) -> ApiResult<Spell> {
        // In this order, so that the draft is never older than the version.
        let latest = self.store.latest_version(flow_id).await?.ok_or(ApiError::NoSuchFlow)?;
        let flow = self.store.flow(flow_id).await?.ok_or(ApiError::NoSuchFlow)?;
        let (revision, draft) = match until {
            None => self.drafts.document(&flow).await?,
            Some(until) if until < latest.revision => return Err(ApiError::Stale(flow.revision)),
            Some(until) => (until, self.drafts.document_at(&flow, until).await?),
        };
        let batches = self.store.timed_edits(flow_id, latest.revision + 1..=revision).await?;
        Ok(Spell { latest, revision, draft, batches })
    }
}

//! Making a version of the draft.

use super::{MAX_ATTEMPTS, Spell};
use crate::Services;
use crate::drafts::{heavy_on, weight};
use crate::http::error::{ApiError, ApiResult};
use crate::store::{self, NewVersion};
use flow_core::sync::{FlowSummary, Revision, Topic};
use flow_core::team::{Deed, Occasion, PersonId, Touch, Version};

impl Services {
    /// The draft as it is now, as a version. If the latest is that already, and was made at a pause or on the
    /// same occasion, it is that one.
    pub async fn keep_version(&self, flow: &FlowSummary, by: &PersonId, occasion: Occasion) -> ApiResult<Version> {
        if occasion == Occasion::Pause {
            return Ok(self.keep_work(flow).await?.0);
        }
        self.keep_version_until(flow, by, occasion, None).await
    }

    /// As `keep_version`, leaving out the edits after the revision `until`.
    pub async fn keep_version_until(
        &self,
        flow: &FlowSummary,
        by: &PersonId,
        occasion: Occasion,
        until: Option<Revision>,
    ) -> ApiResult<Version> {
        for _ in 0..MAX_ATTEMPTS {
            let spell = self.spell_until(&flow.id, until).await?;
            // It keeps its name through the review.
            if spell.batches.is_empty() && (spell.latest.occasion, occasion) == (Occasion::Asked, Occasion::Review) {
                return Ok(spell.latest);
            }
            if spell.batches.is_empty() && [Occasion::Pause, occasion].contains(&spell.latest.occasion) {
                self.store.set_occasion(&flow.id, spell.latest.number, occasion).await?;
                self.live.changed(&flow.id, Topic::Versions);
                return Ok(Version { occasion, ..spell.latest });
            }
            let made = Touch { by: by.clone(), at: store::now() };
            let new = self.next_version(&flow.id, spell, occasion, made).await?;
            if self.add_version(&flow.id, &new).await? {
                return Ok(new.version);
            }
        }
        Err(ApiError::Busy)
    }

    /// The draft as it is now, under `name`. A name that the same content already has is not lost.
    pub async fn keep_named(&self, flow: &FlowSummary, by: &PersonId, name: &str) -> ApiResult<Version> {
        for _ in 0..MAX_ATTEMPTS {
            let spell = self.spell(&flow.id).await?;
            if spell.batches.is_empty() {
                let is_so_named = spell.latest.name.as_deref() == Some(name);
                if is_so_named || self.store.name_nameless_version(&flow.id, spell.latest.number, name).await? {
                    self.live.changed(&flow.id, Topic::Versions);
                    return Ok(Version { name: Some(name.into()), ..spell.latest });
                }
            }
            let made = Touch { by: by.clone(), at: store::now() };
            let mut new = self.next_version(&flow.id, spell, Occasion::Asked, made).await?;
            new.version.name = Some(name.into());
            if self.add_version(&flow.id, &new).await? {
                return Ok(new.version);
            }
        }
        Err(ApiError::Busy)
    }

    /// Makes a version only if the draft differs from the latest. Returns the one that holds the draft, and the
    /// revision at which it does.
    pub(super) async fn keep_work(&self, flow: &FlowSummary) -> ApiResult<(Version, Revision)> {
        for _ in 0..MAX_ATTEMPTS {
            let spell = self.spell(&flow.id).await?;
            let (latest, revision) = (spell.latest.clone(), spell.revision);
            // The version bears the time of the work, however much later the pause is noticed.
            let Some(made) = spell.batches.last().map(|(touch, _)| touch.clone()) else {
                return Ok((latest, revision));
            };
            let new = self.next_version(&flow.id, spell, Occasion::Pause, made).await?;
            if self.store.version_snapshot(&flow.id, latest.number).await?.as_ref() == Some(&new.snapshot) {
                return Ok((latest, revision));
            }
            if self.add_version(&flow.id, &new).await? {
                for author in &new.version.authors {
                    self.record(author, Some(flow), Deed::Edited { version: new.version.number }).await?;
                }
                return Ok((new.version, revision));
            }
        }
        Err(ApiError::Busy)
    }

    async fn next_version(
        &self,
        flow_id: &str,
        spell: Spell,
        occasion: Occasion,
        made: Touch,
    ) -> ApiResult<NewVersion> {
        let mut blame = self.blame(flow_id, Some(spell.latest.number)).await?;
        let before = self.version_document(flow_id, spell.latest.number).await?;
        heavy_on(weight(&spell.draft), move || {
            blame.record(&before, &spell.draft, &spell.batches);
            let mut authors: Vec<PersonId> = Vec::new();
            for (Touch { by, .. }, _) in &spell.batches {
                if !authors.contains(by) {
                    authors.push(by.clone());
                }
            }
            let version = Version {
                number: spell.latest.number + 1,
                revision: spell.revision,
                occasion,
                name: None,
                made_by: made.by,
                made_at: made.at.max(spell.latest.made_at),
                authors,
            };
            NewVersion { version, snapshot: spell.draft.settled(), authorship: spell.authorship(), blame }
        })
        .await
    }

    async fn add_version(&self, flow_id: &str, new: &NewVersion) -> ApiResult<bool> {
        let is_added = self.store.add_version(flow_id, new).await?;
        if is_added {
            self.live.changed(flow_id, Topic::Versions);
        }
        Ok(is_added)
    }
}

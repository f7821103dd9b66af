//! The one door for saying who did what.

use crate::Services;
use crate::http::error::ApiResult;
use crate::store::HeldFlow;
use crate::webhook;
use flow_core::sync::FlowSummary;
use flow_core::team::{Deed, PersonId};

impl Services {
    pub async fn record(&self, by: &PersonId, flow: Option<&FlowSummary>, deed: Deed) -> ApiResult<()> {
        self.store.log(by, flow, deed).await?;
        Ok(())
    }

    /// Commits a change to a review or to what is published, with its entry in the log and its event for the
    /// webhook. A crash leaves all three or none.
    pub async fn commit_recording(
        &self,
        mut held: HeldFlow,
        by: &PersonId,
        flow: &FlowSummary,
        deed: Deed,
    ) -> ApiResult<()> {
        let activity = held.log(by, flow, deed).await?;
        if self.webhook.is_some()
            && let Some(event) = webhook::event_of(&activity, &held.people().await?, &self.site.url())
        {
            held.queue_webhook_event(&event).await?;
        }
        held.commit().await?;
        if let Some(webhook) = &self.webhook {
            webhook.wake();
        }
        Ok(())
    }
}

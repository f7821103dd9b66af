//! The one door for saying who did what.

use crate::Services;
use crate::http::error::ApiResult;
use flow_core::sync::FlowSummary;
use flow_core::team::{Deed, PersonId};

impl Services {
    pub async fn record(&self, by: &PersonId, flow: Option<&FlowSummary>, deed: Deed) -> ApiResult<()> {
        let activity = self.store.log(by, flow, deed).await?;
        if let Some(webhook) = &self.webhook {
            webhook.announce(&activity, &self.store.people().await?, &self.site.url());
        }
        Ok(())
    }
}

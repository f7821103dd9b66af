//! Versions at a pause in work. What is due is read from the database, so it outlasts a restart, and any
//! number of servers may look for it at once.

use crate::http::error::ApiResult;
use crate::limits::work::aside;
use crate::{App, Services};
use flow_core::sync::FlowSummary;
use std::sync::Arc;
use std::time::Duration;

const PAUSE: Duration = Duration::from_mins(5);
const LOOK_EVERY: Duration = Duration::from_secs(30);

/// Deals with the pauses that fell while no server ran, before any new edit, and then goes on in the background.
pub async fn watch_for_pauses(app: &App) {
    app.keep_paused_work().await;
    let app = Arc::downgrade(app);
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(LOOK_EVERY).await;
            let Some(app) = app.upgrade() else { return };
            app.keep_paused_work().await;
        }
    });
}

impl Services {
    /// What fails has been logged, and is tried again next time.
    async fn keep_paused_work(&self) {
        let paused: ApiResult<_> = self.store.paused_flows(PAUSE).await.map_err(Into::into);
        for flow in paused.unwrap_or_default() {
            aside(self.keep_pause(&flow)).await.ok();
        }
    }

    async fn keep_pause(&self, flow: &FlowSummary) -> ApiResult<()> {
        let (_, revision) = self.keep_work(flow).await?;
        Ok(self.store.note_pause(&flow.id, revision).await?)
    }
}

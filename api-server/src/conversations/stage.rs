//! A version, made ready to run.

use crate::Services;
use crate::drafts::{heavy_on, weight};
use crate::http::error::{ApiError, ApiResult};
use flow_core::Document;
use flow_core::run::{Mocks, Program, Reporter};
use flow_core::team::VersionNumber;
use std::sync::Arc;

pub struct Stage {
    pub version: VersionNumber,
    pub program: Program,
    pub reporter: Reporter,
    pub mocks: Mocks,
    pub file_bytes: usize,
}

impl Stage {
    fn of(document: &Document, version: VersionNumber) -> ApiResult<Self> {
        let reporter = Reporter::of(document);
        let program = Program::of(document).map_err(|unrunnable| {
            ApiError::NotNow(
                "unrunnable",
                format!("Version {version} cannot be run. {}", reporter.text(&unrunnable.why)),
            )
        })?;
        Ok(Self {
            version,
            program,
            reporter,
            mocks: document.mocks().clone(),
            file_bytes: document.source().text.len(),
        })
    }
}

impl Services {
    pub(super) async fn stage(&self, flow_id: &str, version: VersionNumber) -> ApiResult<Arc<Stage>> {
        let (stages, name) = (&self.conversations.stages, format!("{flow_id}/{version}"));
        if let Some(stage) = stages.get(&name, 0) {
            return Ok(stage);
        }
        let document = self.version_document(flow_id, version).await?;
        let stage = Arc::new(heavy_on(weight(&document), move || Stage::of(&document, version)).await??);
        stages.put(&name, 0, stage.clone());
        Ok(stage)
    }
}

//! Running a flow's tests, and replacing them.

use crate::Services;
use crate::drafts::{Cache, heavy_on, weight};
use crate::http::error::{ApiError, ApiResult};
use crate::store::StoreError;
use flow_core::edit::Edit;
use flow_core::intent::{Intent, Refusal};
use flow_core::run::Program;
use flow_core::sync::{Batch, BatchId, FlowSummary, Revision};
use flow_core::team::{PersonId, VersionNumber};
use flow_core::testing::{Report, Suite, TestChange};
use flow_core::tree::KeyMaker;
use flow_core::{Document, Key};
use std::collections::HashSet;
use std::sync::Arc;

/// Tests need no model and no clock, so one content always fares the same.
pub type Reports = Cache<Arc<Report>>;

pub fn reports() -> Reports {
    Cache::new(256, 16 << 20, |report| report.bytes())
}

impl Services {
    pub async fn version_report(&self, flow: &FlowSummary, number: VersionNumber) -> ApiResult<Arc<Report>> {
        self.report(&format!("{}/{number}", flow.id), 0, self.version_document(&flow.id, number)).await
    }

    pub async fn draft_report(&self, flow: &FlowSummary, revision: Revision) -> ApiResult<Arc<Report>> {
        self.report(&flow.id, revision, self.drafts.document_at(flow, revision)).await
    }

    async fn report(
        &self,
        name: &str,
        revision: Revision,
        document: impl Future<Output = ApiResult<Arc<Document>>>,
    ) -> ApiResult<Arc<Report>> {
        if let Some(report) = self.reports.get(name, revision) {
            return Ok(report);
        }
        let document = document.await?;
        let report =
            Arc::new(heavy_on(weight(&document), move || Report::of(&document, || Program::of(&document))).await?);
        self.reports.put(name, revision, report.clone());
        Ok(report)
    }

    /// With `only_at`, the draft must stand at that revision. A suite that it has already makes no commit.
    pub async fn replace_tests(
        &self,
        flow: &FlowSummary,
        by: &PersonId,
        suite: Suite,
        only_at: Option<Revision>,
    ) -> ApiResult<()> {
        if only_at.is_some_and(|wanted| wanted != flow.revision) {
            return Err(ApiError::Stale(flow.revision));
        }
        let seed = getrandom::u64().map_err(StoreError::from)?;
        let edits = self.drafts.read(flow, move |_, draft| edits_to(suite, draft.clone(), seed)).await?;
        let edits = edits.map_err(|Refusal(why)| ApiError::BadRequest(format!("{why}.")))?;
        if !edits.is_empty() {
            self.drafts.commit(&flow.id, by, Batch { id: BatchId(format!("tests-{seed:x}")), edits }, only_at).await?;
        }
        Ok(())
    }
}

fn edits_to(suite: Suite, mut draft: Document, seed: u64) -> Result<Vec<Edit>, Refusal> {
    let names: HashSet<&str> = suite.tests.iter().map(|test| test.name.as_str()).collect();
    let tests = draft.tests().into_iter().filter(|(_, test)| !names.contains(test.name.as_str()));
    let mocks = draft.mocks().keys().filter(|name| !suite.mocks.contains_key(*name));
    let mut changes: Vec<TestChange> = tests.map(|(key, _)| TestChange::Delete(key)).collect();
    changes.extend(mocks.map(|name| TestChange::SetMock { name: name.clone(), response: None }));
    changes.push(TestChange::Import(suite));

    let flow = draft.view().flows().first().map_or(Key::ROOT, |flow| flow.key);
    let (mut keys, mut edits) = (KeyMaker::seeded(seed), Vec::new());
    for change in changes {
        edits.extend(draft.perform(flow, &Intent::Tests(change), &mut keys)?.edits);
    }
    Ok(edits)
}

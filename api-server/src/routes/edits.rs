//! The draft and its edit log.

use super::flows::FlowPath;
use crate::App;
use crate::drafts::{heavy, heavy_on, weight};
use crate::http::body::{JsonFiles, Upload};
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess, SignedIn};
use crate::store::{COMMITS_KEPT, StoreError, StoredDraft};
use axum::Json;
use axum::extract::{Query, State};
use axum::response::{IntoResponse, Response};
use flow_core::edit::Edit;
use flow_core::sync::{Batch, BatchId, Commit, Draft, FlowSummary, Revision};
use flow_core::syntax::text_of;
use flow_core::team::{Deed, Occasion, Person, VersionNumber};
use flow_core::tree::{KeyMaker, Value};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

const MAX_BATCH_ID_BYTES: usize = 128;
const FEW_COMMITS: usize = 64;
const SHORT_TEXT_BYTES: usize = 8 << 10;

/// The file as it was imported, and the changes since.
#[utoipa::path(get, path = "/api/flows/{id}/draft", params(FlowPath), responses((status = OK, description = "The draft", body = Draft)))]
pub async fn get_draft(
    State(app): State<App>,
    SignedIn { person: you, .. }: SignedIn,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Response> {
    let StoredDraft { flow, snapshot } = app.store.draft(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
    let draft = Draft { revision: flow.revision, flow: app.described(flow), snapshot, you };
    heavy(|| Json(draft).into_response()).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Since {
    /// The last revision that the caller has.
    #[param(value_type = Option<u64>)]
    after: Option<Revision>,
}

impl Since {
    /// A caller can be ahead of the draft only if the database was put back to an older copy.
    fn within(&self, flow: &FlowSummary) -> ApiResult<Option<Revision>> {
        if self.after > Some(flow.revision) { Err(ApiError::Stale(flow.revision)) } else { Ok(self.after) }
    }
}

/// The commits after a revision, in order.
#[utoipa::path(get, path = "/api/flows/{id}/edits", params(FlowPath, Since),
    responses((status = OK, description = "The commits", body = [Commit])))]
pub async fn list_edits(
    State(app): State<App>,
    FlowAccess(flow): FlowAccess,
    Query(since): Query<Since>,
) -> ApiResult<Response> {
    let commits = app.store.commits(&flow.id, since.within(&flow)?.unwrap_or(0) + 1..=flow.revision).await?;
    heavy(|| Json(commits).into_response()).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct MadeBy {
    /// The id of the person who made the edits. The batch is refused if someone else is signed in.
    author: Option<String>,
}

/// Applies a batch over whatever others have changed. Sending it again is harmless.
#[utoipa::path(post, path = "/api/flows/{id}/edits", params(FlowPath, Since, MadeBy), request_body = Batch,
    security(("token" = ["editor"])),
    responses((status = OK, description = "The commits after `after`, ending with this batch's own", body = [Commit])))]
pub async fn send_edits(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(since): Query<Since>,
    Query(made_by): Query<MadeBy>,
    JsonFiles(batch): JsonFiles<Batch>,
) -> ApiResult<Response> {
    if made_by.author.is_some_and(|author| author != editor.id.0) {
        return Err(ApiError::NotAdmitted("someone-else", "These edits wait until their author signs in again."));
    }
    require_id(&batch)?;
    let after = since.within(&flow)?;
    if let Some(after) = after.filter(|after| flow.revision - after > COMMITS_KEPT) {
        app.store.require_log_after(&flow.id, after).await?;
    }
    let commit = match app.checkout.clone() {
        Some(checkout) => checkout.save(app.clone(), flow.id.clone(), editor.id, batch).await?,
        None => app.drafts.commit(&flow.id, &editor.id, batch, None).await?,
    };
    let mut commits = app.store.commits(&flow.id, after.unwrap_or(commit.revision) + 1..=commit.revision - 1).await?;
    commits.push(commit);
    // Another thread would take longer to wake than a few keystrokes take to write out.
    let is_short =
        |edit: &Edit| matches!(edit, Edit::Set { old, new, .. } if [old, new].into_iter().all(is_short_text));
    if commits.len() <= FEW_COMMITS
        && commits.iter().all(|commit| commit.edits.len() == 1 && is_short(&commit.edits[0]))
    {
        return Ok(Json(commits).into_response());
    }
    heavy(|| Json(commits).into_response()).await
}

fn is_short_text(value: &Value) -> bool {
    matches!(value, Value::Text(text) if text.len() <= SHORT_TEXT_BYTES)
}

pub fn require_id(batch: &Batch) -> ApiResult<()> {
    if !(1..=MAX_BATCH_ID_BYTES).contains(&batch.id.0.len()) || batch.id.0.contains(char::is_control) {
        return Err(ApiError::BadRequest(format!("A batch's id must be 1 to {MAX_BATCH_ID_BYTES} bytes of text.")));
    }
    Ok(())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Guard {
    /// The revision that the new text was made from. It is refused if the draft has moved on.
    #[param(value_type = u64)]
    revision: Revision,
}

#[derive(Serialize, ToSchema)]
pub struct ImportedOver {
    #[serde(flatten)]
    flow: FlowSummary,
    /// The version that holds the draft as it was.
    #[schema(value_type = u32)]
    version_before: VersionNumber,
    /// The version that holds the new text.
    #[schema(value_type = u32)]
    version: VersionNumber,
}

/// Replaces the whole text, as one edit, and keeps the draft before and after as versions. Nodes that are still
/// there keep their keys, and so their comments, positions and silenced rules.
#[utoipa::path(put, path = "/api/flows/{id}/source", params(FlowPath, Guard),
    request_body(content = String, description = "The file, with any content type"),
    security(("token" = ["editor"])),
    responses((status = OK, description = "The flow, and the two versions", body = ImportedOver)))]
pub async fn replace_source(
    State(app): State<App>,
    CanEdit(editor): CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(guard): Query<Guard>,
    Upload(bytes): Upload,
) -> ApiResult<Json<ImportedOver>> {
    let seed = getrandom::u64().map_err(StoreError::from)?;
    let (_, draft) = app.drafts.document(&flow).await?;
    let replace = heavy_on(weight(&draft) + bytes.len(), move || {
        draft.replace_source(text_of(&bytes)?, &mut KeyMaker::seeded(seed))
    });
    let batch = Batch { id: BatchId(format!("source-{seed:x}")), edits: vec![replace.await??] };
    import_over(&app, &editor, &flow, batch, &guard).await
}

pub async fn import_over(
    app: &App,
    editor: &Person,
    flow: &FlowSummary,
    batch: Batch,
    guard: &Guard,
) -> ApiResult<Json<ImportedOver>> {
    if flow.deleted_at.is_some() {
        return Err(ApiError::InBin);
    }
    // Also here, since the commit only vouches for the version before if that was made at the same revision.
    if flow.revision != guard.revision {
        return Err(ApiError::Stale(flow.revision));
    }
    let version_before = app.keep_version(flow, &editor.id, Occasion::Pause).await?.number;
    app.drafts.commit(&flow.id, &editor.id, batch, Some(guard.revision)).await?;
    let flow = app.store.flow(&flow.id).await?.ok_or(ApiError::NoSuchFlow)?;
    let version = app.keep_version(&flow, &editor.id, Occasion::Import).await?.number;
    app.record(&editor.id, Some(&flow), Deed::ImportedOver { version }).await?;
    Ok(Json(ImportedOver { flow, version_before, version }))
}

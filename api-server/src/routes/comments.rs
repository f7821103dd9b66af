//! Threads of comments.

use super::flows::FlowPath;
use crate::App;
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanReview, FlowAccess, SignedIn};
use crate::store::{Posted, Posting};
use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use flow_core::Document;
use flow_core::sync::{FlowSummary, Topic};
use flow_core::team::comment_text::{excerpt, mentioned};
use flow_core::team::{
    Anchor, Comment, Deed, MAX_COMMENT_CHARS, MAX_COMMENTS_IN_FLOW, MAX_COMMENTS_IN_THREAD, NewComment, NewThread,
    Person, RewordedComment, Role, Thread, ThreadPlace, UnreadThread,
};
use serde::Deserialize;
use utoipa::IntoParams;

const MAX_ID_BYTES: usize = 64;
const MAX_FIELD_PATH_BYTES: usize = 2000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct ThreadPath {
    thread: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct CommentPath {
    thread: String,
    comment: String,
}

/// The flow's threads, open and resolved, oldest first.
#[utoipa::path(get, path = "/api/flows/{id}/threads", params(FlowPath),
    responses((status = OK, description = "The threads", body = [Thread])))]
pub async fn list_threads(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
    FlowAccess(flow): FlowAccess,
) -> ApiResult<Json<Vec<Thread>>> {
    Ok(Json(app.store.threads(&flow.id, &person.id, None).await?))
}

/// Starts a thread on the flow, a node, an edge or a field. Sending it again is harmless.
#[utoipa::path(post, path = "/api/flows/{id}/threads", params(FlowPath), request_body = NewThread,
    security(("token" = ["reviewer"])), responses((status = OK, description = "The thread", body = Thread)))]
pub async fn start_thread(
    State(app): State<App>,
    CanReview(author): CanReview,
    FlowAccess(flow): FlowAccess,
    JsonBody(NewThread { anchor, place, comment }): JsonBody<NewThread>,
) -> ApiResult<Json<Thread>> {
    if anchor.field.iter().flat_map(|field| &field.path).map(|name| name.len() + 1).sum::<usize>()
        > MAX_FIELD_PATH_BYTES
    {
        return Err(ApiError::BadRequest(format!("A field's path may be at most {MAX_FIELD_PATH_BYTES} bytes long.")));
    }
    let sought = anchor.clone();
    let describe = move |_, draft: &Document| Some(place.or_else(|| sought.place(draft))?.fit_to_keep(draft));
    let place = app.drafts.read(&flow, describe).await?.ok_or(ApiError::NoSuch(anchor.kind.noun()))?;
    post(&app, &flow, &author, &comment.id, &comment, Some((&anchor, &place))).await
}

/// Adds a comment to a thread. Sending it again is harmless.
#[utoipa::path(post, path = "/api/flows/{id}/threads/{thread}/comments", params(FlowPath, ThreadPath),
    request_body = NewComment,
    security(("token" = ["reviewer"])), responses((status = OK, description = "The thread", body = Thread)))]
pub async fn reply(
    State(app): State<App>,
    CanReview(author): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<ThreadPath>,
    JsonBody(comment): JsonBody<NewComment>,
) -> ApiResult<Json<Thread>> {
    let thread = find(&app, &flow, &author, &path.thread).await?;
    post(&app, &flow, &author, &thread.id, &comment, None).await
}

/// Changes the text of one's own comment.
#[utoipa::path(patch, path = "/api/flows/{id}/threads/{thread}/comments/{comment}", params(FlowPath, CommentPath),
    request_body = RewordedComment,
    security(("token" = ["reviewer"])), responses((status = OK, description = "The thread", body = Thread)))]
pub async fn reword_comment(
    State(app): State<App>,
    CanReview(you): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<CommentPath>,
    JsonBody(reworded): JsonBody<RewordedComment>,
) -> ApiResult<Json<Thread>> {
    if find_comment(&app, &flow, &you, &path).await?.author != you.id {
        return Err(ApiError::Forbidden("not-yours", "Only its author can change a comment.".into()));
    }
    let text = checked(&reworded.text)?;
    let mentions = &mentioned(text, &app.store.people().await?);
    let new = Posting { flow_id: &flow.id, thread: &path.thread, id: &path.comment, author: &you.id, text, mentions };
    app.store.reword_comment(&new).await?;
    app.live.changed(&flow.id, Topic::Comments);
    find(&app, &flow, &you, &path.thread).await.map(Json)
}

/// Deletes one's own comment, or as an admin anyone's. A thread goes with its last comment.
#[utoipa::path(delete, path = "/api/flows/{id}/threads/{thread}/comments/{comment}", params(FlowPath, CommentPath),
    security(("token" = ["reviewer"])), responses((status = NO_CONTENT, description = "It is deleted")))]
pub async fn delete_comment(
    State(app): State<App>,
    CanReview(you): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<CommentPath>,
) -> ApiResult<StatusCode> {
    if find_comment(&app, &flow, &you, &path).await?.author != you.id && you.role < Role::Admin {
        return Err(ApiError::Forbidden("not-yours", "Only its author or an admin can delete a comment.".into()));
    }
    app.store.delete_comment(&flow.id, &path.comment).await?;
    app.live.changed(&flow.id, Topic::Comments);
    Ok(StatusCode::NO_CONTENT)
}

/// Resolves a thread.
#[utoipa::path(put, path = "/api/flows/{id}/threads/{thread}/resolution", params(FlowPath, ThreadPath),
    security(("token" = ["reviewer"])), responses((status = OK, description = "The thread", body = Thread)))]
pub async fn resolve_thread(
    State(app): State<App>,
    CanReview(you): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<ThreadPath>,
) -> ApiResult<Json<Thread>> {
    let Thread { id, place, .. } = find_to_change(&app, &flow, &you, &path.thread).await?;
    if app.store.resolve_thread(&flow.id, &id, Some(&you.id)).await? {
        announce(&app, &flow, &you, Deed::ResolvedThread { thread: id, place: place.title() }).await?;
    }
    find(&app, &flow, &you, &path.thread).await.map(Json)
}

/// Reopens a thread.
#[utoipa::path(delete, path = "/api/flows/{id}/threads/{thread}/resolution", params(FlowPath, ThreadPath),
    security(("token" = ["reviewer"])), responses((status = OK, description = "The thread", body = Thread)))]
pub async fn reopen_thread(
    State(app): State<App>,
    CanReview(you): CanReview,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<ThreadPath>,
) -> ApiResult<Json<Thread>> {
    let Thread { id, place, .. } = find_to_change(&app, &flow, &you, &path.thread).await?;
    if app.store.resolve_thread(&flow.id, &id, None).await? {
        announce(&app, &flow, &you, Deed::ReopenedThread { thread: id, place: place.title() }).await?;
    }
    find(&app, &flow, &you, &path.thread).await.map(Json)
}

/// Marks a thread as read by the caller.
#[utoipa::path(delete, path = "/api/flows/{id}/threads/{thread}/unread", params(FlowPath, ThreadPath),
    security(("token" = ["viewer"])),
    responses((status = NO_CONTENT, description = "It is read")))]
pub async fn read_thread(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
    FlowAccess(flow): FlowAccess,
    Path(path): Path<ThreadPath>,
) -> ApiResult<StatusCode> {
    let thread = find(&app, &flow, &person, &path.thread).await?;
    app.store.mark_thread_read(&flow.id, &thread.id, &person.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The threads with unread comments that mention the caller or answer them, newest first.
#[utoipa::path(get, path = "/api/unread-threads", responses((status = OK, description = "The threads", body = [UnreadThread])))]
pub async fn list_unread_threads(
    State(app): State<App>,
    SignedIn { person, .. }: SignedIn,
) -> ApiResult<Json<Vec<UnreadThread>>> {
    Ok(Json(app.store.unread_threads(&person.id).await?))
}

async fn post(
    app: &App,
    flow: &FlowSummary,
    author: &Person,
    thread: &str,
    comment: &NewComment,
    start: Option<(&Anchor, &ThreadPlace)>,
) -> ApiResult<Json<Thread>> {
    in_use(flow)?;
    if !is_id(&comment.id) {
        let why = format!("A comment's id must be 1 to {MAX_ID_BYTES} letters, digits and hyphens.");
        return Err(ApiError::BadRequest(why));
    }
    let (text, people) = (checked(&comment.text)?, app.store.people().await?);
    let mentions = mentioned(text, &people);
    let new = Posting { flow_id: &flow.id, thread, id: &comment.id, author: &author.id, text, mentions: &mentions };
    let full = |why| Err(ApiError::NotNow("too-many-comments", why));
    let is_new = match app.store.post_comment(&new, start).await? {
        Posted::Added => true,
        Posted::Already => false,
        Posted::IdTaken => {
            return Err(ApiError::NotNow("id-taken", "Another comment has that id. Make up a new one.".into()));
        }
        Posted::NoSuchThread => return Err(ApiError::NoSuch("thread")),
        Posted::ThreadFull => {
            return full(format!("A thread holds at most {MAX_COMMENTS_IN_THREAD} comments. Start another."));
        }
        Posted::FlowFull => {
            return full(format!("A flow holds at most {MAX_COMMENTS_IN_FLOW} comments. Delete some old ones."));
        }
    };
    let thread = find(app, flow, author, thread).await?;
    if is_new {
        let (place, excerpt, is_reply) = (thread.place.title(), excerpt(text, &people), start.is_none());
        let deed = Deed::Commented { thread: thread.id.clone(), place, excerpt, mentions, is_reply };
        announce(app, flow, author, deed).await?;
    }
    Ok(Json(thread))
}

async fn announce(app: &App, flow: &FlowSummary, by: &Person, deed: Deed) -> ApiResult<()> {
    app.live.changed(&flow.id, Topic::Comments);
    app.record(&by.id, Some(flow), deed).await
}

async fn find(app: &App, flow: &FlowSummary, reader: &Person, id: &str) -> ApiResult<Thread> {
    let found = if is_id(id) { app.store.threads(&flow.id, &reader.id, Some(id)).await?.pop() } else { None };
    found.ok_or(ApiError::NoSuch("thread"))
}

async fn find_to_change(app: &App, flow: &FlowSummary, reader: &Person, id: &str) -> ApiResult<Thread> {
    in_use(flow)?;
    find(app, flow, reader, id).await
}

async fn find_comment(app: &App, flow: &FlowSummary, reader: &Person, path: &CommentPath) -> ApiResult<Comment> {
    let comments = find_to_change(app, flow, reader, &path.thread).await?.comments;
    comments.into_iter().find(|comment| comment.id == path.comment).ok_or(ApiError::NoSuch("comment"))
}

fn in_use(flow: &FlowSummary) -> ApiResult<()> {
    if flow.deleted_at.is_some() { Err(ApiError::InBin) } else { Ok(()) }
}

/// Such an id needs no escaping in a link.
fn is_id(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn checked(text: &str) -> ApiResult<&str> {
    let text = text.trim();
    match text.chars().count() {
        0 => Err(ApiError::BadRequest("A comment cannot be empty.".into())),
        1..=MAX_COMMENT_CHARS => Ok(text),
        length => Err(ApiError::BadRequest(format!(
            "A comment may have at most {MAX_COMMENT_CHARS} characters, and this has {length}."
        ))),
    }
}

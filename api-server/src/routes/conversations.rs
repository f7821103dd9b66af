//! Conversations on a flow's published version.

use super::activity::page_size;
use super::flows::FlowPath;
use crate::App;
use crate::conversations::{MAX_EVENT_BYTES, Opening, converse};
use crate::http::body::{JsonBody, Upload, parse};
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanEdit, FlowAccess};
use crate::http::running::{RunsConversation, RunsFlow};
use axum::Json;
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Query, State};
use axum::http::header::LOCATION;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use flow_core::run::Event;
use flow_core::team::{ConversationPage, ConversationStep, NewConversation, StepPage};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new()
        .routes(routes!(list_conversations, start_conversation))
        .routes(routes!(get_conversation, delete_conversation))
        .routes(routes!(list_events, send_event))
        .routes(routes!(open_conversation_socket))
}

fn idempotency_key(headers: &HeaderMap) -> Option<&[u8]> {
    headers.get("idempotency-key").map(|key| key.as_bytes())
}

/// Starts a conversation on the published version, where it stays. The body may be empty.
#[utoipa::path(post, path = "/api/flows/{id}/conversations", request_body = Option<NewConversation>,
    params(FlowPath, ("Idempotency-Key" = Option<String>, Header, description = "Makes a retry harmless")),
    security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = CREATED, description = "Its first step", body = ConversationStep)))]
async fn start_conversation(
    State(app): State<App>,
    RunsFlow(runner, flow): RunsFlow,
    headers: HeaderMap,
    Upload(body): Upload<MAX_EVENT_BYTES>,
) -> ApiResult<impl IntoResponse> {
    let new = match body.trim_ascii() {
        [] | b"null" => NewConversation::default(),
        body => parse(body)?,
    };
    let step = app.start_conversation(&runner, &flow, new, idempotency_key(&headers), &mut |_, _| ()).await?;
    Ok((StatusCode::CREATED, [(LOCATION, format!("/api/flows/{}/conversations/{}", flow.id, step.id))], Json(step)))
}

/// Sends one event. If it is refused or the model fails, the conversation is as it was.
#[utoipa::path(post, path = "/api/flows/{id}/conversations/{conversation}/events",
    params(FlowPath, ("conversation" = String, Path),
        ("Idempotency-Key" = Option<String>, Header, description = "Makes a retry harmless")),
    request_body(content = Event, description = "Such as `{\"say\": \"Hello\"}`"),
    security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = OK, description = "What came of it", body = ConversationStep)))]
async fn send_event(
    State(app): State<App>,
    RunsConversation(runner, conversation): RunsConversation,
    headers: HeaderMap,
    JsonBody(event): JsonBody<Event, MAX_EVENT_BYTES>,
) -> ApiResult<Json<ConversationStep>> {
    Ok(Json(app.send_event(&runner, &conversation.id, event, idempotency_key(&headers), &mut |_, _| ()).await?))
}

/// The latest step, once any time-out has fallen due.
#[utoipa::path(get, path = "/api/flows/{id}/conversations/{conversation}",
    params(FlowPath, ("conversation" = String, Path)), security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = OK, description = "How it stands", body = ConversationStep)))]
async fn get_conversation(
    State(app): State<App>,
    RunsConversation(runner, conversation): RunsConversation,
) -> ApiResult<Json<ConversationStep>> {
    let latest = app.touch_conversation(&runner.flow_id, &conversation).await;
    Ok(Json(app.conversation_step(&conversation.id, latest).await?))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Steps {
    /// The number of the first step wanted. The start is 0.
    from: Option<u32>,
    /// The default is 50.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// The start and each event, with what came of them, the oldest first.
#[utoipa::path(get, path = "/api/flows/{id}/conversations/{conversation}/events",
    params(FlowPath, ("conversation" = String, Path), Steps), security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = OK, description = "One page of them", body = StepPage)))]
async fn list_events(
    State(app): State<App>,
    RunsConversation(runner, conversation): RunsConversation,
    Query(Steps { from, limit }): Query<Steps>,
) -> ApiResult<Json<StepPage>> {
    let limit = page_size(limit)?;
    let latest = app.touch_conversation(&runner.flow_id, &conversation).await;
    let steps = app.store.steps(&conversation.id, from.unwrap_or(0), limit).await?;
    let next = steps.last().filter(|last| last.number < latest).map(|last| last.number + 1);
    Ok(Json(StepPage { steps, next }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Older {
    /// The `next` of the page before.
    before: Option<String>,
    /// The default is 50.
    #[param(minimum = 1, maximum = 200)]
    limit: Option<u32>,
}

/// The flow's conversations, the last to start first. A run token cannot list them.
#[utoipa::path(get, path = "/api/flows/{id}/conversations", params(FlowPath, Older), security(("token" = ["editor"])),
    responses((status = OK, description = "One page of them", body = ConversationPage)))]
async fn list_conversations(
    State(app): State<App>,
    _: CanEdit,
    FlowAccess(flow): FlowAccess,
    Query(Older { before, limit }): Query<Older>,
) -> ApiResult<Json<ConversationPage>> {
    let before = before.filter(|id| !id.is_empty());
    if before.as_ref().is_some_and(|id| !id.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        return Err(ApiError::BadRequest("`before` must be an id that the API gave.".into()));
    }
    Ok(Json(app.store.conversations(&flow.id, before.as_deref(), page_size(limit)?).await?))
}

/// Deletes a conversation and its events for ever.
#[utoipa::path(delete, path = "/api/flows/{id}/conversations/{conversation}",
    params(FlowPath, ("conversation" = String, Path)), security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = NO_CONTENT, description = "Done")))]
async fn delete_conversation(
    State(app): State<App>,
    RunsConversation(_, conversation): RunsConversation,
) -> ApiResult<StatusCode> {
    app.delete_conversation(&conversation.id).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Joining {
    /// The id of the conversation to go on with. Without it, one is started.
    conversation: Option<String>,
    /// With `conversation`, the number of the first step to be told again.
    from: Option<u32>,
    /// Without `conversation`, the id of the file's flow to start.
    flow: Option<String>,
}

/// A WebSocket that speaks VFDL's messages, for a flow of any format.
#[utoipa::path(get, path = "/api/flows/{id}/conversations/socket", params(FlowPath, Joining),
    security(("token" = ["editor"]), ("run_token" = [])),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
async fn open_conversation_socket(
    State(app): State<App>,
    RunsFlow(runner, flow): RunsFlow,
    Query(joining): Query<Joining>,
    upgrade: WebSocketUpgrade,
) -> ApiResult<Response> {
    let opening = match joining.conversation {
        Some(id) => Opening::Resume(app.conversation(&flow.id, &id).await?, joining.from),
        None => Opening::Start(flow.into(), NewConversation { flow: joining.flow, ..NewConversation::default() }),
    };
    let upgrade = upgrade.max_frame_size(MAX_EVENT_BYTES).max_message_size(MAX_EVENT_BYTES).read_buffer_size(4096);
    Ok(upgrade.on_upgrade(move |socket| converse(app, runner, opening, socket)))
}

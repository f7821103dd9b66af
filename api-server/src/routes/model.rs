use super::flows::FlowPath;
use crate::http::body::JsonBody;
use crate::http::error::{ApiError, ApiResult};
use crate::http::extract::{CanAdminister, CanReview, FlowAccess, SignedIn};
use crate::{App, Model};
use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, HeaderName};
use axum::response::{IntoResponse, Response};
use flow_core::run::{Asked, Heard, ModelCheck, ModelInfo};
use flow_core::secrets::Secrets;
use futures_util::{StreamExt, stream};
use tokio::sync::mpsc;

/// Which model the server talks to.
#[utoipa::path(get, path = "/api/model", tag = "model",
    responses((status = OK, description = "The model, or null if there is none", body = Option<ModelInfo>)))]
pub async fn get_model(State(app): State<App>, _: SignedIn) -> Json<Option<ModelInfo>> {
    Json(app.model.as_ref().map(|model| model.info().clone()))
}

/// Sends the model one small request.
#[utoipa::path(post, path = "/api/model/test", tag = "model", security(("token" = ["admin"])),
    responses((status = OK, description = "Its reply or why there is none, and the time taken", body = ModelCheck)))]
pub async fn test_model(State(app): State<App>, CanAdminister(person): CanAdminister) -> ApiResult<Json<ModelCheck>> {
    let model = model(&app)?;
    app.throttle.asker(&person.id)?;
    Ok(Json(model.check().await))
}

/// Puts a preview's open question to the model, without the flow's secrets. Closing the connection ends the request.
#[utoipa::path(post, path = "/api/flows/{id}/model/ask", tag = "model", params(FlowPath),
    security(("token" = ["reviewer"])),
    request_body(content = Object, description = "The `question` and its `prompt`, as the engine gave them"),
    responses((status = OK, body = String, content_type = "application/x-ndjson",
        description = "One object a line: any number with `words`, then one with `answer` or `failure`")))]
pub async fn ask_model(
    State(app): State<App>,
    CanReview(person): CanReview,
    FlowAccess(flow): FlowAccess,
    JsonBody(asked): JsonBody<Asked>,
) -> ApiResult<impl IntoResponse> {
    let model = model(&app)?.clone();
    app.throttle.asker(&person.id)?;
    let secrets = app.drafts.read(&flow, |_, document| Secrets::of(document.root())).await?;
    Ok(lines(|sender| async move {
        let outcome = model.ask(&asked, &secrets, |words| drop(sender.send(Heard::Words(words.into())))).await;
        drop(sender.send(outcome.map_or_else(Heard::Failure, Heard::Answer)));
    }))
}

/// What `asking` sends, as one line of JSON each.
pub fn lines<T, F>(asking: impl FnOnce(mpsc::UnboundedSender<T>) -> F) -> Response
where
    T: serde::Serialize + Send + 'static,
    F: Future<Output = ()> + Send + 'static,
{
    let (sender, mut heard) = mpsc::unbounded_channel();
    let asking = asking(sender);
    // The body drives the request, so that both end together.
    let heard = stream::select(
        stream::poll_fn(move |context| heard.poll_recv(context)),
        stream::once(asking).filter_map(|()| std::future::ready(None)),
    );
    let headers = [
        (CONTENT_TYPE, "application/x-ndjson"),
        (CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("x-accel-buffering"), "no"),
    ];
    (headers, Body::from_stream(heard.map(|it| serde_json::to_string(&it).map(|line| line + "\n")))).into_response()
}

pub fn model(app: &App) -> ApiResult<&Model> {
    let why = "This server has no model. Start it with --llm or TURNWISE_LLM.";
    app.model.as_ref().ok_or_else(|| ApiError::NotNow("no-model", why.into()))
}

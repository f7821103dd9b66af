use super::flows::FlowPath;
use crate::App;
use crate::http::extract::{FlowAccess, SignedIn};
use crate::limits::MAX_EDITOR_MESSAGE_BYTES;
use crate::live::{Manner, attend};
use axum::extract::ws::WebSocketUpgrade;
use axum::extract::{Query, State};
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Wanted {
    /// Send commits, presence and other changes as JSON, in place of bare numbers.
    #[serde(default)]
    events: bool,
}

/// A WebSocket that sends the draft's revision as a bare number, on connecting and after each commit.
#[utoipa::path(get, path = "/api/flows/{id}/live", params(FlowPath, Wanted),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
pub async fn watch_flow(
    State(app): State<App>,
    who: SignedIn,
    FlowAccess(flow): FlowAccess,
    Query(wanted): Query<Wanted>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let manner = if wanted.events { Manner::Events } else { Manner::Revisions };
    let upgrade = upgrade.max_frame_size(MAX_EDITOR_MESSAGE_BYTES).max_message_size(MAX_EDITOR_MESSAGE_BYTES);
    // The buffer is cleared at each poll, and by default is 128 kB.
    let upgrade = upgrade.read_buffer_size(1024);
    upgrade.on_upgrade(async move |socket| attend(app, who, &flow.id, manner, socket).await)
}

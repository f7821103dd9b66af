use super::flows::FlowPath;
use crate::App;
use crate::http::extract::{FlowAccess, SignedIn};
use crate::live::News;
use crate::store::Token;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use std::time::Duration;

/// How often the database is asked about commits made by other servers, and about sign-outs.
const HEARTBEAT: Duration = Duration::from_secs(10);

/// A WebSocket that sends the draft's revision as a bare number, on connecting and after each commit.
#[utoipa::path(get, path = "/api/flows/{id}/live", params(FlowPath),
    responses((status = SWITCHING_PROTOCOLS, description = "The socket is open")))]
pub async fn watch_flow(
    State(app): State<App>,
    SignedIn { token, .. }: SignedIn,
    FlowAccess(flow): FlowAccess,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.max_frame_size(1024).max_message_size(1024);
    upgrade.on_upgrade(async move |mut socket| {
        announce(&app, &token, &flow.id, &mut socket).await;
        socket.send(Message::Close(None)).await.ok();
    })
}

/// Ends when the socket, the sign-in or the flow does.
async fn announce(app: &App, token: &Token, id: &str, socket: &mut WebSocket) -> Option<()> {
    let mut announcements = app.live.listen();
    let mut heartbeat = tokio::time::interval_at(tokio::time::Instant::now() + HEARTBEAT, HEARTBEAT);
    let stored = async || Some(app.store.flow(id).await.ok()??.revision);
    let (mut revision, mut sent) = (stored().await?, None);
    loop {
        app.store.holder(token).await.ok()??;
        if Some(revision) > sent {
            socket.send(Message::text(revision.to_string())).await.ok()?;
            sent = Some(revision);
        }
        revision = loop {
            tokio::select! {
                heard = announcements.recv() => match heard {
                    Ok(News::Committed { flow_id, revision }) if *flow_id == *id => break revision,
                    Ok(News::AccessChanged) => break revision,
                    Ok(_) => {}
                    Err(_lagged) => break stored().await?,
                },
                _ = heartbeat.tick() => {
                    // Proxies close a socket that stays silent.
                    socket.send(Message::Ping(Default::default())).await.ok()?;
                    break stored().await?;
                }
                message = socket.recv() => drop(message?.ok()?),
            }
        };
    }
}

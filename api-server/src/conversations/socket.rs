//! A conversation's socket. Hearing, writing and checking access go on while a turn waits for the model.

use super::session::{Job, Opening, Session};
use crate::App;
use crate::http::error::ApiError;
use crate::http::running::Runner;
use crate::live::{HEARTBEAT, PATIENCE};
use crate::operating::metrics::{Counted, METRICS};
use crate::store::now;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use flow_core::run::{ClientMessage, Json, Narrator};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use serde_json::json;
use std::convert::Infallible;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout};

/// Events that may wait behind the one being handled.
const MOST_WAITING: usize = 32;
/// Of text, in the time of one heartbeat.
pub const MOST_MESSAGES: u32 = 500;
const MOST_UNWRITTEN: usize = 256;

pub(super) enum Stop {
    /// The client is told why.
    Refused(ApiError),
    /// As `Refused`, but nothing that is still to be written reaches the client.
    ShutOut(ApiError),
    Gone,
}

impl From<ApiError> for Stop {
    fn from(error: ApiError) -> Self {
        Self::Refused(error)
    }
}

/// Where messages wait to be written.
#[derive(Clone)]
pub(super) struct Outbox(mpsc::Sender<Message>);

impl Outbox {
    pub async fn send(&self, messages: impl Into<Vec<Json>>) -> Result<(), Stop> {
        let messages: Vec<Json> = messages.into();
        for message in messages {
            self.0.send(Message::text(message.to_string())).await.map_err(|_| Stop::Gone)?;
        }
        Ok(())
    }

    /// For what a later message makes up for. A client that is behind does without.
    pub fn offer(&self, message: &Json) {
        self.0.try_send(Message::text(message.to_string())).ok();
    }
}

pub(super) fn error_message(error: &ApiError, key: Option<&str>) -> Json {
    let mut message = json!({ "type": "error", "message": error.detail(), "code": error.status_and_code().1 });
    if let Some(key) = key {
        message["key"] = key.into();
    }
    message
}

/// Ends when the socket, the caller's access or the stored conversation does.
pub async fn converse(app: App, runner: Runner, opening: Opening, socket: WebSocket) {
    let _lease = app.drain.lease();
    let _counted = Counted::among(&METRICS.conversation_sockets);
    let (mut sink, mut stream) = socket.split();
    let ((outbox, mut unwritten), (jobs, waiting)) = (mpsc::channel(MOST_UNWRITTEN), mpsc::channel(MOST_WAITING));
    let outbox = Outbox(outbox);
    Narrator::greeting().iter().for_each(|message| outbox.offer(message));
    let Err(stop) = tokio::select! {
        biased;
        stop = guard(&app, &runner, &outbox) => stop,
        stop = write(&mut sink, &mut unwritten) => stop,
        stop = hear(&mut stream, &jobs, &outbox) => stop,
        stop = Session::hold(&app, &runner, opening, waiting, &outbox) => stop,
    };
    let farewell = async {
        while let (Stop::Refused(_), Ok(message)) = (&stop, unwritten.try_recv()) {
            sink.feed(message).await?;
        }
        if let Stop::Refused(error) | Stop::ShutOut(error) = &stop {
            let (status, reason) = error.status_and_code();
            let code = match error {
                ApiError::Stopping => close_code::AWAY,
                _ if status.is_server_error() => close_code::ERROR,
                _ => close_code::POLICY,
            };
            sink.feed(Message::text(error_message(error, None).to_string())).await?;
            sink.feed(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await?;
        }
        sink.close().await
    };
    timeout(HEARTBEAT, farewell).await.ok();
}

/// The command line may have ended the access, so the database is also asked at each heartbeat.
async fn guard(app: &App, runner: &Runner, outbox: &Outbox) -> Result<Infallible, Stop> {
    let mut access = app.live.access();
    loop {
        runner.check(app).await.map_err(Stop::ShutOut)?;
        if timeout(HEARTBEAT, access.changed()).await.is_err() {
            outbox.0.try_send(Message::Ping(Default::default())).ok();
        }
    }
}

async fn write(
    sink: &mut SplitSink<WebSocket, Message>,
    unwritten: &mut mpsc::Receiver<Message>,
) -> Result<Infallible, Stop> {
    loop {
        let message = unwritten.recv().await.ok_or(Stop::Gone)?;
        timeout(PATIENCE, sink.send(message)).await.ok().and_then(Result::ok).ok_or(Stop::Gone)?;
    }
}

async fn hear(
    stream: &mut SplitStream<WebSocket>,
    jobs: &mpsc::Sender<Job>,
    outbox: &Outbox,
) -> Result<Infallible, Stop> {
    let (mut counted_from, mut count) = (Instant::now(), 0);
    loop {
        let heard = timeout(PATIENCE, stream.next()).await.ok().flatten().and_then(Result::ok).ok_or(Stop::Gone)?;
        let Message::Text(text) = heard else { continue };
        if counted_from.elapsed() > HEARTBEAT {
            (counted_from, count) = (Instant::now(), 0);
        }
        count += 1;
        if count > MOST_MESSAGES {
            return Err(ApiError::Throttled(HEARTBEAT.as_secs()).into());
        }
        let reply = match ClientMessage::read(&text) {
            Ok(ClientMessage::Ignored) => continue,
            Ok(ClientMessage::Ping(ts)) => json!({ "type": "pong", "ts": ts, "server_ts": now() }),
            Ok(ClientMessage::Event(event, key)) => match jobs.try_send(Job { event, key }) {
                Ok(()) => continue,
                Err(refused) => error_message(&ApiError::Throttled(1), refused.into_inner().key.as_deref()),
            },
            Err(why) => error_message(&ApiError::BadRequest(why), None),
        };
        outbox.send([reply]).await?;
    }
}

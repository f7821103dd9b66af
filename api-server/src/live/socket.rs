//! One socket, from its welcome to its end.

use super::{News, Seat, written};
use crate::App;
use crate::http::extract::SignedIn;
use crate::operating::metrics::{Counted, METRICS};
use crate::store::StoreError;
use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use flow_core::sync::{Ending, Presence, Push, Report, Revision, Topic};
use futures_util::SinkExt;
use std::time::Duration;
use tokio::sync::broadcast::error::{RecvError, TryRecvError};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

/// How often the database is asked about what nobody has told of, such as a sign-out from the command line.
pub const HEARTBEAT: Duration = Duration::from_secs(5);
/// How long a socket may take over a message or a ping.
pub const PATIENCE: Duration = Duration::from_secs(30);
/// Between two heartbeats. The page sends at most ten a second.
pub const MOST_MESSAGES: u32 = 150;

/// With more sockets than this on a flow, writing each edit to each of them would hold up the saving of the next.
const CROWD: usize = 64;
/// How long their news is gathered for instead.
const GATHERING: Duration = Duration::from_millis(20);

/// What a socket is told.
#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    /// The draft's revision, as a bare number.
    Revisions,
    /// Each `Push`.
    Events,
}

enum Stop {
    Ended(Ending),
    /// It has missed messages, and must connect again to catch up.
    Behind,
    Misused(&'static str),
    /// The connection or the database has failed.
    Broken,
    /// The server is stopping.
    GoingAway,
}

impl From<StoreError> for Stop {
    fn from(error: StoreError) -> Self {
        tracing::warn!("a socket was closed: {error}");
        Self::Broken
    }
}

struct Guest {
    app: App,
    socket: WebSocket,
    manner: Manner,
    seat: Seat,
    who: SignedIn,
    /// The newest revision that has been sent as a bare number.
    sent: Option<Revision>,
    heard_at: Instant,
    /// Since the last heartbeat.
    messages: u32,
}

/// Ends when the socket, the sign-in or the flow does.
pub async fn attend(app: App, who: SignedIn, flow_id: &str, manner: Manner, socket: WebSocket) {
    // Seated before anything is read from the database, so that nothing falls between the two.
    let (seat, present) = app.live.enter(flow_id);
    let mut lease = app.drain.lease();
    let _counted = Counted::among(&METRICS.editor_sockets);
    let mut guest = Guest { app, socket, manner, seat, who, sent: None, heard_at: Instant::now(), messages: 0 };
    let Err(stop) = tokio::select! {
        stop = guest.serve(present) => stop,
        () = lease.ended() => Err(Stop::GoingAway),
    };
    let Guest { mut socket, seat, .. } = guest;
    drop(seat);
    let (code, reason) = match stop {
        Stop::Ended(_) => (close_code::NORMAL, ""),
        Stop::Behind => (close_code::AGAIN, "too far behind"),
        Stop::Misused(reason) => (close_code::POLICY, reason),
        Stop::GoingAway => (close_code::AWAY, "stopping"),
        Stop::Broken => (close_code::ERROR, ""),
    };
    let farewell = async {
        if let (Stop::Ended(ending), Manner::Events) = (stop, manner) {
            socket.feed(Message::Text(written(&Push::Ended(ending)))).await?;
        }
        socket.send(Message::Close(Some(CloseFrame { code, reason: reason.into() }))).await
    };
    timeout(HEARTBEAT, farewell).await.ok();
}

impl Guest {
    async fn serve(&mut self, present: Vec<Presence>) -> Result<std::convert::Infallible, Stop> {
        self.check_access().await?;
        let revision = self.stored_revision().await?;
        match self.manner {
            Manner::Revisions => self.announce(revision).await?,
            Manner::Events => self.push(&Push::Welcome { revision, you: self.who.person.clone(), present }).await?,
        }
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                // In this order, so that nothing more is told to someone who has just been shut out.
                biased;
                _ = self.seat.access.changed() => self.follow_access().await?,
                _ = self.seat.gaps.changed() => self.catch_up().await?,
                _ = heartbeat.tick() => self.beat().await?,
                message = self.socket.recv() => self.hear(message.and_then(Result::ok).ok_or(Stop::Broken)?)?,
                news = self.seat.news.recv() => self.pass_on(news).await?,
            }
        }
    }

    /// Returns whether the person has changed.
    async fn check_access(&mut self) -> Result<bool, Stop> {
        let Some(person) = self.app.store.holder(&self.who.token).await? else {
            let people = self.app.store.people().await?;
            let is_removed = people.iter().any(|person| person.id == self.who.person.id && person.is_removed);
            return Err(Stop::Ended(if is_removed { Ending::Removed } else { Ending::SignedOut }));
        };
        Ok(std::mem::replace(&mut self.who.person, person) != self.who.person)
    }

    async fn follow_access(&mut self) -> Result<(), Stop> {
        if self.check_access().await? && self.manner == Manner::Events {
            self.push(&Push::You(self.who.person.clone())).await?;
        }
        Ok(())
    }

    async fn stored_revision(&mut self) -> Result<Revision, Stop> {
        let flow = self.app.store.flow(&self.seat.flow_id).await?;
        flow.map(|flow| flow.revision).ok_or(Stop::Ended(Ending::FlowGone))
    }

    async fn catch_up(&mut self) -> Result<(), Stop> {
        if self.manner == Manner::Events {
            self.send(Topic::ALL.map(|topic| Message::Text(written(&Push::Changed(topic))))).await?;
        }
        let revision = self.stored_revision().await?;
        self.announce(revision).await
    }

    async fn beat(&mut self) -> Result<(), Stop> {
        // Or a tab whose network has gone would be shown as present for hours.
        if self.manner == Manner::Events && self.heard_at.elapsed() > PATIENCE {
            return Err(Stop::Broken);
        }
        self.messages = 0;
        self.follow_access().await?;
        self.send([Message::Ping(Default::default())]).await?;
        let revision = self.stored_revision().await?;
        self.announce(revision).await
    }

    fn hear(&mut self, message: Message) -> Result<(), Stop> {
        (self.heard_at, self.messages) = (Instant::now(), self.messages + 1);
        match message {
            _ if self.messages > MOST_MESSAGES => return Err(Stop::Misused("too many messages")),
            Message::Text(text) if self.manner == Manner::Events => {
                let Report::At(at) = serde_json::from_str(&text).map_err(|_| Stop::Misused("unknown message"))?;
                self.seat.show(&self.who.person.id, at);
            }
            _ => {}
        }
        Ok(())
    }

    async fn pass_on(&mut self, news: Result<News, RecvError>) -> Result<(), Stop> {
        match (self.manner, news) {
            (Manner::Events, Ok(first)) => {
                if self.seat.company() > CROWD {
                    tokio::time::sleep(GATHERING).await;
                }
                // All that waits goes in one write, so that a busy room costs less for each message.
                let mut waiting = vec![Message::Text(first.json)];
                loop {
                    match self.seat.news.try_recv() {
                        Ok(news) => waiting.push(Message::Text(news.json)),
                        Err(TryRecvError::Lagged(_)) => return Err(Stop::Behind),
                        Err(_) => return self.send(waiting).await,
                    }
                }
            }
            (Manner::Events, Err(_)) => Err(Stop::Behind),
            (Manner::Revisions, Ok(News { revision: None, .. })) => Ok(()),
            (Manner::Revisions, Ok(News { revision: Some(revision), .. })) => {
                self.check_access().await?;
                self.announce(revision).await
            }
            (Manner::Revisions, Err(_)) => self.beat().await,
        }
    }

    async fn announce(&mut self, revision: Revision) -> Result<(), Stop> {
        match self.manner {
            Manner::Events => self.push(&Push::Revision(revision)).await,
            Manner::Revisions if Some(revision) > self.sent => {
                self.sent = Some(revision);
                self.send([Message::text(revision.to_string())]).await
            }
            Manner::Revisions => Ok(()),
        }
    }

    async fn push(&mut self, push: &Push) -> Result<(), Stop> {
        self.send([Message::Text(written(push))]).await
    }

    async fn send(&mut self, messages: impl Into<Vec<Message>>) -> Result<(), Stop> {
        let (socket, messages) = (&mut self.socket, messages.into());
        let write = async {
            for message in messages {
                socket.feed(message).await?;
            }
            socket.flush().await
        };
        timeout(PATIENCE, write).await.map_err(|_| Stop::Behind)?.map_err(|_| Stop::Broken)
    }
}

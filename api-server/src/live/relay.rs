//! Carrying rumours between the servers that share a PostgreSQL. They only save waiting: the database has the
//! truth, and whenever one may have been lost, every open page is told to look again.

use super::rumour::{self, Rumour, Speaker};
use super::{Live, random};
use crate::store::{Store, StoreError, Wire};
use crate::{App, Services};
use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::sync::broadcast::{Receiver, error::TryRecvError};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

/// How often a server shows that it is alive.
const BEAT: Duration = Duration::from_secs(1);
/// A speaker that is silent for more is taken for dead. Beats are counted, so a stall here condemns nobody.
const MOST_SILENT_BEATS: u32 = 4;
/// For connecting, and for sending one notice.
const PATIENCE: Duration = Duration::from_secs(10);
const BEFORE_RECONNECTING: Duration = Duration::from_millis(250);

#[derive(Debug, thiserror::Error)]
enum Break {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error("the connection was closed")]
    Closed,
    #[error("the database is too slow")]
    Slow,
    #[error("notifications do not arrive, as happens behind a pooler in transaction mode")]
    Deaf,
    #[error("the server has stopped")]
    Stopped,
}

/// Returns once this server is listening. On SQLite it does nothing.
pub async fn join_other_servers(app: &App) -> Result<(), StoreError> {
    let Some(wire) = app.store.wire().await? else { return Ok(()) };
    let (relay, store) = (Relay::new(Arc::downgrade(app), app.live.clone(), wire), app.store.clone());
    tokio::spawn(async move {
        tokio::select! {
            () = store.closing() => {}
            () = keep_up(relay, &store) => {}
        }
    });
    Ok(())
}

async fn keep_up(mut relay: Relay, store: &Store) {
    loop {
        match relay.run().await {
            Err(Break::Stopped) => return,
            Err(why) => tracing::warn!("out of touch with the other servers, and connecting again: {why}"),
        }
        let (app, live) = (relay.app.clone(), relay.live.clone());
        drop(relay);
        live.dismiss(|_| true);
        relay = loop {
            sleep(BEFORE_RECONNECTING).await;
            match timeout(PATIENCE, store.wire()).await {
                _ if app.strong_count() == 0 => return,
                Ok(Ok(Some(wire))) => break Relay::new(app, live, wire),
                _ => {}
            }
        };
        relay.live.grapevine.spread(|| Rumour::Missed);
        relay.live.catch_up();
    }
}

/// One connection.
struct Relay {
    app: Weak<Services>,
    live: Live,
    wire: Wire,
    unsent: Receiver<Arc<str>>,
    me: Speaker,
    /// For how many beats each has been silent, this one included.
    speakers: HashMap<Speaker, u32>,
}

impl Relay {
    fn new(app: Weak<Services>, live: Live, wire: Wire) -> Self {
        let (unsent, me) = (live.grapevine.lines(), random());
        live.grapevine.spread(|| Rumour::RollCall);
        Self { app, live, wire, unsent, me, speakers: HashMap::from([(me, 0)]) }
    }

    async fn run(&mut self) -> Result<Infallible, Break> {
        let mut beats = interval(BEAT);
        beats.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                notice = self.wire.receive() => self.hear(&notice?.ok_or(Break::Closed)?)?,
                line = self.unsent.recv() => self.send(vec![line.map_err(|_| Break::Slow)?]).await?,
                _ = beats.tick() => self.beat().await?,
            }
            // One send can carry many rumours, so hearing must not get only one notice a turn.
            while let Some(notice) = self.wire.received() {
                self.hear(&notice)?;
            }
        }
    }

    /// With all else that waits, so that a busy server makes few round trips.
    async fn send(&mut self, mut lines: Vec<Arc<str>>) -> Result<(), Break> {
        loop {
            match self.unsent.try_recv() {
                Ok(line) => lines.push(line),
                Err(TryRecvError::Lagged(_)) => return Err(Break::Slow),
                Err(_) => break,
            }
        }
        for notice in rumour::notices(self.me, &lines) {
            timeout(PATIENCE, self.wire.send(&notice)).await.map_err(|_| Break::Slow)??;
        }
        Ok(())
    }

    async fn beat(&mut self) -> Result<(), Break> {
        self.speakers.values_mut().for_each(|silent| *silent += 1);
        let dead = self.speakers.extract_if(|_, silent| *silent > MOST_SILENT_BEATS);
        let dead: Vec<Speaker> = dead.map(|(speaker, _)| speaker).collect();
        if dead.contains(&self.me) {
            return Err(Break::Deaf);
        }
        if !dead.is_empty() {
            self.live.dismiss(|speaker| dead.contains(&speaker));
            // It may have died between a write and telling of it.
            self.live.catch_up();
        }
        self.send(Vec::new()).await
    }

    fn hear(&mut self, notice: &str) -> Result<(), Break> {
        let app = self.app.upgrade().ok_or(Break::Stopped)?;
        let Some((speaker, rumours)) = rumour::read(notice) else { return Ok(()) };
        if self.speakers.insert(speaker, 0).is_none() {
            self.live.grapevine.spread(|| Rumour::RollCall);
        }
        if speaker == self.me {
            return Ok(());
        }
        let live = &self.live;
        for rumour in rumours {
            match rumour {
                Rumour::Commit { flow, revision, push } => live.tell_of_commit(&flow, revision, push.into()),
                Rumour::Changed { flow, topic } => live.tell_of_change(&flow, topic),
                Rumour::Present { flow, presence } => live.rooms().show(&flow, Some(speaker), presence),
                Rumour::Left { flow, tab } => live.rooms().hide(&flow, tab),
                Rumour::Access => live.access.send_replace(()),
                Rumour::Conversation(id) => app.conversations.stir(&id),
                Rumour::RollCall => live.answer_roll_call(),
                Rumour::Missed => live.catch_up(),
            }
        }
        Ok(())
    }
}

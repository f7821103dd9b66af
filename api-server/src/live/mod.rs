//! Telling open pages what has happened. Each flow that someone has open is a room.

mod socket;

pub use socket::{HEARTBEAT, Manner, PATIENCE, attend};

use axum::extract::ws::Utf8Bytes;
use flow_core::edit::Edit;
use flow_core::sync::{Commit, Presence, Push, Revision, TabId, Topic, Whereabouts};
use flow_core::team::PersonId;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::{broadcast, watch};

/// How many messages a socket may fall behind by.
const BACKLOG: usize = 512;
/// A larger commit is announced, and fetched by those who want it.
const MAX_PUSH_BYTES: usize = 128 << 10;

/// A message for a room, written out once for all who are in it.
#[derive(Clone)]
struct News {
    json: Utf8Bytes,
    /// That of the commit that it tells of.
    revision: Option<Revision>,
}

fn written(push: &Push) -> Utf8Bytes {
    // None of its types can fail to be written.
    serde_json::to_string(push).unwrap_or_default().into()
}

struct Room {
    news: broadcast::Sender<News>,
    present: BTreeMap<TabId, Presence>,
    seats: usize,
}

impl Room {
    fn tell(&self, push: &Push) {
        // It fails only when nobody is listening.
        self.news.send(News { json: written(push), revision: None }).ok();
    }
}

#[derive(Clone)]
pub struct Live {
    rooms: Arc<Mutex<HashMap<String, Room>>>,
    access: watch::Sender<()>,
    tabs: Arc<AtomicU64>,
}

impl Live {
    pub fn new() -> Self {
        Self { rooms: Arc::default(), access: watch::Sender::new(()), tabs: Arc::default() }
    }

    pub fn committed(&self, flow_id: &str, commit: &Commit) {
        let Some(news) = self.rooms().get(flow_id).map(|room| room.news.clone()) else { return };
        let holds_file = commit.edits.iter().any(|edit| matches!(edit, Edit::Replace { .. }));
        let whole = (!holds_file).then(|| written(&Push::Commit(commit.clone())));
        let json = whole.filter(|json| json.len() <= MAX_PUSH_BYTES);
        let json = json.unwrap_or_else(|| written(&Push::Revision(commit.revision)));
        news.send(News { json, revision: Some(commit.revision) }).ok();
    }

    pub fn changed(&self, flow_id: &str, topic: Topic) {
        if let Some(room) = self.rooms().get(flow_id) {
            room.tell(&Push::Changed(topic));
        }
    }

    /// A sign-in has ended or a person has changed, so each socket must ask again whether it may stay open.
    pub fn access_changed(&self) {
        self.access.send_replace(());
    }

    /// Changes at each [`Self::access_changed`].
    pub fn access(&self) -> watch::Receiver<()> {
        self.access.subscribe()
    }

    /// A seat in the flow's room, and who was there when it was taken.
    fn enter(&self, flow_id: &str) -> (Seat, Vec<Presence>) {
        let mut rooms = self.rooms();
        let empty = || Room { news: broadcast::Sender::new(BACKLOG), present: BTreeMap::new(), seats: 0 };
        let room = rooms.entry(flow_id.into()).or_insert_with(empty);
        room.seats += 1;
        let seat = Seat {
            live: self.clone(),
            flow_id: flow_id.into(),
            tab: TabId(self.tabs.fetch_add(1, Ordering::Relaxed)),
            news: room.news.subscribe(),
            access: self.access(),
        };
        (seat, room.present.values().cloned().collect())
    }

    fn rooms(&self) -> MutexGuard<'_, HashMap<String, Room>> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One socket's place in a room, which it leaves by being dropped.
struct Seat {
    live: Live,
    flow_id: String,
    tab: TabId,
    news: broadcast::Receiver<News>,
    access: watch::Receiver<()>,
}

impl Seat {
    fn show(&self, person: &PersonId, mut at: Whereabouts) {
        at.selected.truncate(Whereabouts::MOST_SELECTED);
        let presence = Presence { tab: self.tab, person: person.clone(), at };
        if let Some(room) = self.live.rooms().get_mut(&self.flow_id) {
            room.present.insert(self.tab, presence.clone());
            room.tell(&Push::Present(presence));
        }
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut rooms = self.live.rooms();
        let Some(room) = rooms.get_mut(&self.flow_id) else { return };
        room.seats -= 1;
        if room.seats == 0 {
            rooms.remove(&self.flow_id);
        } else if room.present.remove(&self.tab).is_some() {
            room.tell(&Push::Left(self.tab));
        }
    }
}

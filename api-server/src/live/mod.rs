//! Telling open pages what has happened, on this server and through the relay on the others.

mod relay;
mod rooms;
mod rumour;
mod socket;

pub use relay::join_other_servers;
pub use rooms::BACKLOG;
pub use socket::{HEARTBEAT, MOST_MESSAGES, Manner, PATIENCE, attend};

use axum::extract::ws::Utf8Bytes;
use flow_core::edit::Edit;
use flow_core::sync::{Commit, Presence, Push, Revision, TabId, Topic, Whereabouts};
use flow_core::team::PersonId;
use rooms::Rooms;
use rumour::{Grapevine, Rumour, Speaker};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use tokio::sync::{broadcast, watch};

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

fn random() -> u64 {
    RandomState::new().hash_one(())
}

#[derive(Clone)]
pub struct Live {
    rooms: Arc<Mutex<Rooms>>,
    grapevine: Grapevine,
    /// Changes when news from another server may have been lost.
    gaps: watch::Sender<()>,
    access: watch::Sender<()>,
    tabs: Arc<AtomicU64>,
}

impl Live {
    pub fn new() -> Self {
        Self {
            rooms: Arc::default(),
            grapevine: Grapevine::new(),
            gaps: watch::Sender::new(()),
            access: watch::Sender::new(()),
            // Each server counts from a place of its own, among the numbers that JavaScript holds exactly.
            tabs: Arc::new(AtomicU64::new(random() >> 12)),
        }
    }

    pub fn committed(&self, flow_id: &str, commit: &Commit) {
        if !self.grapevine.is_heard() && self.rooms().news(flow_id).is_none() {
            return;
        }
        let revision = commit.revision;
        let holds_file = commit.edits.iter().any(|edit| matches!(edit, Edit::Replace { .. }));
        let whole = (!holds_file).then(|| written(&Push::Commit(commit.clone())));
        let bare = || written(&Push::Revision(revision));
        let json = whole.filter(|json| json.len() <= MAX_PUSH_BYTES).unwrap_or_else(bare);
        let rumour = |json: &str| Rumour::Commit { flow: flow_id.into(), revision, push: json.into() };
        if !self.grapevine.spread_if_it_fits(|| rumour(&json)) {
            self.grapevine.spread(|| rumour(&bare()));
        }
        self.tell_of_commit(flow_id, revision, json);
    }

    pub fn changed(&self, flow_id: &str, topic: Topic) {
        self.grapevine.spread(|| Rumour::Changed { flow: flow_id.into(), topic });
        self.tell_of_change(flow_id, topic);
    }

    /// Tells the other servers that a conversation has a new step, or has gone.
    pub fn conversation_changed(&self, id: &str) {
        self.grapevine.spread(|| Rumour::Conversation(id.into()));
    }

    /// A sign-in has ended or a person has changed, so each socket must ask again whether it may stay open.
    pub fn access_changed(&self) {
        self.grapevine.spread(|| Rumour::Access);
        self.access.send_replace(());
    }

    /// Changes at each [`Self::access_changed`].
    pub fn access(&self) -> watch::Receiver<()> {
        self.access.subscribe()
    }

    fn tell_of_commit(&self, flow_id: &str, revision: Revision, json: Utf8Bytes) {
        if let Some(news) = self.rooms().news(flow_id) {
            news.send(News { json, revision: Some(revision) }).ok();
        }
    }

    fn tell_of_change(&self, flow_id: &str, topic: Topic) {
        self.rooms().tell(flow_id, &Push::Changed(topic));
    }

    /// Has every socket read afresh all that it might have been told.
    fn catch_up(&self) {
        self.access.send_replace(());
        self.gaps.send_replace(());
    }

    /// The rooms must be locked meanwhile, so that this cannot come after the news that they have left.
    fn spread_presence(&self, flow_id: &str, presence: &Presence) {
        let rumour = |field| {
            let at = Whereabouts { field, ..presence.at.clone() };
            Rumour::Present { flow: flow_id.into(), presence: Presence { at, ..presence.clone() } }
        };
        if !self.grapevine.spread_if_it_fits(|| rumour(presence.at.field.clone())) {
            self.grapevine.spread(|| rumour(None));
        }
    }

    fn answer_roll_call(&self) {
        for (flow_id, _, presence) in self.rooms().present().filter(|(_, speaker, _)| speaker.is_none()) {
            self.spread_presence(flow_id, presence);
        }
    }

    /// Takes the people of those other servers out of every room.
    fn dismiss(&self, is_gone: impl Fn(Speaker) -> bool) {
        let mut rooms = self.rooms();
        let gone = rooms.present().filter(|(_, speaker, _)| speaker.is_some_and(&is_gone));
        let gone: Vec<_> = gone.map(|(flow_id, _, presence)| (flow_id.to_owned(), presence.tab)).collect();
        gone.into_iter().for_each(|(flow_id, tab)| rooms.hide(&flow_id, tab));
    }

    /// A seat in the flow's room, and who was there when it was taken.
    fn enter(&self, flow_id: &str) -> (Seat, Vec<Presence>) {
        let (news, present) = self.rooms().enter(flow_id);
        let seat = Seat {
            live: self.clone(),
            flow_id: flow_id.into(),
            tab: TabId(self.tabs.fetch_add(1, Ordering::Relaxed)),
            news,
            gaps: self.gaps.subscribe(),
            access: self.access(),
        };
        (seat, present)
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One socket's place in a room, which it leaves by being dropped.
struct Seat {
    live: Live,
    flow_id: String,
    tab: TabId,
    news: broadcast::Receiver<News>,
    gaps: watch::Receiver<()>,
    access: watch::Receiver<()>,
}

impl Seat {
    /// How many sockets this server has in the room.
    fn company(&self) -> usize {
        self.live.rooms().news(&self.flow_id).map_or(0, broadcast::Sender::receiver_count)
    }

    fn show(&self, person: &PersonId, mut at: Whereabouts) {
        at.selected.truncate(Whereabouts::MOST_SELECTED);
        let presence = Presence { tab: self.tab, person: person.clone(), at };
        let mut rooms = self.live.rooms();
        self.live.spread_presence(&self.flow_id, &presence);
        rooms.show(&self.flow_id, None, presence);
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut rooms = self.live.rooms();
        self.live.grapevine.spread(|| Rumour::Left { flow: self.flow_id.clone(), tab: self.tab });
        rooms.leave(&self.flow_id, self.tab);
    }
}

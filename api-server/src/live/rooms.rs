//! Each flow that someone has open, on this server or another, is a room.

use super::rumour::Speaker;
use super::{News, written};
use flow_core::sync::{Presence, Push, TabId};
use std::collections::{BTreeMap, HashMap};
use tokio::sync::broadcast;

/// How many messages a socket may fall behind by.
pub const BACKLOG: usize = 512;

struct Room {
    news: broadcast::Sender<News>,
    /// With the server that has told of each, unless it is on this one.
    present: BTreeMap<TabId, (Option<Speaker>, Presence)>,
    /// This server's sockets.
    seats: usize,
}

impl Room {
    fn tell(&self, push: &Push) {
        if self.seats > 0 {
            self.news.send(News { json: written(push), revision: None }).ok();
        }
    }

    fn is_empty(&self) -> bool {
        self.seats == 0 && self.present.is_empty()
    }
}

#[derive(Default)]
pub struct Rooms(HashMap<String, Room>);

impl Rooms {
    /// None if no socket here would hear it.
    pub fn news(&self, flow_id: &str) -> Option<&broadcast::Sender<News>> {
        self.0.get(flow_id).filter(|room| room.seats > 0).map(|room| &room.news)
    }

    pub fn tell(&self, flow_id: &str, push: &Push) {
        if let Some(room) = self.0.get(flow_id) {
            room.tell(push);
        }
    }

    /// Returns the news from now on, and who is there.
    pub fn enter(&mut self, flow_id: &str) -> (broadcast::Receiver<News>, Vec<Presence>) {
        let room = self.open(flow_id);
        room.seats += 1;
        (room.news.subscribe(), room.present.values().map(|(_, presence)| presence.clone()).collect())
    }

    pub fn leave(&mut self, flow_id: &str, tab: TabId) {
        self.open(flow_id).seats -= 1;
        self.hide(flow_id, tab);
    }

    pub fn show(&mut self, flow_id: &str, speaker: Option<Speaker>, presence: Presence) {
        let room = self.open(flow_id);
        let before = room.present.insert(presence.tab, (speaker, presence.clone()));
        // An answer to a roll call is seldom news.
        if speaker.is_none() || before.is_none_or(|(_, before)| before != presence) {
            room.tell(&Push::Present(presence));
        }
    }

    pub fn hide(&mut self, flow_id: &str, tab: TabId) {
        let Some(room) = self.0.get_mut(flow_id) else { return };
        if room.present.remove(&tab).is_some() {
            room.tell(&Push::Left(tab));
        }
        if room.is_empty() {
            self.0.remove(flow_id);
        }
    }

    /// Everyone, with their flow and their server.
    pub fn present(&self) -> impl Iterator<Item = (&str, Option<Speaker>, &Presence)> {
        self.0.iter().flat_map(|(id, room)| room.present.values().map(move |(from, tab)| (id.as_str(), *from, tab)))
    }

    fn open(&mut self, flow_id: &str) -> &mut Room {
        let empty = || Room { news: broadcast::Sender::new(BACKLOG), present: BTreeMap::new(), seats: 0 };
        self.0.entry(flow_id.into()).or_insert_with(empty)
    }
}

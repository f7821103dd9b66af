//! What one server tells the others. A notice is its speaker's id and then a line of JSON for each rumour.

use crate::store::Wire;
use flow_core::sync::{Presence, Revision, TabId, Topic};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::sync::broadcast;

/// How many rumours may wait to be sent.
const BACKLOG: usize = 2048;
/// Leaves room for the speaker's id.
const MAX_LINE_BYTES: usize = Wire::MAX_BYTES - 32;

/// A server, for as long as one connection of its lasts. So nothing that a speaker says is missed unnoticed.
pub type Speaker = u64;

/// Servers of two releases meet during an upgrade, so variants may be added but not changed.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rumour {
    /// `push` is what pages are sent.
    Commit {
        flow: String,
        revision: Revision,
        push: String,
    },
    Changed {
        flow: String,
        topic: Topic,
    },
    Present {
        flow: String,
        presence: Presence,
    },
    Left {
        flow: String,
        tab: TabId,
    },
    Access,
    Conversation(String),
    /// Asks every server who is present.
    RollCall,
    /// The speaker's server has been cut off, and some of what it had to tell is lost.
    Missed,
}

/// Where rumours wait. Adding one never waits and never fails, so no request depends on the wire.
#[derive(Clone)]
pub struct Grapevine(broadcast::Sender<Arc<str>>);

impl Grapevine {
    pub fn new() -> Self {
        Self(broadcast::Sender::new(BACKLOG))
    }

    /// Never, on SQLite.
    pub fn is_heard(&self) -> bool {
        self.0.receiver_count() > 0
    }

    pub fn spread(&self, rumour: impl FnOnce() -> Rumour) {
        self.spread_if_it_fits(rumour);
    }

    pub fn spread_if_it_fits(&self, rumour: impl FnOnce() -> Rumour) -> bool {
        if !self.is_heard() {
            return true;
        }
        let line = serde_json::to_string(&rumour()).ok().filter(|line| line.len() <= MAX_LINE_BYTES);
        line.map(|line| self.0.send(line.into())).is_some()
    }

    pub fn lines(&self) -> broadcast::Receiver<Arc<str>> {
        self.0.subscribe()
    }
}

/// As few notices as will hold `lines`, and at least one.
pub fn notices(speaker: Speaker, lines: &[Arc<str>]) -> Vec<String> {
    let (mut full, mut notice) = (Vec::new(), speaker.to_string());
    for line in lines {
        if notice.len() + 1 + line.len() > Wire::MAX_BYTES {
            full.push(std::mem::replace(&mut notice, speaker.to_string()));
        }
        notice.extend(["\n", line]);
    }
    full.push(notice);
    full
}

/// What a newer release says and this one does not know is left out.
pub fn read(notice: &str) -> Option<(Speaker, impl Iterator<Item = Rumour>)> {
    let mut lines = notice.split('\n');
    Some((lines.next()?.parse().ok()?, lines.filter_map(|line| serde_json::from_str(line).ok())))
}

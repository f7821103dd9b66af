//! Tabs that work as the page does, over a network that delays, reorders, repeats and loses anything.
//!
//! Among other edits, each tab types words of its own into one shared text. Every such word must be there at the
//! end, once, unless someone chose to take it out.

use super::{Server, flow};
use fastrand::Rng;
use flow_core::Document;
use flow_core::edit::{Address, Conflict, Edit, Rebase};
use flow_core::geometry::Point;
use flow_core::intent::Intent;
use flow_core::sync::{Batch, Commit, Inbox, Push, Replica, Resolution, Revision};
use flow_core::tree::{Key, KeyMaker};
use flow_core::view::Flow;
use serde_json::json;
use std::collections::BTreeSet;

const TABS: usize = 4;

#[derive(Clone)]
enum Packet {
    Request {
        number: u32,
        after: Revision,
        batch: Option<Batch>,
    },
    Reply {
        number: u32,
        commits: Vec<Commit>,
        refused: Option<(Batch, Conflict)>,
    },
    /// As JSON.
    Push(String),
}

struct Tab {
    replica: Replica,
    inbox: Inbox,
    is_connected: bool,
    /// The number of the request that it is waiting on.
    awaited: Option<u32>,
}

struct World {
    random: Rng,
    server: Server,
    tabs: [Tab; TABS],
    /// Each with the tab that it is from or for.
    network: Vec<(usize, Packet)>,
    counter: u32,
    typed: BTreeSet<String>,
    /// Undone by their author, or given up in a conflict.
    withdrawn: BTreeSet<String>,
    conflicts: usize,
}

fn shared_text(document: &Document) -> &str {
    document.root().text("system_prompt").unwrap()
}

fn words(text: &str) -> BTreeSet<String> {
    text.split_whitespace().filter(|word| word.starts_with('#')).map(Into::into).collect()
}

fn random_intent(flow: &Flow, random: &mut Rng) -> Intent {
    let spot = Point::new(random.u8(..).into(), 0.0);
    let (Some(node), Some(other)) = (random.choice(flow.nodes()), random.choice(flow.nodes())) else {
        return Intent::AddNode { kind: flow.shape.palette()[0], at: spot, pin: Vec::new() };
    };
    let words = format!("{} the caller and ask for their {}.", random.alphabetic(), random.alphabetic());
    match random.u8(..8) {
        0 | 1 => Intent::AddNode { kind: random.choice(flow.shape.palette()).unwrap(), at: spot, pin: Vec::new() },
        2 => Intent::Delete(vec![node.key]),
        3 => Intent::Connect { from: node.key, row: random.usize(..3), to: other.key },
        4 => Intent::Move(vec![(node.key, spot)]),
        5 => Intent::RenameNode { node: node.key, id: random.alphabetic().into() },
        _ => Intent::Set { at: Address::new(node.key, &["instruction"]), value: json!(words) },
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let (server, replicas) = Server::with_tabs();
        let tabs = replicas.map(|replica| Tab { replica, inbox: Inbox::default(), is_connected: true, awaited: None });
        let (network, counter, typed, withdrawn, conflicts) = Default::default();
        let mut world =
            Self { random: Rng::with_seed(seed), server, tabs, network, counter, typed, withdrawn, conflicts };
        let places: String = (0..TABS).map(|tab| format!("From{tab} to{tab} stop{tab} ")).collect();
        world.write_shared(0, &places);
        world.tabs[0].replica.end_typing();
        world.settle();
        // Without that first edit in anyone's undo history.
        for (tab, seed) in world.tabs.iter_mut().zip(100..) {
            tab.replica = Replica::new(world.server.document.clone(), tab.replica.revision(), seed);
        }
        world
    }

    fn number(&mut self) -> u32 {
        self.counter += 1;
        self.counter
    }

    fn perform(&mut self, tab: usize, intent: &Intent) {
        let replica = &mut self.tabs[tab].replica;
        let typing = if let Intent::Set { at, .. } = intent { Some(at.clone()) } else { None };
        _ = replica.perform(flow(replica).key, intent, typing);
    }

    fn write_shared(&mut self, tab: usize, text: &str) {
        self.perform(tab, &Intent::Set { at: Address::new(Key::ROOT, &["system_prompt"]), value: json!(text) });
    }

    /// `text`, with a new word in the tab's own place.
    fn with_word(&mut self, tab: usize, text: &str) -> String {
        let word = format!("#{tab}-{}", self.number());
        self.typed.insert(word.clone());
        text.replace(&format!(" to{tab} "), &format!(" {word} to{tab} "))
    }

    fn type_in_source(&mut self, tab: usize) {
        let base = self.tabs[tab].replica.document().export().unwrap();
        let typed = self.with_word(tab, &base);
        let (replica, mut keys) = (&mut self.tabs[tab].replica, KeyMaker::seeded(self.random.u64(..)));
        let edit = replica.document().retype(&base, &typed, Rebase::Merge, &mut keys).unwrap();
        replica.apply(edit.into_iter().collect()).unwrap();
    }

    /// The words that `act` takes out of the tab's text.
    fn losing(&mut self, tab: usize, act: impl FnOnce(&mut Replica)) -> BTreeSet<String> {
        let replica = &mut self.tabs[tab].replica;
        let before = words(shared_text(replica.document()));
        act(replica);
        &before - &words(shared_text(replica.document()))
    }

    fn travel(&mut self, tab: usize, step: fn(&mut Replica) -> Result<Vec<Edit>, Conflict>) {
        for word in self.losing(tab, |replica| _ = step(replica)) {
            assert!(word.starts_with(&format!("#{tab}-")) || self.withdrawn.contains(&word), "{tab} undid {word}");
            self.withdrawn.insert(word);
        }
    }

    fn resolve(&mut self, tab: usize) {
        let Some(held) = self.tabs[tab].replica.held().first().cloned() else { return };
        self.conflicts += 1;
        if self.random.bool() {
            let lost = self.losing(tab, |replica| replica.resolve(Resolution::KeepMine));
            let shown = words(&held.conflict.theirs.unwrap_or_default());
            assert!(lost.is_subset(&shown), "{tab} overwrote {lost:?} unseen");
            self.withdrawn.extend(lost);
        } else {
            let standing = words(shared_text(self.tabs[tab].replica.document()));
            self.withdrawn.extend(&words(&serde_json::to_string(&held.batch).unwrap()) - &standing);
            self.tabs[tab].replica.resolve(Resolution::KeepTheirs);
        }
    }

    fn push(&mut self, tab: usize, push: &Push) {
        if self.tabs[tab].is_connected {
            self.network.push((tab, Packet::Push(serde_json::to_string(push).unwrap())));
        }
    }

    fn reconnect(&mut self, tab: usize) {
        (self.tabs[tab].is_connected, self.tabs[tab].inbox) = (true, Inbox::default());
        self.push(tab, &Push::Revision(self.server.log.len() as Revision));
    }

    /// Takes in what has been pushed, and sends or fetches if it is not waiting on a request.
    fn work(&mut self, index: usize) {
        let number = self.number();
        let Tab { replica, inbox, awaited, .. } = &mut self.tabs[index];
        replica.receive(&inbox.take_after(replica.revision())).unwrap();
        if awaited.is_none() && (replica.has_pending() || inbox.has_gap_after(replica.revision())) {
            *awaited = Some(number);
            let request = Packet::Request { number, after: replica.revision(), batch: replica.next_to_send() };
            self.network.push((index, request));
        }
    }

    fn deliver(&mut self, (index, packet): (usize, Packet)) {
        let tab = &mut self.tabs[index];
        match packet {
            Packet::Request { number, after, batch } => {
                let known = self.server.log.len();
                let refused = batch.and_then(|batch| self.server.take(&batch).err().map(|why| (batch, why)));
                if let Some(commit) = self.server.log.get(known).cloned() {
                    let is_large = matches!(commit.edits[..], [Edit::Replace { .. }]);
                    let push = if is_large { Push::Revision(commit.revision) } else { Push::Commit(commit) };
                    (0..TABS).for_each(|tab| self.push(tab, &push));
                }
                let commits = self.server.log[after as usize..].to_vec();
                self.network.push((index, Packet::Reply { number, commits, refused }));
            }
            Packet::Reply { number, commits, refused } if tab.awaited == Some(number) => {
                tab.awaited = None;
                tab.replica.receive(&commits).unwrap();
                refused.into_iter().for_each(|(batch, conflict)| tab.replica.refuse(batch, conflict).unwrap());
            }
            Packet::Reply { .. } => {}
            Packet::Push(json) => match serde_json::from_str(&json).unwrap() {
                Push::Commit(commit) => tab.inbox.hear(commit),
                Push::Revision(revision) => tab.inbox.announce(revision),
                other => panic!("{other:?}"),
            },
        }
    }

    fn carry_something(&mut self) {
        let Some(place) = self.random.choice(0..self.network.len()) else { return };
        let packet = self.network.remove(place);
        match self.random.u8(..10) {
            0 => return,
            1 => self.network.push(packet.clone()),
            _ => {}
        }
        self.deliver(packet);
    }

    fn step(&mut self) {
        let tab = self.random.usize(..TABS);
        match self.random.u8(..64) {
            0..4 => {
                let text = shared_text(self.tabs[tab].replica.document()).to_owned();
                let text = self.with_word(tab, &text);
                self.write_shared(tab, &text);
            }
            4..8 => {
                let intent = random_intent(flow(&self.tabs[tab].replica), &mut self.random);
                self.perform(tab, &intent);
            }
            8 if self.random.bool() => self.type_in_source(tab),
            9 => self.travel(tab, Replica::undo),
            10 => self.travel(tab, Replica::redo),
            11 | 12 => self.resolve(tab),
            13 => self.tabs[tab].is_connected = false,
            14 | 15 => self.reconnect(tab),
            // A request times out, though it may yet arrive.
            16 | 17 => self.tabs[tab].awaited = None,
            18..30 => self.work(tab),
            _ => self.carry_something(),
        }
    }

    /// The network mends, and everyone answers their conflicts.
    fn settle(&mut self) {
        for tab in 0..TABS {
            self.tabs[tab].awaited = None;
            self.reconnect(tab);
        }
        for _ in 0..1000 {
            std::mem::take(&mut self.network).into_iter().for_each(|packet| self.deliver(packet));
            for tab in 0..TABS {
                self.resolve(tab);
                self.work(tab);
            }
            if self.network.is_empty() && self.tabs.iter().all(|tab| tab.replica.unsaved().next().is_none()) {
                return;
            }
        }
        panic!("the tabs never came to rest");
    }
}

/// Returns how many words were kept, and how many conflicts were answered.
fn simulate(seed: u64) -> (usize, usize) {
    let mut world = World::new(seed);
    let start = world.server.document.clone();
    (0..400).for_each(|_| world.step());
    world.settle();

    let truth = &world.server.document;
    for Tab { replica, .. } in &mut world.tabs {
        let mut follower = start.clone();
        follower.apply(&replica.take_journal()).unwrap();
        for copy in [replica.document(), &follower] {
            assert_eq!((copy.export().unwrap(), copy.snapshot()), (truth.export().unwrap(), truth.snapshot()));
        }
    }
    let (text, kept) = (shared_text(truth), &world.typed - &world.withdrawn);
    for word in &kept {
        assert_eq!(text.split_whitespace().filter(|its| its == word).count(), 1, "{word} in {text}");
    }
    (kept.len(), world.conflicts)
}

#[test]
fn tabs_on_a_bad_network_end_up_the_same_and_lose_nothing() {
    let seeds = std::env::var("TURNWISE_SEEDS").map_or(60, |count| count.parse().unwrap());
    let run = |seed| std::panic::catch_unwind(|| simulate(seed)).map_err(|_| seed);
    let outcomes: Vec<_> = (0..seeds).map(run).collect();
    let failed: Vec<_> = outcomes.iter().filter_map(|outcome| outcome.err()).collect();
    assert!(failed.is_empty(), "seeds {failed:?}");
    let (kept, conflicts): (Vec<_>, Vec<_>) = outcomes.into_iter().flatten().unzip();
    assert!(kept.iter().sum::<usize>() > 10 * kept.len() && conflicts.iter().sum::<usize>() > conflicts.len());
}

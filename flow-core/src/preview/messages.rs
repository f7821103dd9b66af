//! What a page and a preview say to each other.

use super::Line;
use crate::document::Document;
use crate::run::{Answer, Asked, CallSite, Event, Mocks, Move, Response, Setup, Status, Time, Widget};
use crate::testing::Test;
use crate::tree::Key;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Request {
    pub act: Act,
    pub decider: Decider,
    pub now: Time,
}

/// Who answers where the runtime would ask a model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decider {
    Designer,
    Model,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Act {
    /// Follows the file and the decider as they now are, and starts if need be.
    Refresh,
    Start(Setup),
    Send(Event),
    Answer(Answer),
    /// To before a line's `stop`, or else by one step.
    Back(Option<usize>),
    /// Takes a line's step again. None is the start.
    Again(Option<usize>),
    /// For this preview alone. None leaves the call without one.
    Mock(String, Option<Response>),
    /// Goes back to the file's mock of that name.
    ForgetMock(String),
    /// Replays the test of that name, as far as it goes as expected and one step more.
    OpenTest(String),
    /// Asks for the conversation as a test.
    Record,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Update {
    /// So many lines stay, and `lines` follow them.
    pub kept: usize,
    pub lines: Vec<Line>,
    pub scene: Scene,
    /// The visitor's words, if they were refused or taken back.
    pub unsent: Option<String>,
    /// The answer to [`Act::Record`].
    pub test: Option<Test>,
}

/// All that is shown apart from the transcript.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Scene {
    /// The id of the [`crate::run::Mode`] that runs it, for whoever chose that to fill in.
    pub mode: String,
    pub setup: Setup,
    pub status: Status,
    pub widgets: Vec<Widget>,
    pub moves: Vec<Move>,
    pub variables: Vec<Watched>,
    pub open: Option<Open>,
    pub here: Option<Key>,
    /// Nodes and edges, in no order.
    pub path: Vec<Key>,
    pub trouble: Option<Trouble>,
    /// Nothing can be sent until the trouble is mended.
    pub is_stuck: bool,
    pub can_go_back: bool,
    pub calls: Vec<CallSite>,
    pub mocks: Mocks,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Watched {
    pub name: String,
    /// As it would be typed, without secrets.
    pub text: String,
    /// In the last turn.
    pub is_changed: bool,
}

/// What the turn waits for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Open {
    pub asked: Asked,
    /// Whether the verdict's criteria make a difference here.
    pub weighs_criteria: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub why: String,
    /// The node or edge at fault.
    pub place: Option<Key>,
}

impl Trouble {
    /// `key` is any entry of the file.
    pub(super) fn at(document: Option<&Document>, key: Option<Key>, why: String) -> Self {
        let Some(document) = document else { return Self { why, place: None } };
        let view = document.view();
        let is_drawn = |key: &Key| view.node(*key).is_some() || view.flows().iter().any(|it| it.edge(*key).is_some());
        let around = || document.get(key?)?.ancestors().map(|at| at.key()).find(is_drawn);
        Self { why, place: key.filter(is_drawn).or_else(around) }
    }
}

//! What a format supplies in order to run, and that with its type erased.

use super::{CallSite, Event, Fault, Halt, Json, Mode, Setup, Standing, Turn, Variables};
use crate::dialect;
use crate::document::Document;
use crate::tree::Key;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::any::Any;
use std::sync::Arc;

/// One file, made ready to run.
///
/// `start` and `handle` are written straight through. When the host leaves a question open they are cut short, and
/// later run again from the same state with the answers so far. So they depend on nothing but their arguments.
pub trait Engine: Send + Sync + 'static {
    /// It names nodes by key, and must stay usable with an engine made from a later edit of the file.
    type State: Clone + Serialize + DeserializeOwned + Send + Sync + 'static;

    /// What people are told that the conversation runs on.
    const NAME: &'static str;

    /// Whether it gives a socket's messages itself, as [`super::Effect::Sent`]. If not, [`super::Narrator`] derives them.
    const SENDS_MESSAGES: bool = false;

    /// Whether it passes through nodes at which the flow's own engine asks for a decision. It then takes the id of any
    /// exit as a choice, and a test's decisions at the nodes that it passes are not held against it.
    const FOLDS_NODES: bool = false;

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<Self::State, Halt>;

    fn handle(&self, state: &mut Self::State, event: &Event, turn: &mut Turn<'_>) -> Result<(), Halt>;

    fn standing(&self, state: &Self::State) -> Standing;

    fn calls(&self) -> Vec<CallSite>;

    /// Events worth trying, apart from those on offer, in the search for uncovered edges: an answer that is valid,
    /// and one for each branch that it will decide.
    fn trials(&self, state: &Self::State) -> Vec<Event>;

    /// Sets of variables with which a conversation that begins at the edge's source may take it.
    fn presets(&self, edge: Key) -> Vec<Variables>;
}

/// The runtime would refuse the file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{why}")]
pub struct Unrunnable {
    pub why: String,
    /// The entry at fault.
    pub key: Option<Key>,
}

/// Any [`Engine`]. It is cheap to clone, and serves any number of conversations.
#[derive(Clone)]
pub struct Program(pub(super) Arc<dyn AnyEngine>);

impl Program {
    pub fn new(engine: impl Engine) -> Self {
        Self(Arc::new(engine))
    }

    /// On the engine that the flow remembers.
    pub fn of(document: &Document) -> Result<Self, Unrunnable> {
        Self::on(document, document.mode())
    }

    /// `mode` is one of its dialect's.
    pub fn on(document: &Document, mode: &Mode) -> Result<Self, Unrunnable> {
        dialect::runtime(document.dialect()).load(document, mode)
    }

    pub fn engine_name(&self) -> &'static str {
        self.0.name()
    }

    /// See [`Engine::SENDS_MESSAGES`].
    pub fn sends_messages(&self) -> bool {
        self.0.sends_messages()
    }

    /// See [`Engine::FOLDS_NODES`].
    pub fn folds_nodes(&self) -> bool {
        self.0.folds_nodes()
    }

    pub fn calls(&self) -> Vec<CallSite> {
        self.0.calls()
    }

    /// See [`Engine::presets`].
    pub fn presets(&self, edge: Key) -> Vec<Variables> {
        self.0.presets(edge)
    }
}

/// A turn makes a new one, so a copy of a conversation shares it.
pub(super) type State = Arc<dyn Any + Send + Sync>;

pub(super) trait AnyEngine: Send + Sync {
    fn name(&self) -> &'static str;
    fn sends_messages(&self) -> bool;
    fn folds_nodes(&self) -> bool;
    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<State, Halt>;
    fn handle(&self, state: &State, event: &Event, turn: &mut Turn<'_>) -> Result<State, Halt>;
    fn standing(&self, state: &State) -> Option<Standing>;
    fn calls(&self) -> Vec<CallSite>;
    fn trials(&self, state: &State) -> Vec<Event>;
    fn presets(&self, edge: Key) -> Vec<Variables>;
    fn save(&self, state: &State) -> Option<Json>;
    fn restore(&self, saved: Json) -> Result<State, serde_json::Error>;
}

impl<E: Engine> AnyEngine for E {
    fn name(&self) -> &'static str {
        E::NAME
    }

    fn sends_messages(&self) -> bool {
        E::SENDS_MESSAGES
    }

    fn folds_nodes(&self) -> bool {
        E::FOLDS_NODES
    }

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<State, Halt> {
        Ok(Arc::new(Engine::start(self, setup, turn)?))
    }

    fn handle(&self, state: &State, event: &Event, turn: &mut Turn<'_>) -> Result<State, Halt> {
        let own: Option<&E::State> = state.downcast_ref();
        let mut state = own.ok_or_else(|| Fault::new("The file is now in another format. Start again."))?.clone();
        Engine::handle(self, &mut state, event, turn)?;
        Ok(Arc::new(state))
    }

    fn standing(&self, state: &State) -> Option<Standing> {
        Some(Engine::standing(self, state.downcast_ref()?))
    }

    fn calls(&self) -> Vec<CallSite> {
        Engine::calls(self)
    }

    fn trials(&self, state: &State) -> Vec<Event> {
        state.downcast_ref().map(|state| Engine::trials(self, state)).unwrap_or_default()
    }

    fn presets(&self, edge: Key) -> Vec<Variables> {
        Engine::presets(self, edge)
    }

    fn save(&self, state: &State) -> Option<Json> {
        serde_json::to_value(state.downcast_ref::<E::State>()?).ok()
    }

    fn restore(&self, saved: Json) -> Result<State, serde_json::Error> {
        Ok(Arc::new(serde_json::from_value::<E::State>(saved)?))
    }
}

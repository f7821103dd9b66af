//! Runs a file as Turing's server would.

mod actions;
mod branches;
mod bundle;
mod events;
mod guardrails;
mod plans;
mod prompts;
mod run;
mod standing;
mod state;
mod sub_flows;
mod trials;
mod triggers;
mod variants;
mod waits;
mod walk;

use super::Turing;
use crate::dialect::Runtime;
use crate::document::Document;
use crate::run::{CallSite, Engine, Event, Fault, Halt, Mode, Program, Setup, Standing, Turn, Unrunnable, Variables};
use crate::tree::Key;
use bundle::Bundle;
use run::Run;
use state::State;

impl Runtime for Turing {
    fn engine_name(&self, _: &Mode) -> &'static str {
        Bundle::NAME
    }

    fn load(&self, document: &Document, _: &Mode) -> Result<Program, Unrunnable> {
        let bundle = Bundle::of(document.root());
        if bundle.flows().next().is_none() {
            return Err(Unrunnable { why: "This file holds no flow.".into(), key: None });
        }
        Ok(Program::new(bundle))
    }
}

impl Engine for Bundle {
    type State = State;

    const NAME: &'static str = "Turing";

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<State, Halt> {
        let first = match setup.node {
            Some(key) => self.node(key).ok_or_else(|| Fault::new("That node is not in the file."))?,
            None => {
                let flow = self.flows().find(|flow| setup.flow.is_none_or(|key| key == flow.key()));
                flow.ok_or_else(|| Fault::new("That flow is not in the file."))?.start()?
            }
        };
        let mut state = State::new(first.key(), &setup.conversation_id);
        Run::new(self, &mut state, turn, first).start(&setup.variables)?;
        Ok(state)
    }

    fn handle(&self, state: &mut State, event: &Event, turn: &mut Turn<'_>) -> Result<(), Halt> {
        let gone = || Fault::new("The node that the conversation was at has been deleted. Step back or start again.");
        let node = self.node(state.at).ok_or_else(gone)?;
        Run::new(self, state, turn, node).handle(event)
    }

    fn standing(&self, state: &State) -> Standing {
        standing::of(self, state)
    }

    fn calls(&self) -> Vec<CallSite> {
        trials::calls(self)
    }

    fn trials(&self, state: &State) -> Vec<Event> {
        self.node(state.at).map(|node| trials::at(self, node, state)).unwrap_or_default()
    }

    fn presets(&self, edge: Key) -> Vec<Variables> {
        self.source_of(edge).map(|node| trials::presets(node, edge)).unwrap_or_default()
    }
}

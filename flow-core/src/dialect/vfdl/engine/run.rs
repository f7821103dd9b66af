//! The handling of one event: entering states, setting variables, and ending.

use super::Runner;
use super::session::{Phase, Screen, Session, Visit};
use super::state::{Exit, State};
use crate::check::names::quoted;
use crate::dialect::vfdl::END;
use crate::run::{Effect, Fault, Halt, Json, Turn, Variables};
use crate::tree::Key;
use serde_json::json;
use std::sync::Arc;

pub struct Run<'r, 't> {
    pub runner: &'r Runner,
    pub session: &'r mut Session,
    pub turn: &'r mut Turn<'t>,
    pub state: State<'r>,
    /// The model is due a turn, in which this is what it is to do.
    pub instruction: Option<String>,
    ending: Option<Ending>,
}

/// An end that has been reached, and is announced once the agent has spoken.
struct Ending {
    phase: Phase,
    edge: Option<Key>,
    why: String,
}

impl<'r, 't> Run<'r, 't> {
    pub fn new(runner: &'r Runner, session: &'r mut Session, turn: &'r mut Turn<'t>, state: State<'r>) -> Self {
        // An edit may have taken the gate away.
        session.is_pending = session.is_pending && state.gate().is_some();
        Self { runner, session, turn, state, instruction: None, ending: None }
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.turn.warn(self.state.key(), text);
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.turn.note(self.state.key(), text);
    }

    pub fn take(&mut self, Exit { edge, target }: Exit<'_>, why: String) {
        match self.runner.state_named(target) {
            Some(state) => self.enter(state, edge, why),
            None if target == END => {
                self.warn(format!("The real engine does not know `{END}`. Lead this exit to a state without exits."));
                self.instruction = None;
                self.ending = Some(Ending { phase: Phase::Closed, edge, why });
            }
            None => {
                self.session.is_pending = false;
                self.warn(format!("There is no state called {}.", quoted(target)));
                self.turn.stayed(format!("{why} Its exit leads nowhere."));
            }
        }
    }

    pub fn enter(&mut self, state: State<'r>, edge: Option<Key>, why: String) {
        self.state = state;
        self.session.is_pending = false;
        self.session.visit = Visit { state: state.key(), variables: self.session.variables.clone() };
        self.turn.moved(state.place(), edge, why);
        self.remark_on_entry();
        let artifact = state.artifact(&self.session.variables);
        if let Some(artifact) = artifact.clone() {
            self.session.screen = Some(Screen { visit: self.session.visit.clone(), filled: Variables::new() });
            self.send_artifact(artifact.into());
        }
        self.send_state(artifact);
        self.brief_agent();
        let (phase, why) = match state.name() {
            END => (Phase::Closed, format!("The flow has reached `{END}`.")),
            name if state.is_ending() => {
                let name = quoted(name);
                (
                    Phase::Complete,
                    format!("{name} has no exits and no tools. The agent talks on until the visitor leaves."),
                )
            }
            _ => return,
        };
        self.ending = Some(Ending { phase, edge: None, why });
    }

    /// Stores a value and tells the client. None removes the variable.
    fn store(&mut self, name: &str, value: Option<&Json>) -> Result<(), Fault> {
        self.turn.set(name, value.cloned())?;
        let variables = Arc::make_mut(&mut self.session.variables);
        match value {
            Some(value) => variables.insert(name.into(), value.clone()),
            None => variables.shift_remove(name),
        };
        self.send("flow_variable", json!({ "key": name, "value": value }));
        let has_field = self.state.fields().any(|field| field.text("id") == Some(name));
        // Before the first state is entered there is no form yet.
        if let Some(screen) = self.session.screen.as_mut().filter(|_| has_field) {
            screen.filled.insert(name.into(), value.cloned().into());
            self.send_artifact(json!({ "artifact_type": "field_update", "field_id": name, "value": value }));
        }
        Ok(())
    }

    pub fn set(&mut self, name: &str, value: &Json) -> Result<(), Fault> {
        self.store(name, Some(value))?;
        self.remark_on_value(name, value);
        Ok(())
    }

    /// Sets variables for the host, to which null means none.
    pub fn preset(&mut self, variables: &Variables) -> Result<(), Fault> {
        variables.iter().try_for_each(|(name, value)| self.store(name, Some(value).filter(|value| !value.is_null())))
    }

    pub fn is_closing(&self) -> bool {
        self.ending.as_ref().is_some_and(|ending| ending.phase == Phase::Closed)
    }

    /// Gives the model the turns that it is due, and announces the end if that has been reached.
    pub fn finish(mut self) -> Result<(), Halt> {
        self.let_agent_speak()?;
        let Some(Ending { phase, edge, why }) = self.ending.take() else { return Ok(()) };
        if std::mem::replace(&mut self.session.phase, phase) == Phase::Running {
            self.remark_on_end();
            self.send("flow_end", json!({ "reason": "completed", "variables": self.session.variables }));
            self.turn.tell(Effect::Ended { edge, why });
        }
        Ok(())
    }
}

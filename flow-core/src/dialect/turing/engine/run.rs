//! The handling of one event: moving the cursor and changing slots, and telling of both.

use super::bundle::{Bundle, Exit, Node};
use super::state::State;
use crate::dialect::turing::template;
use crate::limits::MAX_VALUE_BYTES;
use crate::run::{Alternative, Choice, Decision, Fault, Halt, Json, Message, Prompt, Turn, Variables};
use std::sync::Arc;

pub type Ran<T = ()> = Result<T, Halt>;

pub struct Run<'r, 't> {
    pub bundle: &'r Bundle,
    pub state: &'r mut State,
    pub turn: &'r mut Turn<'t>,
    /// Where the cursor is.
    pub node: Node<'r>,
    /// Turing hands its walk a model only in answer to a message.
    pub has_model: bool,
    /// The node has no way on, and that has been told.
    pub is_stuck: bool,
    /// A routine has just been queued. This is its result, unless that does not come in time.
    pub queued: Option<Option<String>>,
}

impl<'r, 't> Run<'r, 't> {
    pub fn new(bundle: &'r Bundle, state: &'r mut State, turn: &'r mut Turn<'t>, node: Node<'r>) -> Self {
        Self { bundle, state, turn, node, has_model: false, is_stuck: false, queued: None }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.turn.note(self.node.key(), text);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.turn.warn(self.node.key(), text);
    }

    pub fn arrive(&mut self, node: Node<'r>, by: Option<&Exit>, why: impl Into<String>) {
        (self.node, self.is_stuck) = (node, false);
        (self.state.at, self.state.approval) = (node.key(), None);
        self.turn.moved(node.place(), by.map(|exit| exit.key), why);
    }

    /// Stays where there is no such edge, or it leads nowhere.
    pub fn follow(&mut self, exit: Option<&Exit>, why: impl Into<String>) {
        if let Some(target) = exit.and_then(|exit| self.node.target(exit)) {
            self.arrive(target, exit, why);
        } else if !std::mem::replace(&mut self.is_stuck, true) {
            let fault =
                if exit.is_some() { "has an edge to a node that does not exist" } else { "has no edge to take" };
            self.turn.stayed(why);
            self.warn(format!("{} {fault}, so the conversation stays there.", self.node.name()));
        }
    }

    pub fn go_next(&mut self, why: impl Into<String>) {
        self.follow(self.node.next(), why);
    }

    pub fn set(&mut self, name: &str, value: &str) -> Ran {
        if self.state.slot(name) != Some(value) {
            self.turn.set(name, Some(value.into()))?;
            self.state.slots.insert(name.into(), value.into());
        }
        Ok(())
    }

    pub fn remove(&mut self, name: &str) -> Ran {
        if self.state.slots.shift_remove(name).is_some() {
            self.turn.set(name, None)?;
        }
        Ok(())
    }

    pub fn fill_in(&self, text: &str) -> Ran<String> {
        let filled = template::filled_in(text, MAX_VALUE_BYTES, |name| self.state.slot(name).unwrap_or(""));
        let why =
            || format!("A text of {} would grow past the limit of {} kB.", self.node.name(), MAX_VALUE_BYTES >> 10);
        Ok(filled.ok_or_else(|| Fault::at(self.node.key(), why()))?)
    }

    /// What a model chooses here. None if there is none.
    pub fn decide(
        &mut self,
        about: String,
        alternatives: Vec<Alternative>,
        likely: Choice,
        prompt: impl FnOnce(&State, &[Message]) -> Prompt,
    ) -> Ran<Option<Choice>> {
        if !self.has_model {
            return Ok(None);
        }
        let decision = Decision {
            at: self.node.place(),
            about,
            alternatives: alternatives.into_iter().map(Arc::new).collect(),
            otherwise: None,
            likely: Some(likely),
            is_unprompted: false,
        };
        let state = &*self.state;
        Ok(self.turn.decide(decision, |history| prompt(state, history))?.map(|verdict| verdict.choice))
    }

    /// Why `decide` gave nothing, as the start of a sentence.
    pub fn no_model(&self) -> &'static str {
        match self.has_model {
            true => "There is no model",
            false => "Turing has no model at hand as a flow starts, or after a pause, an approval, a form or a routine",
        }
    }
}

pub fn alternative(id: &str, label: &str, description: &str, exit: Option<&Exit>) -> Alternative {
    let edge = exit.map(|exit| exit.key);
    Alternative { id: id.into(), label: label.into(), description: description.into(), parameters: Json::Null, edge }
}

pub fn choice(id: &str) -> Choice {
    Choice { id: id.into(), values: Variables::new() }
}

/// The id of the alternative for choosing nothing, apart from those of the others.
pub fn none_among(alternatives: &[Alternative]) -> String {
    crate::naming::unused_name("none", |id| alternatives.iter().any(|other| other.id.eq_ignore_ascii_case(id)))
}

pub fn one(name: &str, value: impl Into<Json>) -> Variables {
    Variables::from_iter([(name.into(), value.into())])
}

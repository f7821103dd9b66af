//! One turn of a conversation, and each move from node to node.

use super::graph::{Exit, Graph, Node};
use super::judge::{Occasion, STAY};
use super::state::{Datum, Interruption, Scope, State, Values};
use super::templates::{Template, Work};
use crate::check::names::{did_you_mean, nearest, quoted};
use crate::dialect::superdialog::loaded::Class;
use crate::run::{Choice, Criteria, Effect, Fault, Halt, Message, Turn, Variables, Verdict};
use minijinja::Value;
use std::sync::Arc;

/// So many exits in a row may lead back to their own node.
pub const MOST_SELF_LOOPS: u8 = 2;

pub struct Machine<'m, 't> {
    pub engine: &'m super::GraphEngine,
    pub flow: &'m Graph,
    /// Always the node of `state`.
    pub node: &'m Node,
    pub state: &'m mut State,
    pub turn: &'m mut Turn<'t>,
    pub work: Work,
}

/// Sets a variable, and tells of it if that changes it.
pub fn assign(variables: &mut Values, turn: &mut Turn<'_>, name: &str, datum: Arc<Datum>) -> Result<(), Fault> {
    if variables.get(name).is_none_or(|old| !Arc::ptr_eq(old, &datum) && old.json != datum.json) {
        turn.set(name, Some(datum.json.clone()))?;
    }
    variables.insert(name, datum);
    Ok(())
}

pub fn ending(node: &Node) -> Effect {
    Effect::Ended { edge: None, why: ["“", &node.title, "” is an ending."].concat() }
}

impl<'m> Machine<'m, '_> {
    pub fn note(&mut self, text: impl Into<String>) {
        self.turn.note(self.state.node, text);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.turn.warn(self.state.node, text);
    }

    /// As in the runtime, a template that fails is left as it is written. `what` starts the sentence that says so.
    pub fn render(&mut self, template: &Template, what: std::fmt::Arguments<'_>) -> String {
        let scope = Scope { variables: self.state.variables.clone(), environment: self.flow.environment.clone() };
        template.render(Value::from_object(scope), &self.work).unwrap_or_else(|why| {
            self.warn(format!("{what} is left as it is written, braces and all: {why}."));
            template.source().into()
        })
    }

    pub fn collect(&mut self, values: Variables) -> Result<(), Fault> {
        for (name, value) in values {
            let datum = Datum::new(value);
            self.state.here().slots.insert(&name, datum.clone());
            assign(&mut self.state.variables, self.turn, &name, datum)?;
        }
        Ok(())
    }

    /// The runtime does not go on from its first node, even from a router.
    pub fn open(&mut self) -> Result<(), Halt> {
        self.turn.moved(self.node.place.clone(), None, "The conversation starts here.");
        self.run_actions(&self.node.on_enter)?;
        if self.node.class == Class::Router {
            self.note("A router at the start says nothing, and chooses an exit only once the visitor has spoken.");
        }
        self.arrive()
    }

    pub fn hear(&mut self, words: &str) -> Result<(), Halt> {
        self.turn.remember(Message::Visitor(words.into()));
        if self.runs_out_of_turns()? {
            return Ok(());
        }
        match self.judge(Occasion::Reply, None)? {
            Some(verdict) => self.follow(verdict),
            None => self.stay("There is no model to choose an exit.".into(), None),
        }
    }

    /// A turn whose judge has already chosen.
    pub fn obey(&mut self, name: &str, args: &Variables) -> Result<(), Halt> {
        if self.runs_out_of_turns()? {
            return Ok(());
        }
        self.follow(Choice { id: name.into(), values: args.clone() }.into())
    }

    /// Counts the turn, and takes the fallback if it is one too many.
    fn runs_out_of_turns(&mut self) -> Result<bool, Halt> {
        let node = self.node;
        self.state.turns += 1;
        let Some(most) = node.max_turns.filter(|most| self.state.turns > *most) else { return Ok(false) };
        let Some(exit) = node.exits.iter().find(|exit| exit.is_fallback && exit.target.is_some()) else {
            return Ok(false);
        };
        let why =
            format!("This was turn {}, and “{}” allows only {most}, so it fell back.", self.state.turns, node.title);
        self.take(exit, why)?;
        if self.node.class == Class::Router || self.node.moves_on {
            self.warn("After a fallback SuperDialog does not move on by itself, so it waits here for the visitor.");
        }
        self.arrive().map(|()| true)
    }

    fn follow(
        &mut self,
        Verdict { choice: Choice { id, mut values }, reply, criteria, .. }: Verdict,
    ) -> Result<(), Halt> {
        let node = self.node;
        if id == STAY || id.is_empty() {
            let brief = values.shift_remove(super::judge::BRIEF_REPLY).and_then(|it| it.as_str().map(String::from));
            self.collect(values)?;
            return self.stay("No exit fits what was said.".into(), brief.filter(|it| !it.is_empty()).or(reply));
        }
        self.collect(values)?;
        let Some(exit) = self.flow.exit_named(node, &id) else {
            let why = self.why_not(&id);
            self.warn(why);
            return self.stay(format!("{} leads nowhere from here.", quoted(&id)), reply);
        };
        let refusal = match criteria {
            Criteria::Unmet if node.has_criteria => "the node's criteria are not met",
            Criteria::Insisting if node.has_criteria && !node.allows_skip => "the node's criteria cannot be skipped",
            _ if exit.is_loop_at(node) && self.state.self_loops >= MOST_SELF_LOOPS => {
                "the node has already led back to itself twice in a row"
            }
            _ => "",
        };
        if !refusal.is_empty() {
            return self.stay(format!("“{}” is not taken, as {refusal}.", exit.offer.label), reply);
        }
        if exit.is_loop_at(node) {
            self.warn("Once the visitor has spoken, the default adapter does not offer an exit back to the same node.");
        }
        if self.flow.is_global(exit) {
            self.state.interrupted.push(Interruption { node: self.state.node, turns: self.state.turns });
        }
        self.take(exit, ["“", &exit.offer.label, "” was chosen."].concat())?;
        self.chain()
    }

    /// Why a choice that is no valid exit does nothing.
    pub fn why_not(&self, id: &str) -> String {
        let name = quoted(id);
        if self.node.exits.iter().chain(&self.flow.globals).any(|exit| exit.id() == id && exit.target.is_none()) {
            format!("The exit {name} has no target, so it cannot be taken.")
        } else if self.flow.tools_at(self.node).any(|tool| tool.name == id) {
            format!("SuperDialog offers the tool {name} to the model, but does not run it.")
        } else {
            let hint = did_you_mean(nearest(id, self.flow.valid_exits(self.node).map(Exit::id)));
            format!("This node has no exit {name}{}", if hint.is_empty() { "." } else { &hint })
        }
    }

    /// Moves along the exit, and perhaps back to an interrupted node. Nothing is said yet.
    pub fn take(&mut self, exit: &'m Exit, why: String) -> Result<(), Halt> {
        let from = self.node;
        let broken =
            |what: String| Fault::at(exit.key, format!("SuperDialog fails on the exit {}: {what}.", quoted(exit.id())));
        if exit.is_reserved {
            return Err(broken("it uses that name itself".into()).into());
        }
        let missing = || broken(format!("no node has the id {}", quoted(exit.target.as_deref().unwrap_or_default())));
        let to = self.flow.target(exit).ok_or_else(missing)?;
        self.run_actions(&from.on_exit)?;
        self.run_actions(&exit.actions)?;
        self.state.here().left_by = Some(exit.key);
        self.state.self_loops = if exit.is_loop_at(from) { self.state.self_loops.saturating_add(1) } else { 0 };
        (self.node, self.state.node, self.state.turns) = (to, to.place.node, 0);
        self.state.here().count += 1;
        self.turn.moved(to.place.clone(), Some(exit.key), why);
        self.run_actions(&to.on_enter)?;
        self.return_from_dead_end();
        Ok(())
    }

    fn return_from_dead_end(&mut self) {
        let side = self.node;
        if side.class == Class::Final || side.exits.iter().any(|exit| exit.target.is_some() && !exit.is_fallback) {
            return;
        }
        let Some(Interruption { node, turns }) = self.state.interrupted.pop() else { return };
        let Some((flow, back)) = self.engine.find(node) else { return };
        if side.class != Class::Router {
            self.warn("The visitor never hears this node: it has no exit, so SuperDialog goes straight back.");
        }
        (self.flow, self.node, self.state.node, self.state.turns) = (flow, back, node, turns);
        let why = format!("“{}” has no exit, so the conversation returns to where it was interrupted.", side.title);
        self.turn.moved(back.place.clone(), None, why);
    }

    /// Speaks at the node where the turn ends.
    pub fn arrive(&mut self) -> Result<(), Halt> {
        self.speak()?;
        if self.node.class == Class::Final {
            self.turn.tell(ending(self.node));
        }
        Ok(())
    }
}

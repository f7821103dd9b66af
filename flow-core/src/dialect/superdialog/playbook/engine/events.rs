//! What each event means to a playbook, and those that only a host raises.

use super::machine::Machine;
use crate::check::names::quoted;
use crate::run::{Choice, Event, Fault, Halt, Message};
use crate::tree::Key;

const EVENTS: &str = "A playbook takes only `say`, `tool` with a rule or an interrupt, `set`, `wait` for a silence, \
                      and `ui_event` with `webhook.NAME` or `timer.NAME`.";

impl Machine<'_, '_> {
    pub fn handle(&mut self, event: &Event) -> Result<(), Halt> {
        match event {
            Event::Say(words) => {
                self.turn.remember(Message::Visitor(words.clone()));
                self.take_turn(None)
            }
            Event::Tool { name, args } => self.take_turn(Some(Choice { id: name.clone(), values: args.clone() })),
            Event::Set(given) => Ok(self.set(given)?),
            Event::Wait(_) => self.hear_silence(&[]),
            Event::Ui { action, .. } if matches!(action.split_once('.'), Some(("webhook" | "timer", _))) => {
                self.run_handler(action)
            }
            Event::Ui { .. } | Event::Resume(_) | Event::Approve(_) | Event::SwitchFlow { .. } => {
                Err(Fault::new(EVENTS).into())
            }
        }
    }

    /// `edges` are those that the graph would take, if a test has named them.
    pub fn hear_silence(&mut self, edges: &[Key]) -> Result<(), Halt> {
        let target = self.book.origin.as_ref().and_then(|origin| origin.target(*edges.last()?));
        let is_prompt = target.is_some_and(|node| self.book.is_silence(node.place.node));
        self.state.visit.silences += 1;
        let count = self.state.visit.silences;
        match &self.book.playbook.policies.silence {
            None => self.turn.stayed("The playbook does nothing about a silence."),
            Some(policy) if count <= policy.max_prompts => {
                let why = format!("This is silence {count} of the {} that are allowed.", policy.max_prompts);
                match is_prompt {
                    true => self.pass_along(edges, &why),
                    false => self.turn.stayed(why),
                }
                if let Some(prompt) = policy.prompts.get(count as usize - 1) {
                    if prompt.contains("{{") {
                        self.warn("A playbook does not fill in the variables of a silence prompt.");
                    }
                    self.say(prompt.clone());
                }
            }
            Some(policy) if policy.then.is_empty() => self.turn.stayed("The playbook has no more prompts for silence."),
            Some(policy) => {
                self.is_muted = true;
                self.go(&policy.then, if is_prompt { &[] } else { edges }, "The visitor has been silent too often.")?;
                self.settle()?;
            }
        }
        Ok(())
    }

    fn run_handler(&mut self, event: &str) -> Result<(), Halt> {
        let Some(handler) = self.book.playbook.handlers.iter().find(|handler| handler.on == event) else {
            self.turn.stayed(format!("Nothing handles {}.", quoted(event)));
            return Ok(());
        };
        self.is_muted = true;
        self.note(format!("{} handles {}.", quoted(&handler.id), quoted(event)));
        let ran = self.run_pipeline(&handler.pipeline, false)?;
        self.blame(&ran)?;
        if let Some(target) = ran.target {
            self.go(target, &[], &ran.why)?;
        }
        self.settle()
    }
}

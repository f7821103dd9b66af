//! What each event does, and the reply that follows it.

use super::guardrails::Reception;
use super::prompts;
use super::run::{Ran, Run};
use super::state::{Wait, as_text};
use crate::check::names::quoted;
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::java;
use crate::run::{Effect, Event, Fault, Json, Message, Variables, Voice};

const TAKES: &str = "A Turing flow takes `say`, `submit`, `resume`, `approve`, `wait`, `set` and `switch_flow`. It calls \
                     its tools itself.";

impl Run<'_, '_> {
    pub fn start(&mut self, variables: &Variables) -> Ran {
        self.arrive(self.node, None, "The conversation starts here.");
        if !self.node.flow.chat.is_enabled() {
            self.warn("This flow is turned off, so Turing would not start it.");
        }
        self.change(variables)?;
        if self.node.step.is(NodeType::Start) {
            self.leave_start();
        } else {
            // It stands for the middle of a conversation, where a message would have led here.
            self.has_model = true;
        }
        self.go_on(Reception::Usual)
    }

    pub fn leave_start(&mut self) {
        self.go_next(format!("The flow {} begins.", quoted(self.node.flow.name())));
    }

    pub fn handle(&mut self, event: &Event) -> Ran {
        let is_overdue = self.is_approval_overdue();
        match event {
            Event::Say(text) => self.hear(text),
            Event::Ui { action, data } if action == "option_select" => {
                self.hear(&as_text(data.get("selected_id").unwrap_or(&Json::Null)))
            }
            Event::Ui { action, data } if action == Event::FORM_SUBMIT => self.submit(data),
            Event::Resume(body) => self.resume(body),
            Event::Approve(_) | Event::Wait(_) if is_overdue => self.expire_approval(),
            Event::Approve(decision) => self.approve(decision),
            Event::Wait(_) => self.look_at_routine(),
            Event::Set(variables) => self.change(variables).and_then(|()| self.look_at_routine()),
            Event::SwitchFlow { flow, preserve_memory } => self.switch_flow(flow, *preserve_memory),
            Event::Tool { .. } | Event::Ui { .. } => Err(Fault::new(TAKES).into()),
        }
    }

    fn hear(&mut self, message: &str) -> Ran {
        self.turn.remember(Message::Visitor(message.into()));
        self.has_model = true;
        if self.state.has_ended {
            return self.trigger(message);
        }
        if self.is_approval_overdue() {
            return self.expire_approval();
        }
        if matches!(self.state.wait(self.node), Some(Wait::Resume | Wait::Approval)) {
            self.turn.stayed(format!("{} is waiting, so the message changes nothing.", self.node.name()));
            return Ok(());
        }
        let reception = if self.node.asks() { self.capture(message)? } else { Reception::Usual };
        self.follow_conditions()?;
        self.go_on(reception)
    }

    /// Null removes a slot.
    fn change(&mut self, variables: &Variables) -> Ran {
        variables.iter().try_for_each(|(name, value)| match value {
            Json::Null => self.remove(name),
            _ => self.set(name, &as_text(value)),
        })
    }

    /// As Turing's own routes write slots, where null is empty text.
    fn write(&mut self, values: &Variables) -> Ran {
        let mut named = values.iter().filter(|(name, _)| !java::is_blank(name));
        named.try_for_each(|(name, value)| self.set(name, &as_text(value)))
    }

    fn submit(&mut self, values: &Variables) -> Ran {
        self.write(values)?;
        if !self.node.is_form() || self.state.has_ended {
            self.note("No form is open, so the values are only stored.");
            return self.look_at_routine();
        }
        if !self.state.satisfies(self.node) {
            self.turn.stayed("A required field of the form is still empty.");
            return Ok(());
        }
        self.go_next("The form was sent with every required field.");
        self.go_on(Reception::Usual)
    }

    /// `body` holds the slots, or is the body of Turing's own request.
    fn resume(&mut self, body: &Variables) -> Ran {
        let (updates, reason) = (body.get("slotUpdates"), body.get("resumeReason"));
        match updates {
            Some(Json::Object(updates)) => self.write(updates)?,
            None if reason.is_none() => self.write(body)?,
            None | Some(Json::Null) => {}
            Some(_) => return Err(Fault::new("`slotUpdates` must hold names and their values.").into()),
        }
        match self.state.wait(self.node) {
            Some(Wait::Approval) if self.is_approval_overdue() => return self.expire_approval(),
            Some(Wait::Resume | Wait::Approval) => {}
            _ => {
                self.note("The conversation is not paused, so there is nothing to resume.");
                return self.look_at_routine();
            }
        }
        let reason = reason.and_then(Json::as_str).map(|reason| format!(", for the reason {}", quoted(reason)));
        self.go_next(format!("The conversation was resumed{}.", reason.unwrap_or_default()));
        self.go_on(Reception::Usual)
    }

    /// Walks as far as it can, and then replies.
    pub fn go_on(&mut self, reception: Reception<'_>) -> Ran {
        let received_at = self.node.key();
        if !reception.ends_flow() {
            self.walk()?;
            self.deliver_routines()?;
        }
        let is_at_end = self.node.step.is(NodeType::End) && self.state.callers.is_empty();
        self.state.has_ended = is_at_end || reception.ends_flow();
        let has_moved_on = matches!(reception, Reception::Refused) && self.node.key() != received_at;
        self.reply(if has_moved_on { Reception::Usual } else { reception })?;
        if self.state.has_ended {
            let why = match is_at_end {
                true if self.has_model => "and Turing records its slots as a submission",
                true => "but not in answer to a message, so Turing records no submission",
                false => "as abandoned, since it has no end node",
            };
            self.turn.tell(Effect::Ended { edge: None, why: format!("The flow ends at {}, {why}.", self.node.name()) });
        }
        Ok(())
    }

    pub fn reply(&mut self, reception: Reception<'_>) -> Ran {
        let (bundle, node, state) = (self.bundle, self.node, &*self.state);
        if let Reception::Abandoned { handoff: Some(text), .. } = reception {
            self.turn.say(node.key(), text.into(), Voice::Scripted);
        } else if state.wait(node).is_none() {
            match self.turn.compose(node.place(), |history| prompts::reply(bundle, node, state, reception, history))? {
                Some(words) => self.turn.say(node.key(), words, Voice::Model),
                None if node.asks() && !state.has_ended => {
                    let text = self.fill_in(&prompts::goal(node, state))?;
                    self.turn.say(node.key(), text, Voice::Described);
                }
                None => {}
            }
        }
        Ok(())
    }
}

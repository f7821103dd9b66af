//! What becomes of the visitor's message at a question.

use super::prompts;
use super::run::{Ran, Run, alternative, choice, one};
use super::state::as_text;
use crate::check::names::quoted;
use crate::dialect::turing::graph::written_by;
use crate::dialect::turing::{java, matching, validation};
use crate::run::{Alternative, Choice};
use serde_json::json;

const ANSWERED: &str = "answered";
const NOT_ANSWERED: &str = "not_answered";
const OFF_TOPIC: &str = "off_topic";
const ABANDONED: &str = "abandoned";

/// How a message was taken, as far as the reply depends on it.
#[derive(Clone, Copy)]
pub enum Reception<'r> {
    Usual,
    Refused,
    Abandoned { handoff: Option<&'r str>, has_end: bool },
}

impl Reception<'_> {
    /// Whether the flow is over without having reached an end node.
    pub fn ends_flow(self) -> bool {
        matches!(self, Self::Abandoned { has_end: false, .. })
    }
}

enum Judgement {
    /// With the value, if the judge picked one out.
    Answered(Option<String>),
    Rejected(&'static str),
    Abandoned,
}

impl<'r> Run<'r, '_> {
    pub fn capture(&mut self, message: &str) -> Ran<Reception<'r>> {
        let flow = self.node.flow;
        if flow.chat.is_heuristic() {
            return self.capture_by_pattern(message);
        }
        match flow.server_setting("captureMode") {
            Some("CAPTURE_THEN_GATE") => self.capture_first(message, true),
            Some("CAPTURE_THEN_GRADE") => self.capture_first(message, false),
            _ => self.capture_judged(message),
        }
    }

    fn capture_by_pattern(&mut self, message: &str) -> Ran<Reception<'r>> {
        let step = self.node.step;
        let Some(slot) = written_by(step) else {
            if self.node.is_form() {
                return Ok(self.refuse("The form has to be sent. A message does not fill it in."));
            }
            self.warn("This question saves its answer nowhere, so without a judging model no answer gets past it.");
            return Ok(self.refuse("Nothing was saved."));
        };
        let Some(found) = validation::extract(step.pattern(), message) else {
            return Ok(self.refuse(match step.pattern() {
                Some(rule) => format!("{} holds nothing that passes the rule `{rule}`.", quoted(message)),
                None => "An answer needs at least two characters.".into(),
            }));
        };
        self.store(slot, found)?;
        Ok(self.accept(Some(slot)))
    }

    fn capture_judged(&mut self, message: &str) -> Ran<Reception<'r>> {
        let (step, slot) = (self.node.step, written_by(self.node.step));
        let policy = self.node.named("onJudgeReject").unwrap_or_default();
        let takes_literal = policy.eq_ignore_ascii_case("advance_with_literal") && !java::is_blank(message);
        let (slot, value) = match (self.judge(message)?, slot) {
            (None, _) => return self.capture_by_pattern(message),
            (Some(Judgement::Abandoned), _) => return self.abandon(),
            (Some(Judgement::Answered(_)), None) => return Ok(self.accept(None)),
            (Some(Judgement::Answered(value)), Some(slot)) => (slot, value.unwrap_or_else(|| message.into())),
            (Some(Judgement::Rejected(why)), Some(slot)) if takes_literal => {
                self.note(format!("{why} This question takes the message as it is."));
                (slot, self.state.filled(slot).filter(|_| !step.overrides()).unwrap_or(message).into())
            }
            (Some(Judgement::Rejected(why)), _) => return Ok(self.refuse(why)),
        };
        if java::is_blank(&value) {
            return Ok(self.refuse("The message is empty."));
        }
        self.store(slot, matching::yes_or_no(&value))?;
        Ok(if self.is_valid(slot) { self.accept(Some(slot)) } else { self.refuse_stored(slot) })
    }

    /// The message is stored before the judge sees it. Only a gate holds back one that fails the rule.
    fn capture_first(&mut self, message: &str, is_gate: bool) -> Ran<Reception<'r>> {
        let Some(slot) = written_by(self.node.step) else {
            return Ok(match self.judge(message)? {
                Some(Judgement::Abandoned) => self.abandon()?,
                Some(Judgement::Rejected(why)) => self.refuse(why),
                Some(Judgement::Answered(_)) | None => self.accept(None),
            });
        };
        if java::is_blank(message) {
            return Ok(self.refuse("The message is empty."));
        }
        let confidence = format!("{slot}__confidence");
        let may_write = self.state.filled(slot).is_none()
            || self.node.step.overrides()
            || self.state.slot(&confidence) == Some("low");
        if may_write {
            self.set(slot, java::trim(message))?;
        }
        let judgement = self.judge(message)?;
        match &judgement {
            Some(Judgement::Abandoned) => return self.abandon(),
            Some(Judgement::Answered(Some(value))) if may_write => self.store(slot, matching::yes_or_no(value))?,
            _ => {}
        }
        let is_valid = self.is_valid(slot);
        let is_sure = is_valid && matches!(judgement, Some(Judgement::Answered(_)));
        self.set(&confidence, if is_sure { "high" } else { "low" })?;
        Ok(if is_valid || !is_gate { self.accept(Some(slot)) } else { self.refuse_stored(slot) })
    }

    /// None if no model gives a verdict that can be used.
    fn judge(&mut self, message: &str) -> Ran<Option<Judgement>> {
        let (node, slot) = (self.node, written_by(self.node.step));
        let mut answered = alternative(ANSWERED, "Answered", "The message gives what the step asks for.", node.next());
        let mut likely = choice(if node.is_form() { NOT_ANSWERED } else { ANSWERED });
        if let Some(slot) = slot {
            let value = json!({ "type": "string", "title": slot, "description": format!("What to save as {slot}, and no more") });
            answered.parameters = json!({ "type": "object", "properties": { "value": value }, "required": ["value"] });
            likely = match validation::extract(node.step.pattern(), message) {
                Some(found) => Choice { id: ANSWERED.into(), values: one("value", found) },
                None => choice(NOT_ANSWERED),
            };
        }
        let alternatives: Vec<Alternative> = vec![
            answered,
            alternative(NOT_ANSWERED, "Not answered", "The message is to the point, but gives no answer yet.", None),
            alternative(OFF_TOPIC, "Off topic", "The message is about something else.", None),
            alternative(ABANDONED, "Gives up", "The visitor clearly wants to stop or cancel.", None),
        ];
        let about = format!("Does {} answer the question?", quoted(message));
        let chosen = self.decide(about, alternatives, likely, |state, history| prompts::judge(node, state, history))?;
        Ok(chosen.and_then(|Choice { id, values }| match id.as_str() {
            ANSWERED => Some(Judgement::Answered(values.get("value").map(as_text).filter(|it| !java::is_blank(it)))),
            NOT_ANSWERED => Some(Judgement::Rejected("The judge found no answer in the message.")),
            OFF_TOPIC => Some(Judgement::Rejected("The judge found the message off topic.")),
            ABANDONED => Some(Judgement::Abandoned),
            _ => None,
        }))
    }

    fn store(&mut self, slot: &str, answer: &str) -> Ran {
        let value = matching::snapped(&self.node.own_chips(), answer);
        if value != answer {
            self.note(format!("{} is taken to mean the suggested answer {}.", quoted(answer), quoted(value)));
        }
        self.set(slot, value)
    }

    fn is_valid(&self, slot: &str) -> bool {
        validation::accepts(self.node.step.pattern(), self.state.slot(slot).unwrap_or(""))
    }

    fn accept(&mut self, slot: Option<&str>) -> Reception<'r> {
        self.go_next(match slot.and_then(|slot| Some((slot, self.state.slot(slot)?))) {
            Some((slot, value)) => format!("The answer {} is saved as {}.", quoted(value), quoted(slot)),
            None => "The question counts as answered.".into(),
        });
        Reception::Usual
    }

    fn refuse(&mut self, why: impl Into<String>) -> Reception<'r> {
        self.turn.stayed(why);
        Reception::Refused
    }

    fn refuse_stored(&mut self, slot: &str) -> Reception<'r> {
        let (value, rule) = (quoted(self.state.slot(slot).unwrap_or("")), self.node.step.pattern().unwrap_or("none"));
        if !self.state.skips(self.node) {
            return self.refuse(format!("{value} does not pass the rule `{rule}`."));
        }
        self.warn(format!("{value} fails the rule `{rule}`, but Turing saves it and then skips the question."));
        Reception::Usual
    }

    fn abandon(&mut self) -> Ran<Reception<'r>> {
        let flow = self.node.flow;
        let handoff = flow.server_setting("abandonHandoffMessage").map(java::trim);
        if handoff.is_some() {
            self.set("handoff_offered", "abandon")?;
        }
        let end = flow.first_end();
        if let Some(end) = end {
            self.arrive(end, None, "The visitor gave up, which leads to the flow's first end.");
            if !self.state.callers.is_empty() {
                self.warn("Giving up ends only this sub-flow, so the flow that called it goes on.");
            }
        }
        Ok(Reception::Abandoned { handoff, has_end: end.is_some() })
    }
}

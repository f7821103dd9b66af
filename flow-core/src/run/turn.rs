//! An engine's only way to the outside while it handles one event.

use super::{
    Answer, Asked, Brief, Call, Decision, Effect, Host, Json, Message, Place, Prompt, Question, Response, Time,
    Verdict, Voice,
};
use crate::limits::{MAX_QUESTIONS_IN_TURN, MAX_VALUE_BYTES};
use crate::tree::Key;
use serde::{Deserialize, Serialize};

/// Why an engine stopped before the end of a turn.
#[derive(Debug)]
pub enum Halt {
    Asking(Box<Asked>),
    Fault(Fault),
}

/// The event was refused, or the runtime would break on it. The conversation is as it was before the event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{why}")]
pub struct Fault {
    /// Whole sentences.
    pub why: String,
    /// The node or edge at fault.
    pub key: Option<Key>,
}

impl Fault {
    pub fn new(why: impl Into<String>) -> Self {
        Self { why: why.into(), key: None }
    }

    pub fn at(key: Key, why: impl Into<String>) -> Self {
        Self { why: why.into(), key: Some(key) }
    }
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

/// What a question is about. After an edit, an answer is used again only for a question with the same topic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Topic {
    Decision(Key),
    Words(Key),
    Call(String),
}

impl Question {
    pub(super) fn topic(&self) -> Topic {
        match self {
            Self::Decide(decision) => Topic::Decision(decision.at.node),
            Self::Compose(brief) => Topic::Words(brief.at.node),
            Self::Call(call) => Topic::Call(call.name.clone()),
        }
    }
}

pub struct Turn<'t> {
    pub(super) host: &'t mut dyn Host,
    pub(super) now: Time,
    pub(super) history: &'t mut Vec<Message>,
    pub(super) answers: &'t mut Vec<(Topic, Answer)>,
    pub(super) asked: usize,
    pub(super) effects: Vec<Effect>,
}

impl Turn<'_> {
    /// The host's time, plus all that [`super::Event::Wait`] has let pass.
    pub fn now(&self) -> Time {
        self.now
    }

    /// All that the engine has remembered in this conversation.
    pub fn history(&self) -> &[Message] {
        self.history
    }

    pub fn remember(&mut self, message: Message) {
        self.history.push(message);
    }

    /// Empties the history for good, so nothing may halt the turn after it.
    pub fn forget(&mut self) {
        self.history.clear();
    }

    pub fn tell(&mut self, effect: Effect) {
        self.effects.push(effect);
    }

    pub fn moved(&mut self, to: Place, edge: Option<Key>, why: impl Into<String>) {
        self.tell(Effect::Moved { to, edge, why: why.into() });
    }

    pub fn stayed(&mut self, why: impl Into<String>) {
        self.tell(Effect::Stayed { why: why.into() });
    }

    pub fn note(&mut self, node: Key, text: impl Into<String>) {
        self.tell(Effect::Noted { node: Some(node), text: text.into() });
    }

    pub fn warn(&mut self, node: Key, text: impl Into<String>) {
        self.tell(Effect::Warned { node: Some(node), text: text.into() });
    }

    /// Tells the words, and remembers them unless they are only described.
    pub fn say(&mut self, node: Key, text: String, voice: Voice) {
        if voice != Voice::Described {
            self.remember(Message::Agent(text.clone()));
        }
        self.tell(Effect::Said { node, text, voice });
    }

    /// Tells that a variable is being set or removed. A loop that doubles a text ends here.
    pub fn set(&mut self, name: &str, value: Option<Json>) -> Result<(), Fault> {
        if value.as_ref().and_then(Json::as_str).is_some_and(|text| text.len() > MAX_VALUE_BYTES) {
            return Err(Fault::new(format!("`{name}` would grow past the limit of {} kB.", MAX_VALUE_BYTES >> 10)));
        }
        self.tell(Effect::Set { name: name.into(), value });
        Ok(())
    }

    /// None if there is no model. `prompt` is built only for a host that leaves the question open.
    pub fn decide(
        &mut self,
        decision: Decision,
        prompt: impl FnOnce(&[Message]) -> Prompt,
    ) -> Result<Option<Verdict>, Halt> {
        let question = Question::Decide(decision);
        let answer = self.ask(&question, |history| Some(prompt(history)))?;
        let (Question::Decide(Decision { at, alternatives, .. }), Answer::Decided(verdict)) = (question, answer) else {
            return Ok(None);
        };
        let chosen = alternatives.iter().find(|alternative| alternative.id == verdict.choice.id);
        let label = chosen.map_or(&verdict.choice.id, |alternative| &alternative.label).clone();
        self.tell(Effect::Decided { at, label, verdict: verdict.clone() });
        Ok(Some(verdict))
    }

    /// As [`Self::decide`], for an engine that tells of the decision in its own way.
    pub fn consult(
        &mut self,
        decision: Decision,
        prompt: impl FnOnce(&[Message]) -> Prompt,
    ) -> Result<Option<Verdict>, Halt> {
        let answer = self.ask(&Question::Decide(decision), |history| Some(prompt(history)))?;
        Ok(if let Answer::Decided(verdict) = answer { Some(verdict) } else { None })
    }

    /// The model's words, which have not been said yet. None if there is no model.
    pub fn compose(&mut self, at: Place, prompt: impl FnOnce(&[Message]) -> Prompt) -> Result<Option<String>, Halt> {
        let answer = self.ask(&Question::Compose(Brief { at }), |history| Some(prompt(history)))?;
        Ok(if let Answer::Composed(words) = answer { Some(words) } else { None })
    }

    pub fn call(&mut self, call: Call) -> Result<Response, Halt> {
        let response = match self.ask(&Question::Call(call.clone()), |_| None)? {
            Answer::Responded(response) => response,
            _ => Response::failure("nothing answered it"),
        };
        self.tell(Effect::Called { call: Box::new(call), response: response.clone() });
        Ok(response)
    }

    fn ask(&mut self, question: &Question, prompt: impl FnOnce(&[Message]) -> Option<Prompt>) -> Result<Answer, Halt> {
        if self.asked == MAX_QUESTIONS_IN_TURN {
            let why =
                format!("One turn may make {MAX_QUESTIONS_IN_TURN} calls to a model or the outside, and no more.");
            return Err(Fault::new(why).into());
        }
        let topic = question.topic();
        if self.answers.get(self.asked).is_none_or(|(answered, _)| *answered != topic) {
            self.answers.truncate(self.asked);
            let open = || Halt::Asking(Box::new(Asked { question: question.clone(), prompt: prompt(self.history) }));
            self.answers.push((topic, self.host.answer(question).ok_or_else(open)?));
        }
        self.asked += 1;
        Ok(self.answers[self.asked - 1].1.clone())
    }
}

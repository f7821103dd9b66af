//! Whoever runs a conversation.

use super::{Answer, Mocks, Question, Response, Time};

pub trait Host {
    /// Read once for each event.
    fn now(&mut self) -> Time;

    /// None leaves the question open, until [`super::Conversation::answer`] is called.
    fn answer(&mut self, question: &Question) -> Option<Answer>;
}

/// A host with no model, whose outside calls are answered by mocks.
pub struct Modelless<'m> {
    pub mocks: &'m Mocks,
    pub now: Time,
}

impl Host for Modelless<'_> {
    fn now(&mut self) -> Time {
        self.now
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Call(call) => Answer::Responded(Response::mocked(self.mocks, call)),
            Question::Decide(_) | Question::Compose(_) => Answer::NoModel,
        })
    }
}

//! The host of a preview.

use super::Decider;
use crate::run::{Answer, Host, Mocks, Question, Response, Time};

/// Answers calls from the mocks, and leaves open whatever the decider must answer.
pub(super) struct StandIn {
    pub mocks: Mocks,
    pub decider: Decider,
    pub now: Time,
    pub is_live: bool,
}

impl Host for StandIn {
    fn now(&mut self) -> Time {
        self.now
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        match question {
            Question::Call(call) if self.is_live && call.request.is_some() => None,
            Question::Call(call) => Some(Answer::Responded(Response::mocked(&self.mocks, call))),
            _ if self.decider == Decider::Model => None,
            Question::Decide(decision) if !decision.is_unprompted => None,
            Question::Decide(_) | Question::Compose(_) => Some(Answer::NoModel),
        }
    }
}

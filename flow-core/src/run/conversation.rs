//! One conversation, from event to event.

use super::engine::State;
use super::turn::Topic;
use super::{Answer, Asked, Effect, Event, Fault, Halt, Host, Json, Message, Program, Setup, Standing, Time, Turn};
use crate::limits::{MAX_EVENTS, MAX_MESSAGE_BYTES};
use serde::{Deserialize, Serialize};

#[derive(Clone)]
pub struct Conversation {
    program: Program,
    /// None until the start has run through.
    state: Option<State>,
    record: Record,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Record {
    history: Vec<Message>,
    events: usize,
    /// What `Event::Wait` has added to the host's clock.
    waited: Time,
    unfinished: Option<Unfinished>,
}

/// A turn that waits for an answer. The state is still that from before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unfinished {
    cause: Cause,
    began: Time,
    answers: Vec<(Topic, Answer)>,
    open: Option<Topic>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Cause {
    Start(Setup),
    Event(Event),
}

/// How far a turn has come.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// From the beginning of the turn, so they begin with those of its last `Progress`.
    pub effects: Vec<Effect>,
    /// The turn goes on when this is answered.
    pub asked: Option<Asked>,
}

/// A conversation as it is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    state: Option<Json>,
    #[serde(flatten)]
    record: Record,
}

/// A moment of a conversation, to go back to. Unlike a clone, it holds no copy of the history.
#[derive(Clone)]
pub struct Mark {
    state: Option<State>,
    remembered: usize,
    record: Record,
}

impl Conversation {
    pub fn start(program: &Program, setup: Setup, host: &mut dyn Host) -> Result<(Self, Progress), Fault> {
        let mut conversation = Self { program: program.clone(), state: None, record: Record::default() };
        let progress = conversation.begin(Cause::Start(setup), host)?;
        Ok((conversation, progress))
    }

    /// A turn that still waits for an answer is dropped, as if its event had never come.
    pub fn send(&mut self, event: Event, host: &mut dyn Host) -> Result<Progress, Fault> {
        if self.state.is_none() {
            return Err(Fault::new("The conversation has not finished starting."));
        }
        if self.record.events >= MAX_EVENTS {
            return Err(Fault::new(format!("The conversation has reached the limit of {MAX_EVENTS} events.")));
        }
        if matches!(&event, Event::Say(text) if text.len() > MAX_MESSAGE_BYTES) {
            return Err(Fault::new(format!("The message is past the limit of {} kB.", MAX_MESSAGE_BYTES >> 10)));
        }
        self.begin(Cause::Event(event), host)
    }

    /// Answers the open question, and goes on with its turn.
    pub fn answer(&mut self, answer: Answer, host: &mut dyn Host) -> Result<Progress, Fault> {
        let mut turn = self.record.unfinished.take().ok_or_else(|| Fault::new("Nothing waits for an answer."))?;
        turn.answers.extend(turn.open.take().map(|topic| (topic, answer)));
        self.run(turn, host)
    }

    /// Runs an unfinished turn again as far as it goes, as after a restart or an edit. None if there is none.
    pub fn ask_again(&mut self, host: &mut dyn Host) -> Option<Result<Progress, Fault>> {
        self.record.unfinished.take().map(|turn| self.run(turn, host))
    }

    /// As it was after the last whole turn.
    pub fn standing(&self) -> Standing {
        self.state.as_ref().and_then(|state| self.program.0.standing(state)).unwrap_or_default()
    }

    pub fn history(&self) -> &[Message] {
        &self.record.history
    }

    /// See [`super::Engine::trials`].
    pub fn trials(&self) -> Vec<Event> {
        self.state.as_ref().map(|state| self.program.0.trials(state)).unwrap_or_default()
    }

    /// The engine's own state, for the API that its format's users know.
    pub fn state<S: 'static>(&self) -> Option<&S> {
        self.state.as_ref()?.downcast_ref()
    }

    /// Goes on with a later edit of the same file.
    pub fn continue_on(&mut self, program: &Program) {
        self.program = program.clone();
    }

    pub fn mark(&self) -> Mark {
        let Record { ref history, events, waited, ref unfinished } = self.record;
        let record = Record { history: Vec::new(), events, waited, unfinished: unfinished.clone() };
        Mark { state: self.state.clone(), remembered: history.len(), record }
    }

    /// Forgets all that came after `mark`. Later marks are then of no use.
    pub fn go_back(&mut self, Mark { state, remembered, record }: Mark) {
        let mut history = std::mem::take(&mut self.record.history);
        history.truncate(remembered);
        (self.state, self.record) = (state, Record { history, ..record });
    }

    pub fn save(&self) -> Saved {
        Saved { state: self.state.as_ref().and_then(|state| self.program.0.save(state)), record: self.record.clone() }
    }

    pub fn restore(program: &Program, Saved { state, record }: Saved) -> Result<Self, Fault> {
        let state = state.map(|state| program.0.restore(state)).transpose();
        let state =
            state.map_err(|error| Fault::new(format!("The saved conversation does not fit the flow: {error}.")))?;
        Ok(Self { program: program.clone(), state, record })
    }

    fn begin(&mut self, cause: Cause, host: &mut dyn Host) -> Result<Progress, Fault> {
        self.record.unfinished = None;
        self.run(Unfinished { cause, began: host.now(), answers: Vec::new(), open: None }, host)
    }

    fn run(&mut self, mut unfinished: Unfinished, host: &mut dyn Host) -> Result<Progress, Fault> {
        let Record { history, waited, .. } = &mut self.record;
        let waited = match unfinished.cause {
            Cause::Event(Event::Wait(seconds)) => waited.saturating_add_unsigned(seconds.saturating_mul(1000)),
            _ => *waited,
        };
        let (remembered, now) = (history.len(), unfinished.began.saturating_add(waited));
        let mut turn = Turn { host, now, history, answers: &mut unfinished.answers, asked: 0, effects: Vec::new() };
        let reached = match (&unfinished.cause, &self.state) {
            (Cause::Start(setup), _) => self.program.0.start(setup, &mut turn),
            (Cause::Event(event), Some(state)) => self.program.0.handle(state, event, &mut turn),
            (Cause::Event(_), None) => Err(Fault::new("The conversation has not started.").into()),
        };
        let effects = turn.effects;
        match reached {
            Ok(state) => {
                self.state = Some(state);
                self.record.events += 1;
                self.record.waited = waited;
                Ok(Progress { effects, asked: None })
            }
            Err(halt) => {
                self.record.history.truncate(remembered);
                let asked = match halt {
                    Halt::Asking(asked) => *asked,
                    Halt::Fault(fault) => return Err(fault),
                };
                self.record.unfinished = Some(Unfinished { open: Some(asked.question.topic()), ..unfinished });
                Ok(Progress { effects, asked: Some(asked) })
            }
        }
    }
}

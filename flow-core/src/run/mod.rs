//! Running a flow.
//!
//! A [`Conversation`] is a pure state machine: an [`Event`] goes in and [`Effect`]s come out. Whatever needs the
//! outside world is a [`Question`] for the [`Host`], so one engine serves the preview, the terminal, tests and the server.
//!
//! ```
//! use flow_core::Document;
//! use flow_core::run::{Answer, Choice, Conversation, Effect, Event, Host, Program, Question, Setup, Time};
//!
//! /// Takes the first exit, where a real host would ask a model.
//! struct Eager;
//!
//! impl Host for Eager {
//!     fn now(&mut self) -> Time {
//!         0
//!     }
//!
//!     fn answer(&mut self, question: &Question) -> Option<Answer> {
//!         let Question::Decide(decision) = question else { return Some(Answer::NoModel) };
//!         Some(Answer::Decided(Choice { id: decision.alternatives[0].id.clone(), ..Choice::default() }.into()))
//!     }
//! }
//!
//! let text = std::fs::read_to_string("examples/booking.yaml")?;
//! let program = Program::of(&Document::open(&text)?)?;
//! let (mut conversation, _opening) = Conversation::start(&program, Setup::default(), &mut Eager)?;
//! let effects = conversation.send(Event::Say("Friday".into()), &mut Eager)?.effects;
//! assert!(effects.iter().any(|effect| matches!(effect, Effect::Said { text, .. } if text == "See you then.")));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod conversation;
mod effect;
mod engine;
mod event;
#[cfg(feature = "openapi")]
mod event_schema;
mod host;
mod mode;
mod model;
mod narrator;
mod outside;
mod prompt;
mod question;
mod report;
mod request;
mod standalone;
mod standing;
mod turn;

pub use conversation::{Conversation, Mark, Progress, Saved};
pub use effect::{Effect, Place, Step, Voice};
pub use engine::{Engine, Program, Unrunnable};
pub use event::{Event, Setup};
pub use host::{Host, Modelless};
pub use mode::Mode;
pub use model::{FailureKind, Heard, KeyState, ModelCheck, ModelFailure, ModelInfo};
pub use narrator::{ClientMessage, Narrator};
pub use outside::{Call, CallKind, CallSite, HttpRequest, Mocks, Outcome, Response};
pub use prompt::{Message, Prompt, Reply};
pub use question::{Alternative, Answer, Asked, Brief, Choice, Criteria, Decision, Question, Verdict};
pub use report::{Offer, OfferInput, Phase, Report, Reporter, Shown};
pub use request::Request;
pub use standalone::Standalone;
pub use standing::{Input, InputKind, Move, Standing, Status, Widget};
pub use turn::{Fault, Halt, Turn};

pub type Json = serde_json::Value;
/// Names and their values, in the order in which they were set.
pub type Variables = serde_json::Map<String, Json>;
/// Milliseconds since 1970.
pub type Time = i64;

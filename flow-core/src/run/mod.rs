//! Running a flow.
//!
//! A [`Conversation`] is a pure state machine: an [`Event`] goes in and [`Effect`]s come out. Whatever needs the
//! outside world is a [`Question`] for the [`Host`], so one engine serves the preview, the terminal, tests and the server.

mod conversation;
mod effect;
mod engine;
mod event;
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

//! Asking, judging the answer and asking again, a bounded number of times.

use super::answer::Answer;
use crate::check::{Finding, Severity};
use crate::run::{FailureKind, Message, ModelFailure};
use crate::secrets::Secrets;
use crate::words::counted;
use serde_json::Value as Json;

/// The first answer, and two repairs.
pub const ATTEMPTS: usize = 3;
/// How often a model may ask to see more, without using up an attempt.
const LOOKS: usize = 2;
const MOST_FAULTS_TOLD: usize = 20;
/// A longer answer is not quoted back, since the question would no longer fit.
const LONGEST_QUOTED: usize = 64 * 1024;

pub struct Question {
    pub messages: Vec<Message>,
    /// In the subset of JSON Schema that strict structured output takes.
    pub schema: Json,
}

pub struct Said {
    pub text: String,
    pub is_cut_off: bool,
}

pub trait Task: Send + 'static {
    type Made: Send + 'static;
    /// What the first step is called.
    const DOING: &'static str;

    /// It holds no secret.
    fn question(&mut self) -> Question;

    fn secrets(&self) -> &Secrets;

    /// Whether this is the kind of data that was asked for.
    fn recognises(&self, data: &Json) -> bool;

    fn judge(&mut self, data: Json) -> Judged<Self::Made>;
}

pub enum Judged<M> {
    /// With the faults that the model is to answer for.
    Made(M, Vec<Finding>),
    /// Why, as a clause.
    Unusable(String),
    /// The next question shows more.
    WantsMore,
}

pub struct Rounds<T: Task> {
    task: T,
    attempts: usize,
    looks: usize,
    /// Only the last answer and its faults go back, so that questions do not grow.
    follow_up: Vec<Message>,
    step: String,
    /// The one with the fewest errors, and their number.
    best: Option<(usize, T::Made)>,
    why_unusable: String,
}

impl<T: Task> Rounds<T> {
    pub fn new(task: T) -> Self {
        let step = T::DOING.into();
        Self { task, attempts: 0, looks: 0, follow_up: Vec::new(), step, best: None, why_unusable: String::new() }
    }

    /// The next question, after a line that says why it is asked. None once there is nothing more to ask.
    pub fn question(&mut self) -> Option<(String, Question)> {
        if self.attempts == ATTEMPTS || matches!(self.best, Some((0, _))) {
            return None;
        }
        let mut question = self.task.question();
        question.messages.extend(self.follow_up.iter().cloned());
        Some((self.step.clone(), question))
    }

    pub fn take(&mut self, said: &Said) {
        let answer = Answer::within(said, |data| self.task.recognises(data));
        let quoted = answer.as_ref().map_or("", |answer| answer.text);
        let (outcome, complaint) = match answer.map_or_else(Judged::Unusable, |answer| self.task.judge(answer.data)) {
            Judged::WantsMore if self.looks < LOOKS => {
                (self.looks, self.step) = (self.looks + 1, "Reading more of the flow".into());
                return;
            }
            Judged::WantsMore => self.unusable("it only asked to read more, and no more reading is allowed"),
            Judged::Unusable(why) => self.unusable(&why),
            Judged::Made(made, findings) => {
                let errors = findings.iter().filter(|found| found.severity == Severity::Error).count();
                if self.best.as_ref().is_none_or(|(fewest, _)| errors <= *fewest) {
                    self.best = Some((errors, made));
                }
                (format!("Repairing {}", counted(errors, "error")), listed(findings))
            }
        };
        self.attempts += 1;
        self.step = format!("{outcome} (attempt {} of {ATTEMPTS})", self.attempts + 1);
        let mask = |text: &str| self.task.secrets().mask(text);
        let is_quoted = (1..=LONGEST_QUOTED).contains(&quoted.len());
        self.follow_up = vec![
            Message::Agent(if is_quoted { mask(quoted) } else { "(An answer that is not repeated here.)".into() }),
            Message::Visitor(mask(&complaint) + "\n\nAnswer again in full, from the beginning, with JSON only."),
        ];
    }

    fn unusable(&mut self, why: &str) -> (String, String) {
        self.why_unusable = self.task.secrets().mask(&why[..why.floor_char_boundary(500)]);
        let why = &self.why_unusable;
        (format!("The answer was no use: {why}. Asking again"), format!("Your answer could not be used: {why}."))
    }

    /// The best answer, which may still have errors. `failure` is what ended the asking early.
    pub fn finish(self, failure: Option<ModelFailure>) -> Result<T::Made, ModelFailure> {
        let unusable = || {
            let (attempts, why) = (counted(self.attempts, "attempt"), &self.why_unusable);
            let message = format!("The model gave no usable answer in {attempts}. The last time, {why}.");
            ModelFailure::new(FailureKind::Malformed, message)
        };
        self.best.map(|(_, made)| made).ok_or_else(|| failure.unwrap_or_else(unusable))
    }
}

/// By their nodes, since the model never sees the file that their lines are in.
fn listed(mut findings: Vec<Finding>) -> String {
    findings.retain(|found| found.severity != Severity::Hint);
    findings.sort_by_key(|found| found.severity);
    let line = |found: &Finding| {
        let place = found.node.as_ref().map(|node| format!(" at `{}`", node.id)).unwrap_or_default();
        format!("\n- {}{place} ({}): {}", found.severity.name(), found.code, found.message)
    };
    let lines: String = findings.iter().take(MOST_FAULTS_TOLD).map(line).collect();
    format!("The checker found these faults. Mend every error, and keep all that is right.{lines}")
}

//! Entering checkpoints, and hopping on until nothing moves.

use super::book::{Book, Stop, filled};
use super::expr::Scope;
use super::slots::Certainty;
use super::state::{State, Visit};
use super::tools::result;
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::templates::Work;
use crate::dialect::superdialog::playbook::keywords::{PIPELINE, PIPELINE_FAILED, PIPELINE_OK};
use crate::dialect::superdialog::playbook::model::Rule;
use crate::run::{Effect, Fault, Halt, Json, Place, Turn, Variables};
use crate::tree::Key;

const MOST_HOPS: usize = 8;

/// The slot that says where a pipeline failed.
pub const ERROR_CONTEXT: &str = "error_context";

pub struct Machine<'m, 't> {
    pub book: &'m Book,
    /// Always the checkpoint of `state`.
    pub stop: &'m Stop,
    pub state: &'m mut State,
    pub turn: &'m mut Turn<'t>,
    pub work: Work,
    /// After an outside event, lines are logged and never spoken.
    pub is_muted: bool,
    /// The last line spoken in this turn at this checkpoint.
    pub just_said: Option<String>,
}

impl<'m, 't> Machine<'m, 't> {
    pub fn new(book: &'m Book, stop: &'m Stop, state: &'m mut State, turn: &'m mut Turn<'t>) -> Self {
        Self { book, stop, state, turn, work: Work::default(), is_muted: false, just_said: None }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.turn.note(self.state.node, text);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.turn.warn(self.state.node, text);
    }

    pub fn place(&self) -> Place {
        self.book.place(self.stop, self.state).clone()
    }

    pub fn open(&mut self, variables: &Variables) -> Result<(), Halt> {
        self.set(variables)?;
        self.travel(self.stop, &[], "The conversation starts here.");
        self.enter()?;
        self.settle()?;
        self.talk()
    }

    /// Starts a new visit, and gives whether that is to another checkpoint. `edges` are those of the flow.
    pub fn advance(&mut self, reference: &str, edges: &[Key], why: &str) -> Result<bool, Fault> {
        let (from, to) = (self.stop, self.book.stop(reference)?);
        self.travel(to, edges, why);
        self.state.completed.insert(from.place.node);
        self.state.checkpoint.clone_from(&to.reference);
        (self.stop, self.state.visit, self.just_said) = (to, Visit::default(), None);
        Ok(from.reference != to.reference)
    }

    pub fn enter(&mut self) -> Result<(), Halt> {
        let stop = self.stop;
        for tool in &stop.checkpoint.on_enter {
            if let Some(done) = self.attempt(tool)? {
                self.keep(&done)?;
            }
        }
        if stop.checkpoint.terminal {
            self.say_verbatim()?;
            self.state.has_ended = true;
            let outcome = filled(&stop.checkpoint.outcome).map(|it| format!(", with the outcome {}", quoted(it)));
            let why = format!("“{}” is an ending{}.", stop.title, outcome.unwrap_or_default());
            self.turn.tell(Effect::Ended { edge: None, why });
        }
        Ok(())
    }

    pub fn go(&mut self, reference: &str, edges: &[Key], why: &str) -> Result<(), Halt> {
        self.advance(reference, edges, why)?;
        self.enter()
    }

    pub fn settle(&mut self) -> Result<(), Halt> {
        for _ in 0..MOST_HOPS {
            if self.state.has_ended || !self.hop()? {
                return Ok(());
            }
        }
        self.warn(format!("A playbook makes at most {MOST_HOPS} moves by itself in one turn, so it stops here."));
        Ok(())
    }

    /// Whether it moved.
    fn hop(&mut self) -> Result<bool, Halt> {
        let stop = self.stop;
        let has_run = self.state.visit.has_run_pipeline && self.state.results.get(PIPELINE).is_some();
        if let Some(pipeline) = filled(&stop.checkpoint.pipeline).filter(|_| !has_run)
            && self.run_own_pipeline(pipeline)?
        {
            return Ok(true);
        }
        if let Some((index, rule)) = self.holding_rule() {
            if !rule.set.contains_key(ERROR_CONTEXT) {
                self.say_verbatim()?;
            }
            return self.follow_test(index, rule).map(|()| true);
        }
        let Some(first) = stop.checkpoint.advance_when.first().filter(|_| stop.checkpoint.auto) else {
            return Ok(false);
        };
        self.say_verbatim()?;
        if stop.verbatim.is_none() && !stop.checkpoint.guidance.is_empty() {
            self.warn("The visitor never hears this: moving on by itself, a playbook speaks only a scripted line.");
        }
        let why = format!("“{}” moves on by itself, always by its first rule.", stop.title);
        self.go(&first.to, self.book.edges_of(stop, 0), &why).map(|()| true)
    }

    /// Whether it moved.
    fn run_own_pipeline(&mut self, pipeline: &str) -> Result<bool, Halt> {
        let stop = self.stop;
        let ran = self.run_pipeline(pipeline, true)?;
        self.state.results.insert(PIPELINE, result(ran.is_ok, None, Json::Null, None));
        self.state.visit.has_run_pipeline = true;
        self.blame(&ran)?;
        let fallback = filled(&stop.checkpoint.on_failure).filter(|_| !ran.is_ok);
        let Some(target) = ran.target.or(fallback) else { return Ok(false) };
        if ran.is_ok {
            self.say_verbatim()?;
        }
        self.go(target, ran.edges, &ran.why).map(|()| true)
    }

    /// The first `expr` rule that holds and has what it requires, with its index.
    pub fn holding_rule(&self) -> Option<(usize, &'m Rule)> {
        let (stop, scope) = (self.stop, Scope::of_rule(self.book, self.state));
        let holding = stop.tests.iter().filter(|(_, test)| test.holds(&scope));
        let mut rules = holding.map(|(index, _)| (*index, &stop.checkpoint.advance_when[*index]));
        rules.find(|(_, rule)| self.lacking(rule, &Variables::new()).is_empty())
    }

    pub fn follow_test(&mut self, index: usize, rule: &Rule) -> Result<(), Halt> {
        self.write_all(&rule.set, Certainty::Confirmed)?;
        let why = match rule.when.as_str() {
            PIPELINE_OK => "The pipeline succeeded.".into(),
            PIPELINE_FAILED => "The pipeline failed.".into(),
            test => format!("{} holds, so no model is asked.", quoted(test)),
        };
        if self.advance(&rule.to, self.book.edges_of(self.stop, index), &why)? { self.enter() } else { Ok(()) }
    }
}

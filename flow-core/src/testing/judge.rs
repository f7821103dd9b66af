//! Where a conversation first parts from what its test expects, and how to say so.

use super::naming::Names;
use super::play::{Played, Playing};
use super::{Failure, Test, TestStep};
use crate::check::names::quoted;
use crate::run::{Effect, Json, Place, Variables};
use crate::tree::Key;
use crate::words::shortened;

/// The failure, if any, with the number of turns up to and including it.
pub(super) fn first_failure(test: &Test, playing: &Playing<'_>) -> (usize, Option<Failure>) {
    let mut judge = Judge { names: playing.names, path: &test.expect.path, entered: 0, at: None };
    let silent = TestStep::default();
    for (done, turn) in playing.turns.iter().enumerate() {
        let step = turn.index.and_then(|index| test.steps.get(index)).unwrap_or(&silent);
        if let Err((node, why)) = judge.step(step, turn) {
            return (done + 1, Some(Failure::at(turn.index, node, why)));
        }
    }
    let at_end = || {
        let (node, why) = judge.end(test, playing).err()?;
        Some(Failure { step: None, is_at_end: true, why, node })
    };
    (playing.turns.len(), playing.refusal.clone().or_else(at_end))
}

/// The node at fault, and the sentence.
type Parting = (Option<Key>, String);

struct Judge<'t> {
    names: Names<'t>,
    path: &'t [String],
    entered: usize,
    /// The node last entered.
    at: Option<&'t Place>,
}

impl<'t> Judge<'t> {
    fn node(&self) -> Option<Key> {
        self.at.map(|at| at.node)
    }

    fn shown(&self, place: Option<&Place>) -> String {
        place.map_or_else(|| "no node".into(), |place| quoted(&self.names.name(place)))
    }

    /// A name that the test expects, with a word if it is stale.
    fn wanted(&self, name: &str) -> String {
        quoted(name) + if self.names.node(name).is_some() { "" } else { " (which is not in the flow)" }
    }

    fn step(&mut self, step: &TestStep, turn: &'t Played) -> Result<(), Parting> {
        let unused = step.decide.get(turn.decided).map(|decided| (quoted(&decided.choice.id), &decided.at));
        if let (Some((choice, _)), Some((place, offered))) = (&unused, &turn.offered) {
            let at = self.shown(Some(place));
            return Err((
                Some(place.node),
                format!("Expected {at} to offer the choice {choice}, but it offers {offered}."),
            ));
        }
        let before = self.node();
        turn.entered().try_for_each(|(to, why)| self.enter(to, why))?;
        if let Some((choice, at)) = unused {
            let place = at.as_ref().map_or_else(String::new, |at| format!(" at {}", self.wanted(at)));
            let why = format!("Expected a model to choose {choice}{place}, but that decision was never asked for.");
            return Err((at.as_ref().and_then(|at| self.names.key(at)).or(before), why));
        }
        let place = turn.standing.place.as_ref().or(self.at);
        if let Some(at) = step.at.as_ref().filter(|at| !place.is_some_and(|place| self.names.is_at(at, place))) {
            let verb = if turn.entered().next().is_some() { "stopped" } else { "stayed" };
            let (wanted, place) = (self.wanted(at), self.shown(place));
            let why = format!("Expected to be at {wanted}, but the conversation {verb} at {place}.{}", reason(turn));
            return Err((self.node(), why));
        }
        variables(&step.variables, &turn.standing.variables).map_err(|why| (self.node(), why))?;
        let Some(words) = step.says.iter().find(|words| !is_said(words, turn)) else { return Ok(()) };
        let said = turn.said().collect::<Vec<_>>().join(" ");
        let said = if said.is_empty() { "nothing".into() } else { format!("“{}”", clipped(&said)) };
        Err((self.node(), format!("Expected the agent to say “{}”, but it said {said}.", clipped(words))))
    }

    fn enter(&mut self, to: &'t Place, why: &str) -> Result<(), Parting> {
        let wanted = self.path.get(self.entered);
        if self.path.is_empty() || wanted.is_some_and(|name| self.names.is_at(name, to)) {
            (self.entered, self.at) = (self.entered + 1, Some(to));
            return Ok(());
        }
        let (from, went) = (self.shown(self.at), self.shown(Some(to)));
        let parting = match (wanted.map(|name| self.wanted(name)), self.at) {
            (Some(wanted), None) => format!("Expected to start at {wanted}, but the conversation started at {went}."),
            (Some(wanted), _) => {
                format!("Expected to go from {from} to {wanted}, but the conversation went to {went}.")
            }
            (None, _) => format!("Expected the path to stop at {from}, but the conversation went on to {went}."),
        };
        Err((self.node().or(Some(to.node)), parting + &sentence(self.at.map_or("", |_| why))))
    }

    fn end(&self, test: &Test, playing: &Playing<'_>) -> Result<(), Parting> {
        let Some(last) = playing.turns.last() else { return Ok(()) };
        let (at, has_ended) = (self.shown(self.at), playing.has_ended());
        if let Some(next) = self.path.get(self.entered) {
            let (next, verb) = (self.wanted(next), if has_ended { "ended" } else { "stayed" });
            let why = format!("Expected to go from {at} to {next}, but the conversation {verb} there.{}", reason(last));
            return Err((self.node(), why));
        }
        variables(&test.expect.variables, &last.standing.variables).map_err(|why| (self.node(), why))?;
        match (test.expect.ended, has_ended) {
            (Some(true), false) => {
                Err((self.node(), format!("Expected the conversation to end, but it waits at {at}.")))
            }
            (Some(false), true) => {
                Err((self.node(), format!("Expected the conversation to go on, but it ended at {at}.")))
            }
            _ => Ok(()),
        }
    }
}

fn variables(expected: &Variables, actual: &Variables) -> Result<(), String> {
    let Some((name, wanted)) = expected.iter().find(|(name, wanted)| !holds(wanted, actual.get(*name))) else {
        return Ok(());
    };
    let told = |value: Option<&Json>, verb: &str, none: &str| match value {
        None | Some(Json::Null) => format!("{none} no value"),
        Some(Json::String(text)) => format!("{verb} “{}”", clipped(text)),
        Some(other) => format!("{verb} {}", clipped(&other.to_string())),
    };
    let (wanted, found) = (told(Some(wanted), "be", "have"), told(actual.get(name), "is", "has"));
    Err(format!("Expected {} to {wanted}, but it {found}.", quoted(name)))
}

/// Some runtimes keep every value as text, so `age: 30` also accepts "30".
pub(super) fn holds(wanted: &Json, actual: Option<&Json>) -> bool {
    match (wanted, actual.unwrap_or(&Json::Null)) {
        (Json::Number(_) | Json::Bool(_), Json::String(text)) => {
            text.parse::<Json>().is_ok_and(|read| !read.is_string() && holds(wanted, Some(&read)))
        }
        (Json::Number(wanted), Json::Number(actual)) if wanted.is_f64() || actual.is_f64() => {
            wanted.as_f64() == actual.as_f64()
        }
        (wanted, actual) => wanted == actual,
    }
}

/// Line breaks and runs of spaces do not count.
pub(super) fn is_said(words: &str, turn: &Played) -> bool {
    let said: Vec<&str> = turn.said().flat_map(str::split_whitespace).collect();
    said.join(" ").contains(&words.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The engine's own account of why a turn went no further.
fn reason(turn: &Played) -> String {
    let why = turn.step.effects.iter().rev().find_map(|effect| match effect {
        Effect::Stayed { why } | Effect::Ended { why, .. } => Some(why.as_str()),
        Effect::Moved { .. } => Some(""),
        _ => None,
    });
    sentence(why.unwrap_or_default())
}

fn sentence(why: &str) -> String {
    match why.trim() {
        "" => String::new(),
        why if why.ends_with(['.', '?', '!']) => format!(" {why}"),
        why => format!(" {why}."),
    }
}

fn clipped(text: &str) -> String {
    const LONGEST: usize = 200;
    shortened(text, LONGEST).replace(char::is_control, " ")
}

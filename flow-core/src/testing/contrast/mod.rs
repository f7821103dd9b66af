//! One test on two engines, and the turns at which they part.
//!
//! Only what a visitor or the outside could notice counts: where a turn comes to rest, the variables, the lines and
//! the calls. Which silent nodes it passed, and how often a model was asked on the way, do not.

mod observed;
mod telling;

use super::judge::first_failure;
use super::play::{CLOCK, Played, Playing};
use super::runner::keys_of;
use super::{Decided, Failure, Runner, Test};
use crate::document::Document;
use crate::run::{Choice, Event, Mocks, Mode, Program, Unrunnable, Variables};
use crate::tree::Key;
use crate::words::counted;
use observed::Observed;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Contrast {
    /// Each turn that brings a new difference, as far as the first that ends in different places. None if they agree.
    pub partings: Vec<Parting>,
    /// The nodes and edges of the first engine's conversation, in order.
    pub path: Vec<Key>,
    /// Why their agreeing may say little, if it may.
    pub caveat: Option<String>,
}

/// All its texts are without the file's secrets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parting {
    /// An index into the test's steps. None is the opening.
    pub step: Option<usize>,
    /// What was said or done in that step, or nothing.
    pub event: String,
    /// Whole sentences, with names in backticks.
    pub why: String,
    pub aspects: Vec<Aspect>,
    /// So much of the contrast's path came before it.
    pub after: usize,
    pub sides: [Side; 2],
    /// The same as a table to read. The first is that of the node.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    Node,
    Variables,
    Calls,
    Lines,
}

/// What one engine did in a turn, and where it then stood.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Side {
    pub mode: String,
    pub node: Option<Key>,
    /// As a test names the node.
    pub id: Option<String>,
    pub has_ended: bool,
    /// The nodes and edges of this turn.
    pub path: Vec<Key>,
    pub variables: Variables,
    pub said: Vec<String>,
    /// Instructions that a model would have put into words.
    pub described: Vec<String>,
    pub calls: Vec<String>,
    /// Why it refused the step.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    pub differs: bool,
    /// Its lines are our sentences, with names in backticks, and not the flow's words.
    pub is_prose: bool,
    /// The lines of each side, shortened around where they differ.
    pub cells: [Vec<String>; 2],
}

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Likeness {
    Apart,
    /// Only what is said differs.
    Wording,
    Same,
}

impl Likeness {
    pub fn of(partings: &[Parting]) -> Self {
        let of_one = |parting: &Parting| if parting.aspects == [Aspect::Lines] { Self::Wording } else { Self::Apart };
        partings.iter().map(of_one).min().unwrap_or(Self::Same)
    }

    /// How that many tests fare, in sentences.
    pub fn told(all: &[Self]) -> String {
        let [apart, wording] = [Self::Apart, Self::Wording].map(|kind| all.iter().filter(|it| **it == kind).count());
        let tests = counted(all.len(), "test");
        match (apart, wording) {
            (0, 0) => format!("The engines agree on {tests}."),
            (0, _) => format!("The engines differ only in wording, in {wording} of {tests}."),
            (_, 0) => format!("The engines part in {apart} of {tests}."),
            _ => format!("The engines part in {apart} of {tests}, and differ only in wording in {wording} more."),
        }
    }
}

impl Parting {
    /// The index of the first that is about more than wording, or else of the first.
    pub fn chief(partings: &[Self]) -> usize {
        partings.iter().position(|parting| parting.aspects != [Aspect::Lines]).unwrap_or(0)
    }

    /// Such as "Step 2".
    pub fn turn(&self) -> String {
        self.step.map_or_else(|| "Opening".into(), |index| format!("Step {}", index + 1))
    }

    pub fn heading(&self) -> String {
        if self.event.is_empty() { self.turn() } else { format!("{}, {}", self.turn(), self.event) }
    }
}

impl From<&Parting> for Failure {
    fn from(parting: &Parting) -> Self {
        let why = format!(
            "The engines part at {}. {}",
            parting.step.map_or("the opening".into(), |it| format!("step {}", it + 1)),
            parting.why
        );
        Self::at(parting.step, parting.sides[0].node, why)
    }
}

/// A document, made ready to run on two engines.
pub struct Rivals<'d> {
    modes: [&'static Mode; 2],
    runners: [Runner<'d>; 2],
}

impl<'d> Rivals<'d> {
    pub fn new(document: &'d Document, modes: [&'static Mode; 2]) -> Result<Self, Unrunnable> {
        Self::with(document, modes, |mode| Program::on(document, mode))
    }

    /// For a caller that has the document's programs already.
    pub fn with(
        document: &'d Document,
        modes: [&'static Mode; 2],
        program: impl Fn(&Mode) -> Result<Program, Unrunnable>,
    ) -> Result<Self, Unrunnable> {
        let [first, second] = modes.map(|mode| program(mode).map(|program| Runner::with(document, program)));
        Ok(Self { modes, runners: [first?, second?] })
    }

    /// What the test expects plays no part, only what it does.
    pub fn contrast(&self, test: &Test, mocks: &Mocks) -> Contrast {
        self.try_contrast(test, mocks)
            .unwrap_or_else(|failure| Contrast { caveat: Some(self.doubt(&failure)), ..Contrast::default() })
    }

    fn try_contrast(&self, test: &Test, mocks: &Mocks) -> Result<Contrast, Failure> {
        let [first, second] = &self.runners;
        let as_written = first.play(test, mocks, CLOCK)?;
        let mut contrast =
            Contrast { caveat: first_failure(test, &as_written).1.map(|it| self.doubt(&it)), ..Contrast::default() };
        let (joined, indices, one) = self.in_whole_turns(test, mocks, as_written)?;
        let other = second.play(&joined, mocks, CLOCK)?;
        let (mut earlier, mut has_told_of_voice) = (None, false);
        for turn in 0..one.turns.len() + usize::from(one.refusal.is_some()) {
            let played = one.turns.get(turn);
            let index = played.map_or_else(|| one.refusal.as_ref().and_then(|it| it.step), |played| played.index);
            if played.is_some_and(Played::is_left_undecided) {
                let node = played.and_then(|it| it.standing.place.as_ref()).map_or("", |place| &place.id);
                let why =
                    format!("The test does not say how `{node}` goes on, so it was compared only until that turn.");
                contrast.caveat = Some(why);
                break;
            }
            let mut sides = [&one, &other].map(|playing| Observed::of(playing, turn));
            for (own, mode) in self.modes.iter().enumerate() {
                for name in mode.bookkeeping {
                    if !sides[1 - own].variables.contains_key(*name) {
                        sides[own].variables.shift_remove(*name);
                    }
                }
            }
            let mut differences = observed::differences(&sides, earlier.as_ref());
            // In some flows that is so at every node, and once is enough to hear of it.
            if differences.is_only_in_voice() && std::mem::replace(&mut has_told_of_voice, true) {
                differences.in_lines = false;
            }
            let event = index.and_then(|index| joined.steps[index].event.as_ref());
            let teller = telling::Teller { modes: self.modes, sides: &sides, secrets: first.secrets() };
            let step = index.filter(|_| event.is_some()).map(|index| indices[index]);
            contrast.partings.extend(teller.parting(step, event, &differences, contrast.path.len()));
            contrast.path.extend(played.into_iter().flat_map(|played| keys_of(&played.step)));
            if differences.in_node {
                break;
            }
            earlier = Some(sides);
        }
        Ok(contrast)
    }

    fn doubt(&self, failure: &Failure) -> String {
        self.runners[0].secrets().mask(&format!("The test itself fails on {}. {}", self.modes[0].named(), failure.why))
    }

    /// With no model a turn can stop halfway, at a node that a model would have left at once, and the next step then
    /// chooses. This makes one step of the two. It also gives the index that each step had, and how they go.
    fn in_whole_turns(
        &self,
        test: &Test,
        mocks: &Mocks,
        mut playing: Playing<'d>,
    ) -> Result<(Test, Vec<usize>, Playing<'d>), Failure> {
        let (mut test, mut indices) = (test.clone(), Vec::from_iter(0..test.steps.len()));
        while let Some(turn) = playing.turns.iter().find(|turn| turn.is_left_undecided())
            && let Some(index) = turn.index
            && let Some(next) = test.steps.get(index + 1).cloned()
        {
            let chosen = match next.event {
                Some(Event::Tool { name: id, args: values }) => {
                    Some(Decided { choice: Choice { id, values }, ..Decided::default() })
                }
                Some(Event::Say(_)) if !next.decide.is_empty() => None,
                _ => break,
            };
            let step = &mut test.steps[index];
            step.decide.truncate(turn.decided);
            step.decide.extend(chosen.into_iter().chain(next.decide));
            step.mocks.extend(next.mocks);
            test.steps.remove(index + 1);
            indices.remove(index + 1);
            playing = self.runners[0].play(&test, mocks, CLOCK)?;
        }
        Ok((test, indices, playing))
    }
}

//! Holding a test's conversation, without judging it.

use super::naming::Names;
use super::{Failure, Runner, Test, TestStep};
use crate::check::names::{did_you_mean, listed, nearest, quoted};
use crate::run::{
    Answer, Conversation, Decision, Effect, Fault, Host, Mocks, Place, Question, Response, Setup, Standing, Step, Time,
};
use crate::tree::Key;

/// Noon UTC on Wednesday 15 January 2025.
pub(crate) const CLOCK: Time = 1_736_942_400_000;
pub(super) const CONVERSATION_ID: &str = "test";

pub(super) struct Playing<'d> {
    pub names: Names<'d>,
    pub turns: Vec<Played>,
    /// Why the step after those could not be taken.
    pub refusal: Option<Failure>,
}

impl Playing<'_> {
    pub fn has_ended(&self) -> bool {
        has_ended(self.turns.iter().map(|turn| &turn.step))
    }
}

/// Whether it has reached an end and not moved since. Some runtimes go on listening there.
pub(super) fn has_ended<'s>(steps: impl DoubleEndedIterator<Item = &'s Step>) -> bool {
    let mut effects = steps.flat_map(|step| &step.effects);
    let last = effects.rfind(|effect| matches!(effect, Effect::Ended { .. } | Effect::Moved { .. }));
    matches!(last, Some(Effect::Ended { .. }))
}

pub(super) struct Played {
    /// Of the test's step. The opening may have none.
    pub index: Option<usize>,
    pub step: Step,
    pub standing: Standing,
    /// How many of the step's decisions were used.
    pub decided: usize,
    /// Where the next of them was asked for but not on offer, with what was.
    pub offered: Option<(Place, String)>,
    /// The node of the last decision that the step did not make.
    pub unanswered: Option<Key>,
}

impl Played {
    /// Whether it stops at a node that it has just entered, only because nothing chose how to go on from there.
    pub fn is_left_undecided(&self) -> bool {
        self.entered().last().is_some_and(|(to, _)| Some(to.node) == self.unanswered)
    }

    pub fn entered(&self) -> impl Iterator<Item = (&Place, &String)> {
        self.step.effects.iter().filter_map(|effect| match effect {
            Effect::Moved { to, why, .. } => Some((to, why)),
            _ => None,
        })
    }

    pub fn said(&self) -> impl Iterator<Item = &str> {
        self.step.effects.iter().filter_map(|effect| match effect {
            Effect::Said { text, .. } => Some(text.as_str()),
            _ => None,
        })
    }
}

/// Answers from one step of a test.
struct Script<'t> {
    names: Names<'t>,
    step: &'t TestStep,
    mocks: [&'t Mocks; 3],
    now: Time,
    /// See [`crate::run::Engine::FOLDS_NODES`].
    folds: bool,
    decided: usize,
    offered: Option<(Place, String)>,
    unanswered: Option<Key>,
}

impl Script<'_> {
    /// The next decision for this node, past any for nodes that the engine went through without asking.
    fn decide_folded(&mut self, Decision { at, alternatives, .. }: &Decision) -> Option<Answer> {
        let left = self.step.decide.iter().enumerate().skip(self.decided);
        let here = left.filter(|(_, next)| next.at.as_ref().is_none_or(|name| self.names.is_at(name, at)));
        let (index, next) = here.min_by_key(|(_, next)| {
            next.at.is_none() && alternatives.iter().all(|alternative| alternative.id != next.choice.id)
        })?;
        self.decided = index + 1;
        Some(Answer::Decided(next.verdict()))
    }

    /// How many of the step's decisions the turn has accounted for.
    fn used(&self, effects: &[Effect]) -> usize {
        let was_passed = |name: Option<&String>| {
            let is_there = |to| name.is_none_or(|name| self.names.is_at(name, to));
            effects.iter().any(|effect| matches!(effect, Effect::Moved { to, .. } if is_there(to)))
        };
        let left = self.step.decide.iter().skip(self.decided);
        self.decided + left.take_while(|next| self.folds && was_passed(next.at.as_ref())).count()
    }

    fn decide(&mut self, Decision { at, alternatives, .. }: &Decision) -> Option<Answer> {
        let next = self.step.decide.get(self.decided)?;
        if next.at.as_ref().is_some_and(|name| !self.names.is_at(name, at)) {
            return None;
        }
        let ids = || alternatives.iter().map(|alternative| alternative.id.as_str());
        if !ids().any(|id| id == next.choice.id) {
            self.offered.get_or_insert_with(|| (at.clone(), listed(ids())));
            return None;
        }
        (self.decided, self.offered) = (self.decided + 1, None);
        Some(Answer::Decided(next.verdict()))
    }
}

impl Host for Script<'_> {
    fn now(&mut self) -> Time {
        self.now
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Decide(decision) => {
                let answer = if self.folds { self.decide_folded(decision) } else { self.decide(decision) };
                answer.unwrap_or_else(|| {
                    self.unanswered = Some(decision.at.node);
                    Answer::NoModel
                })
            }
            Question::Compose(_) => Answer::NoModel,
            Question::Call(call) => {
                let mocks = self.mocks.into_iter().find(|mocks| mocks.contains_key(&call.name));
                Answer::Responded(Response::mocked(mocks.unwrap_or(self.mocks[0]), call))
            }
        })
    }
}

impl<'d> Runner<'d> {
    pub(super) fn play(&self, test: &Test, mocks: &Mocks, now: Time) -> Result<Playing<'d>, Failure> {
        let (names, setup) = self.setup(test).map_err(|why| Failure::at(None, None, why))?;
        let mut playing = Playing { names, turns: Vec::new(), refusal: None };
        let silent = TestStep::default();
        let opening = test.steps.first().is_none_or(|step| step.event.is_some()).then_some((None, &silent));
        let mut conversation: Option<Conversation> = None;
        for (index, step) in opening.into_iter().chain((0..).map(Some).zip(&test.steps)) {
            let mocks = [&step.mocks, &test.mocks, mocks];
            let folds = self.program.folds_nodes();
            let mut script = Script { names, step, mocks, now, folds, decided: 0, offered: None, unanswered: None };
            let progress = match (&mut conversation, &step.event) {
                (Some(conversation), Some(event)) => conversation.send(event.clone(), &mut script),
                (Some(_), None) => Err(Fault::new("It has no event.")),
                (None, _) => Conversation::start(&self.program, setup.clone(), &mut script).map(|(begun, progress)| {
                    conversation = Some(begun);
                    progress
                }),
            };
            match progress {
                Ok(progress) => playing.turns.push(Played {
                    index,
                    decided: script.used(&progress.effects),
                    step: Step { event: step.event.clone(), effects: progress.effects },
                    standing: conversation.as_ref().map(Conversation::standing).unwrap_or_default(),
                    offered: script.offered,
                    unanswered: script.unanswered,
                }),
                Err(fault) => {
                    playing.refusal = Some(self.refusal(&playing, index, fault));
                    break;
                }
            }
        }
        Ok(playing)
    }

    fn refusal(&self, playing: &Playing<'_>, step: Option<usize>, Fault { why, key }: Fault) -> Failure {
        let at = playing.turns.last().and_then(|turn| turn.standing.place.as_ref());
        let blamed = key.and_then(|key| self.document.view().node_around(self.document.get(key)?));
        let why = match at {
            Some(at) => {
                format!("Expected {} to take this step, but it refused. {why}", quoted(&playing.names.name(at)))
            }
            None if playing.turns.is_empty() => format!("The conversation could not start. {why}"),
            None => format!("Expected the flow to take this step, but it refused. {why}"),
        };
        Failure::at(step, blamed.map(|(_, node)| node.key).or(at.map(|at| at.node)), why)
    }

    /// Where and how the test's conversation begins.
    pub(crate) fn setup_of(&self, test: &Test) -> Result<Setup, String> {
        self.setup(test).map(|(_, setup)| setup)
    }

    fn setup(&self, test: &Test) -> Result<(Names<'d>, Setup), String> {
        let view = self.document.view();
        let names = Names::of(view, test.flow.as_deref()).ok_or_else(|| {
            let (name, known) =
                (test.flow.as_deref().unwrap_or_default(), view.flows().iter().map(|flow| flow.id_or_name()));
            format!("The test runs the flow {}, which is not in the file{}", quoted(name), ending(nearest(name, known)))
        })?;
        let node = |name: &String| {
            names.key(name).ok_or_else(|| {
                let guess = nearest(name, names.home.nodes().iter().map(|node| node.id.as_str()));
                format!("The test starts at {}, but no node has that id{}", quoted(name), ending(guess))
            })
        };
        let node = test.start.as_ref().map(node).transpose()?;
        let setup = Setup {
            flow: node.is_none().then_some(names.home.key),
            node,
            variables: test.variables.clone(),
            conversation_id: test.conversation_id.as_deref().unwrap_or(CONVERSATION_ID).into(),
        };
        Ok((names, setup))
    }
}

fn ending(guess: Option<&str>) -> String {
    if guess.is_some() { did_you_mean(guess) } else { ".".into() }
}

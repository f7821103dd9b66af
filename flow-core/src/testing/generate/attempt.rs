//! One turn, with each way in which a model and the outside could answer during it.

use super::samples;
use crate::run::{
    Answer, Choice, Conversation, Criteria, Decision, Effect, Event, Host, Json, Mocks, Program, Question, Response,
    Setup, Step, Time, Verdict,
};
use crate::testing::play::CLOCK;
use crate::testing::runner::edge_of;
use crate::tree::Key;
use crate::view::View;
use rustc_hash::{FxHashMap, FxHashSet};

/// A question that many turns lead to is varied in only so many of them.
const MOST_VARIED: usize = 2;
/// Going through this many exits or variables is about as much work as one thing that a turn does.
pub(super) const PER_UNIT: usize = 16;

/// Which of its answers each question of a turn gets. Those beyond the last get their first.
pub(super) type Picks = Vec<usize>;

#[derive(Clone, Copy)]
pub(super) enum Cause<'c> {
    Start(&'c Setup),
    Event(&'c Conversation, &'c Event),
}

pub(super) struct Attempt {
    pub conversation: Conversation,
    pub step: Step,
    pub picks: Picks,
}

impl Attempt {
    pub fn edges(&self) -> impl Iterator<Item = Key> {
        self.step.effects.iter().filter_map(edge_of)
    }

    /// The last node entered.
    pub fn reached(&self) -> Option<Key> {
        self.step.effects.iter().rev().find_map(|effect| match effect {
            Effect::Moved { to, .. } => Some(to.node),
            _ => None,
        })
    }
}

/// Plays the world, for as long as its budget lasts.
pub(super) struct World<'w> {
    program: &'w Program,
    view: &'w View,
    mocks: &'w Mocks,
    examples: FxHashMap<String, Json>,
    /// A turn costs one, and one more for each thing that it asks or does, or more if that is large.
    pub budget: usize,
    /// How often the answers to each question have been gone through, by its node.
    pub varied: FxHashMap<Key, FxHashMap<[usize; 2], usize>>,
    picks: Picks,
    /// The node of each question of the last turn, and how many answers it has.
    asked: Vec<(Key, usize)>,
    /// In a test, a call has one response for the whole of a turn.
    responded: Mocks,
}

impl<'w> World<'w> {
    pub fn new(program: &'w Program, view: &'w View, mocks: &'w Mocks) -> Self {
        let examples = program.calls().into_iter().map(|site| (site.name, site.example)).collect();
        Self {
            program,
            view,
            mocks,
            examples,
            budget: 0,
            varied: FxHashMap::default(),
            picks: Picks::new(),
            asked: Vec::new(),
            responded: Mocks::new(),
        }
    }

    pub fn spend(&mut self, work: usize) {
        self.budget = self.budget.saturating_sub(work);
    }

    /// None if the event is refused.
    pub fn attempt(&mut self, cause: Cause<'_>, picks: &[usize]) -> Option<Attempt> {
        if self.budget == 0 {
            return None;
        }
        (self.picks, self.asked, self.responded) = (picks.to_vec(), Vec::new(), Mocks::new());
        let (event, outcome) = match cause {
            Cause::Start(setup) => (None, Conversation::start(self.program, setup.clone(), self)),
            Cause::Event(conversation, event) => {
                let mut conversation = conversation.clone();
                (Some(event), conversation.send(event.clone(), self).map(|progress| (conversation, progress)))
            }
        };
        // A turn that is refused may have run up to any of the engine's limits.
        let work = outcome.as_ref().map_or(8, |(_, progress)| progress.effects.iter().map(|it| self.work(it)).sum());
        self.spend(1 + work + self.asked.iter().map(|(_, answers)| 1 + answers / 8).sum::<usize>());
        let (conversation, mut progress) = outcome.ok()?;
        // No test records a message, and each may hold every variable of the flow.
        progress.effects.retain(|effect| !matches!(effect, Effect::Sent(_)));
        let step = Step { event: event.cloned(), effects: progress.effects };
        Some(Attempt { conversation, step, picks: picks.to_vec() })
    }

    fn work(&self, effect: &Effect) -> usize {
        let size = match effect {
            Effect::Moved { to, .. } => self.view.node(to.node).map_or(0, |(_, node)| node.exits.len()),
            Effect::Sent(message) => message.values().filter_map(Json::as_object).map(|inner| inner.len()).sum(),
            _ => 0,
        };
        1 + size / PER_UNIT
    }

    /// Gives each answer to each question once, and not in every combination.
    pub fn attempts(&mut self, cause: Cause<'_>) -> Vec<Attempt> {
        let (mut attempts, mut plans, mut seen) = (Vec::new(), vec![Picks::new()], FxHashSet::default());
        let mut next = 0;
        while let Some(mut picks) = plans.get_mut(next).filter(|_| self.budget > 0).map(std::mem::take) {
            next += 1;
            attempts.extend(self.attempt(cause, &picks));
            let mut last = None;
            for &(node, answers) in self.asked.iter().skip(picks.len()) {
                // A node may make several calls in a row.
                let place = last.filter(|(it, _)| *it == node).map_or(0, |(_, place)| place + 1);
                last = Some((node, place));
                let times = self.varied.entry(node).or_default().entry([place, answers]).or_default();
                if *times < MOST_VARIED && seen.insert((node, place, answers)) {
                    *times += 1;
                    plans.extend((1..answers).map(|pick| [&picks[..], &[pick]].concat()));
                }
                picks.push(0);
            }
        }
        attempts
    }

    fn pick(&mut self, node: Key, answers: usize) -> usize {
        let pick = self.picks.get(self.asked.len()).copied().filter(|pick| *pick < answers);
        self.asked.push((node, answers));
        pick.unwrap_or(0)
    }

    /// The likeliest, each alternative, staying with the criteria unmet, and no model at all.
    fn decide(&mut self, decision: &Decision) -> Option<Verdict> {
        let count = decision.alternatives.len();
        let Some(pick) = self.pick(decision.at.node, count + 3).checked_sub(1) else {
            let first = || decision.alternatives.first().map(|it| choice(&it.id, &it.parameters));
            return decision.likely.clone().or_else(first).map(Verdict::from);
        };
        if let Some(alternative) = decision.alternatives.get(pick) {
            return Some(choice(&alternative.id, &alternative.parameters).into());
        }
        let staying = decision.otherwise.as_ref().filter(|_| pick == count)?;
        Some(Verdict { criteria: Criteria::Unmet, ..choice(staying, &Json::Null).into() })
    }
}

fn choice(id: &str, parameters: &Json) -> Choice {
    Choice { id: id.into(), values: samples::values(parameters) }
}

impl Host for World<'_> {
    fn now(&mut self) -> Time {
        CLOCK
    }

    fn answer(&mut self, question: &Question) -> Option<Answer> {
        Some(match question {
            Question::Decide(decision) if !decision.is_unprompted => {
                self.decide(decision).map_or(Answer::NoModel, Answer::Decided)
            }
            Question::Decide(_) | Question::Compose(_) => Answer::NoModel,
            Question::Call(call) if self.responded.contains_key(&call.name) => {
                Answer::Responded(Response::mocked(&self.responded, call))
            }
            Question::Call(call) => {
                let mock = self.mocks.get(&call.name);
                let skipped = usize::from(mock.is_none());
                let response = match self.pick(call.node, 4 - skipped) + skipped {
                    0 => mock.cloned().unwrap_or_default(),
                    1 => Response::success(self.examples.get(&call.name).cloned().unwrap_or_default()),
                    2 => Response::failure("the service is down"),
                    _ => Response::timeout(),
                };
                self.responded.insert(call.name.clone(), response.clone());
                Answer::Responded(response)
            }
        })
    }
}

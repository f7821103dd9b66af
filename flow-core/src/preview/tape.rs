//! A conversation that can be wound back to before anything that was done to it.

use super::stand_in::StandIn;
use super::{Decider, Open};
use crate::run::{
    Answer, Asked, Choice, Conversation, Criteria, Decision, Effect, Event, Fault, Host, Mark, Program, Progress,
    Question, Setup, Standing, Step, Verdict, Widget,
};

/// How many alternatives are tried to learn whether criteria count.
const TRIED_FOR_CRITERIA: usize = 4;

#[derive(Clone)]
pub(super) enum Deed {
    Send(Event),
    Answer(Answer),
}

/// The moment before a deed.
struct Stop {
    deed: Deed,
    mark: Mark,
    asked: Option<Asked>,
    /// Where the deed's own effects begin: the step, and the effect in it.
    begins: (usize, usize),
    /// The unfinished turn that an event took the place of.
    dropped: Option<Step>,
    /// What the event was offered as.
    label: Option<String>,
}

pub(super) struct Tape {
    conversation: Conversation,
    /// The last is unfinished while something is asked.
    steps: Vec<Step>,
    asked: Option<Asked>,
    stops: Vec<Stop>,
    /// So many steps are as they were when `take_unchanged` was last called.
    unchanged: usize,
}

impl Tape {
    pub fn start(program: &Program, setup: Setup, host: &mut dyn Host) -> Result<Self, Fault> {
        let (conversation, Progress { effects, asked }) = Conversation::start(program, setup, host)?;
        Ok(Self { conversation, steps: vec![Step { event: None, effects }], asked, stops: Vec::new(), unchanged: 0 })
    }

    pub fn continue_on(&mut self, program: &Program) {
        self.conversation.continue_on(program);
    }

    pub fn standing(&self) -> Standing {
        self.conversation.standing()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// None until the start has run through.
    pub fn whole_steps(&self) -> Option<&[Step]> {
        Some(&self.steps[..self.steps.len() - usize::from(self.is_unfinished())]).filter(|steps| !steps.is_empty())
    }

    pub fn question(&self) -> Option<&Question> {
        self.asked.as_ref().map(|asked| &asked.question)
    }

    pub fn is_unfinished(&self) -> bool {
        self.asked.is_some()
    }

    pub fn is_untouched(&self) -> bool {
        self.stops.is_empty()
    }

    pub fn take_unchanged(&mut self) -> usize {
        std::mem::replace(&mut self.unchanged, self.steps.len())
    }

    /// After a fault, all is as it was.
    pub fn perform(&mut self, deed: Deed, host: &mut dyn Host) -> Result<(), Fault> {
        let mark = self.conversation.mark();
        let (label, progress) = match deed.clone() {
            Deed::Send(event) => (label_of(&event, &self.standing()), self.conversation.send(event, host)),
            Deed::Answer(answer) => (None, self.conversation.answer(answer, host)),
        };
        let progress = progress.inspect_err(|_| self.conversation.go_back(mark.clone()))?;
        let mut dropped = None;
        if let Deed::Send(event) = &deed {
            dropped = self.steps.pop_if(|_| self.asked.is_some());
            self.steps.push(Step { event: Some(event.clone()), effects: Vec::new() });
        }
        let begins = (self.steps.len() - 1, self.steps.last().map_or(0, |step| step.effects.len()));
        self.stops.push(Stop { deed, mark, asked: self.asked.take(), begins, dropped, label });
        self.take(progress);
        Ok(())
    }

    /// Runs an unfinished turn on the flow as it now is.
    pub fn ask_again(&mut self, host: &mut dyn Host) -> Result<(), Fault> {
        let mark = self.conversation.mark();
        if let Some(progress) = self.conversation.ask_again(host) {
            let progress = progress.inspect_err(|_| self.conversation.go_back(mark))?;
            self.take(progress);
        }
        Ok(())
    }

    fn take(&mut self, Progress { effects, asked }: Progress) {
        self.asked = asked;
        self.unchanged = self.unchanged.min(self.steps.len() - 1);
        if let Some(step) = self.steps.last_mut() {
            step.effects = effects;
        }
    }

    /// The last thing that the designer did.
    pub fn last_stop(&self, decider: Decider) -> Option<usize> {
        let is_theirs = |stop: &Stop| match stop.deed {
            Deed::Send(_) => true,
            Deed::Answer(_) => decider == Decider::Designer && stop.asked.as_ref().is_some_and(is_for_designer),
        };
        self.stops.iter().rposition(is_theirs).or((!self.is_untouched()).then_some(0))
    }

    /// Returns what had been done there.
    pub fn go_back(&mut self, stop: usize) -> Option<Deed> {
        self.stops.truncate(stop + 1);
        let has_stop = self.stops.len() > stop;
        let Stop { deed, mark, asked, begins: (step, effects), dropped, .. } = self.stops.pop_if(|_| has_stop)?;
        self.conversation.go_back(mark);
        self.steps.truncate(step + usize::from(matches!(deed, Deed::Answer(_))));
        self.steps.get_mut(step).into_iter().for_each(|step| step.effects.truncate(effects));
        self.steps.extend(dropped);
        (self.asked, self.unchanged) = (asked, self.unchanged.min(step));
        Some(deed)
    }

    /// The stop whose deed led to that effect of that step. None is the start.
    pub fn cause_of(&self, step: usize, effect: usize) -> Option<usize> {
        // A dropped turn leaves its stops behind, so they are not in order.
        self.stops.iter().rposition(|stop| stop.begins <= (step, effect))
    }

    /// The stop before a step's event, and what that was offered as.
    pub fn opening_of(&self, step: usize) -> Option<(usize, Option<&str>)> {
        let stop = self.stops.iter().rposition(|stop| stop.begins.0 == step && matches!(stop.deed, Deed::Send(_)))?;
        Some((stop, self.stops[stop].label.as_deref()))
    }

    pub fn open(&mut self, host: &mut StandIn) -> Option<Open> {
        let asked = self.asked.clone()?;
        let weighs_criteria = matches!(&asked.question, Question::Decide(it) if self.weighs_criteria(it, host));
        Some(Open { asked, weighs_criteria })
    }

    /// No engine says so, so it is tried both ways.
    fn weighs_criteria(&mut self, decision: &Decision, host: &mut StandIn) -> bool {
        let mark = self.conversation.mark();
        let mut moves = |id: &str, criteria| {
            let verdict = Verdict { criteria, ..Choice { id: id.into(), ..Choice::default() }.into() };
            let progress = self.conversation.answer(Answer::Decided(verdict), host).unwrap_or_default();
            self.conversation.go_back(mark.clone());
            progress.effects.iter().filter(|effect| matches!(effect, Effect::Moved { .. })).count()
        };
        let mut onward = decision.alternatives.iter().filter(|it| it.edge.is_some()).take(TRIED_FOR_CRITERIA);
        onward.any(|it| moves(&it.id, Criteria::Met) != moves(&it.id, Criteria::Unmet))
    }
}

fn is_for_designer(asked: &Asked) -> bool {
    matches!(&asked.question, Question::Decide(decision) if !decision.is_unprompted)
}

/// The label of the chip, button or move that sends `event`.
fn label_of(event: &Event, standing: &Standing) -> Option<String> {
    let offered: Vec<_> = standing.widgets.iter().flat_map(Widget::moves).chain(&standing.moves).collect();
    let is_like = |other: &Event| match (event, other) {
        (Event::Tool { name, .. }, Event::Tool { name: other, .. }) => name == other,
        _ => false,
    };
    let found = offered.iter().find(|it| it.event == *event).or_else(|| offered.iter().find(|it| is_like(&it.event)));
    found.map(|it| it.label.clone())
}

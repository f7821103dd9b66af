//! Holding a test's conversation again, so that one can step back in it and go on from it.

use super::Decider;
use super::stand_in::StandIn;
use super::tape::{Deed, Tape};
use crate::run::{Answer, Effect, Fault, Program, Question, Setup, Step};
use crate::testing::CLOCK;

/// None if there are no steps. The first is the opening.
pub(super) fn replay(program: &Program, setup: &Setup, steps: &[Step]) -> Result<Option<Tape>, Fault> {
    let mut held: Option<Tape> = None;
    for Step { event, effects } in steps {
        let mock = |effect: &Effect| match effect {
            Effect::Called { call, response } => Some((call.name.clone(), response.clone())),
            _ => None,
        };
        // As if for a model, so that each decision is left open and becomes a stop.
        let mut host = StandIn {
            mocks: effects.iter().filter_map(mock).collect(),
            decider: Decider::Model,
            now: CLOCK,
            is_live: false,
        };
        let mut tape = match (held, event) {
            (Some(mut tape), Some(event)) => tape.perform(Deed::Send(event.clone()), &mut host).map(|()| tape)?,
            _ => Tape::start(program, setup.clone(), &mut host)?,
        };
        let decided = effects.iter().filter_map(|effect| match effect {
            Effect::Decided { at, verdict, .. } => Some((at, verdict)),
            _ => None,
        });
        let mut decided = decided.peekable();
        while let Some(question) = tape.question() {
            let recorded = decided.next_if(|(at, verdict)| {
                matches!(question, Question::Decide(open)
                    if open.at == **at
                        && (program.folds_nodes() || open.alternatives.iter().any(|it| it.id == verdict.choice.id)))
            });
            let answer = recorded.map_or(Answer::NoModel, |(_, verdict)| Answer::Decided(verdict.clone()));
            tape.perform(Deed::Answer(answer), &mut host)?;
        }
        held = Some(tape);
    }
    Ok(held)
}

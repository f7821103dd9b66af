//! Making a test of a conversation, and bringing one up to date.

use super::judge::{first_failure, holds, is_said};
use super::naming::Names;
use super::play::{CLOCK, Played, has_ended};
use super::suite::values_of;
use super::{Decided, Failure, Runner, Test, TestStep};
use crate::document::Document;
use crate::run::{Effect, Event, Json, Mocks, Setup, Step, Time, Variables};
use crate::secrets::{self, Secrets};

/// It differs from `CLOCK` in every part of the date and time.
const OTHER_CLOCK: Time = CLOCK + 34_567_890_123;

impl Test {
    /// A test that expects `steps` again. The first of them is the opening.
    pub fn recorded(name: &str, document: &Document, setup: &Setup, steps: &[Step]) -> Self {
        match Runner::new(document) {
            Ok(runner) => runner.record(name, setup, steps),
            Err(_) => transcribed(name, document, &Secrets::of(document.root()), setup, steps),
        }
    }
}

impl Runner<'_> {
    /// As [`Test::recorded`].
    pub fn record(&self, name: &str, setup: &Setup, steps: &[Step]) -> Test {
        let mut test = transcribed(name, self.document, self.secrets(), setup, steps);
        let mut variables = std::mem::take(&mut test.expect.variables);
        let replay = |test: &Test, now| self.play(test, &Mocks::new(), now).ok();
        let passes = |test: &Test| replay(test, CLOCK).is_some_and(|it| first_failure(test, &it).1.is_none());
        if !passes(&test) {
            // The flow may split by the conversation's id, or a model may have made up a choice to no effect.
            let pinned = Test { conversation_id: Some(setup.conversation_id.clone()), ..test.clone() };
            let sifted = self.accepted(&test, &Mocks::new()).ok().filter(|it| it.steps.len() == test.steps.len());
            let sifted = sifted.map(|it| Test { steps: it.steps, ..test.clone() });
            test = [pinned].into_iter().chain(sifted).find(passes).unwrap_or(test);
        }
        // What comes out otherwise at another time, or without the model's words, is not to be expected.
        for last in [CLOCK, OTHER_CLOCK].into_iter().filter_map(|now| replay(&test, now)?.turns.pop()) {
            variables.retain(|name, value| last.standing.variables.get(name) == Some(value));
        }
        test.expect.variables = variables;
        test
    }

    /// The test, expecting what now happens. It loses the decisions that are no longer made, and its steps from the
    /// first that is refused. It fails only if the conversation cannot start.
    pub fn accepted(&self, test: &Test, mocks: &Mocks) -> Result<Test, Failure> {
        let mut test = test.clone();
        let playing = loop {
            let playing = self.play(&test, mocks, CLOCK)?;
            let stale = |turn: &Played| turn.index.filter(|&index| turn.decided < test.steps[index].decide.len());
            match playing.turns.iter().find_map(|turn| Some((stale(turn)?, turn.decided))) {
                Some((step, decision)) => _ = test.steps[step].decide.remove(decision),
                None => break playing,
            }
        };
        let (names, secrets) = (playing.names, self.secrets());
        let Some(last) = playing.turns.last() else {
            let why = playing.refusal.as_ref().map(|refusal| secrets.mask(&refusal.why));
            return Err(Failure::at(None, None, why.unwrap_or_default()));
        };
        test.steps.truncate(last.index.map_or(0, |index| index + 1));
        for (step, turn) in test.steps.iter_mut().zip(playing.turns.iter().filter(|turn| turn.index.is_some())) {
            let place = turn.standing.place.as_ref();
            step.at = step.at.take().zip(place).map(|(at, it)| if names.is_at(&at, it) { at } else { names.name(it) });
            update(&mut step.variables, &turn.standing.variables, secrets);
            if !step.says.iter().all(|words| is_said(words, turn)) {
                step.says = turn.said().filter(|said| secrets.mask(said) == *said).map(Into::into).collect();
            }
        }
        if !test.expect.path.is_empty() {
            test.expect.path = playing.turns.iter().flat_map(Played::entered).map(|(to, _)| names.name(to)).collect();
        }
        update(&mut test.expect.variables, &last.standing.variables, secrets);
        test.expect.ended = test.expect.ended.map(|_| playing.has_ended());
        Ok(test)
    }
}

fn update(expected: &mut Variables, actual: &Variables, secrets: &Secrets) {
    expected.retain(|name, wanted| {
        if holds(wanted, actual.get(name)) {
            return true;
        }
        *wanted = actual.get(name).cloned().unwrap_or_default();
        !is_secret(name, wanted, secrets)
    });
}

fn transcribed(name: &str, document: &Document, secrets: &Secrets, setup: &Setup, steps: &[Step]) -> Test {
    let view = document.view();
    let start = setup.node.and_then(|node| view.node(node));
    let home = start.map(|(flow, _)| flow).or_else(|| view.flow(setup.flow?)).or(view.flows().first());
    let mut test = Test { name: name.trim().into(), variables: setup.variables.clone(), ..Test::default() };
    let Some(names) = home.map(|home| Names { view, home }) else { return test };
    test.flow = (view.flows().len() > 1).then(|| names.home.id_or_name().into());
    test.start = start.map(|(_, node)| node.id.to_string());
    test.expect.ended = Some(has_ended(steps.iter()));
    for Step { event, effects } in steps {
        let mut step = TestStep { event: event.clone(), ..TestStep::default() };
        effects.iter().for_each(|effect| note(&mut test, &mut step, names, effect));
        step.at = test.expect.path.last().cloned();
        if step.event.is_some() || !step.decide.is_empty() {
            test.steps.push(step);
        }
    }
    test.expect.variables.retain(|name, value| !is_secret(name, value, secrets));
    mask_inputs(&mut test, secrets);
    test
}

fn note(test: &mut Test, step: &mut TestStep, names: Names<'_>, effect: &Effect) {
    match effect {
        Effect::Moved { to, .. } => test.expect.path.push(names.name(to)),
        Effect::Set { name, value: Some(value) } => _ = test.expect.variables.insert(name.clone(), value.clone()),
        Effect::Set { name, value: None } => _ = test.expect.variables.shift_remove(name),
        Effect::Decided { at, verdict, .. } => step.decide.push(Decided {
            at: Some(names.name(at)),
            choice: verdict.choice.clone(),
            further: verdict.further.clone(),
            criteria: verdict.criteria,
        }),
        Effect::Called { call, response } => {
            let first = test.mocks.entry(call.name.clone()).or_insert_with(|| response.clone());
            step.mocks.extend((first != response).then(|| (call.name.clone(), response.clone())));
        }
        _ => {}
    }
}

fn mask_inputs(test: &mut Test, secrets: &Secrets) {
    let mask_all = |values: &mut Variables| values.iter_mut().for_each(|(name, value)| mask(name, value, secrets));
    let mask_mocks = |mocks: &mut Mocks| {
        for mock in mocks.values_mut() {
            mask_all(&mut mock.headers);
            mask("", &mut mock.body, secrets);
        }
    };
    mask_all(&mut test.variables);
    mask_mocks(&mut test.mocks);
    for step in &mut test.steps {
        mask_mocks(&mut step.mocks);
        step.decide.iter_mut().flat_map(Decided::choices_mut).for_each(|choice| mask_all(&mut choice.values));
        match &mut step.event {
            Some(Event::Say(text)) => *text = secrets.mask(text),
            event => event.as_mut().and_then(values_of).into_iter().for_each(mask_all),
        }
    }
}

fn is_secret(name: &str, value: &Json, secrets: &Secrets) -> bool {
    let mut masked = value.clone();
    mask(name, &mut masked, secrets);
    masked != *value
}

pub(super) fn mask(name: &str, value: &mut Json, known: &Secrets) {
    match value {
        Json::String(text) => {
            let (masked, entry) = (known.mask(text), Json::from_iter([(name, text.as_str())]).to_string());
            let is_named = masked == *text && secrets::mask(&entry) != entry;
            *text = if is_named { "*".repeat(text.chars().count()) } else { masked };
        }
        Json::Array(items) => items.iter_mut().for_each(|item| mask(name, item, known)),
        Json::Object(entries) => entries.iter_mut().for_each(|(name, entry)| mask(name, entry, known)),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}

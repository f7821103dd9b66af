//! A conversation that a designer holds with a flow in order to try it.
//!
//! A [`Request`] goes in and an [`Update`] comes out, which is all that a page needs to draw it.

mod messages;
mod replay;
mod stand_in;
mod tape;
mod transcript;
pub mod values;

pub use messages::{Act, Decider, Open, Request, Scene, Trouble, Update, Watched};
pub use transcript::{Body, Exchange, Line, Trace, TraceKind};

use crate::document::Document;
use crate::run::{CallSite, Effect, Event, Fault, Mocks, Program, Response, Setup, Status, Step, Unrunnable};
use crate::secrets::Secrets;
use crate::testing::{CLOCK, Runner};
use crate::tree::Key;
use rustc_hash::FxHashSet;
use stand_in::StandIn;
use std::collections::BTreeMap;
use tape::{Deed, Tape};
use transcript::{Transcript, Writer};

#[derive(Default)]
pub struct Preview {
    setup: Setup,
    /// None until the flow has started.
    tape: Option<Tape>,
    /// Those of this preview alone, which come before the file's.
    own_mocks: BTreeMap<String, Option<Response>>,
    /// Those of the test that was opened. Its clock goes with them, so that no time seems to have passed.
    test_mocks: Option<Mocks>,
    transcript: Transcript,
    /// Both are None after an edit.
    secrets: Option<Secrets>,
    calls: Option<Vec<CallSite>>,
    /// Whether the file has changed since the last request.
    is_stale: bool,
    is_live: bool,
    /// The name of the engine that it last ran on.
    engine: &'static str,
}

impl Preview {
    /// With mocks from outside the file. If it `is_live`, a call with an HTTP request is left open instead.
    pub fn with_outside(mocks: Mocks, is_live: bool) -> Self {
        let own_mocks = mocks.into_iter().map(|(name, mock)| (name, Some(mock))).collect();
        Self { own_mocks, is_live, ..Self::default() }
    }

    /// With the file's secrets known already, as they must be for [`Self::act_alone`].
    pub fn hiding(self, secrets: Secrets) -> Self {
        Self { secrets: Some(secrets), ..self }
    }

    /// Call it after each change to the document.
    pub fn edited(&mut self) {
        (self.secrets, self.calls, self.is_stale) = (None, None, true);
    }

    /// `program` is that of `document`. On another engine than the last, the conversation starts again.
    pub fn act(&mut self, request: Request, document: &Document, program: Result<Program, Unrunnable>) -> Update {
        self.act_on(request, Some(document), program)
    }

    /// With no document there are no tests to open or record.
    pub fn act_alone(&mut self, request: Request, program: Program) -> Update {
        self.act_on(request, None, Ok(program))
    }

    fn act_on(
        &mut self,
        request: Request,
        document: Option<&Document>,
        program: Result<Program, Unrunnable>,
    ) -> Update {
        let Request { act, decider, now } = request;
        let mut update = Update::default();
        if let Act::Send(Event::Say(words)) = &act {
            update.unsent = Some(words.clone());
        }
        if let Act::Start(setup) = &act {
            (self.setup, self.tape, self.test_mocks) = (setup.clone(), None, None);
        }
        if let Ok(program) = &program
            && std::mem::replace(&mut self.engine, program.engine_name()) != program.engine_name()
        {
            (self.tape, self.test_mocks) = (None, None);
        }
        let now = if self.test_mocks.is_some() { CLOCK } else { now };
        match program {
            Ok(program) => {
                self.tape.iter_mut().for_each(|tape| tape.continue_on(&program));
                let mut host = StandIn { mocks: self.mocks(document), decider, now, is_live: self.is_live };
                if let Err(Fault { why, key }) = self.carry_out(act, document, &program, &mut host, &mut update) {
                    update.scene.trouble = Some(Trouble::at(document, key, why));
                }
                update.scene.calls = self.calls.get_or_insert_with(|| program.calls()).clone();
                update.scene.open = self.tape.as_mut().and_then(|tape| tape.open(&mut host));
            }
            Err(Unrunnable { why, key }) => {
                let why = format!("The flow cannot run as it stands. {why}");
                update.scene.trouble = Some(Trouble::at(document, key, why));
                update.scene.is_stuck = true;
            }
        }
        self.describe(document, &mut update);
        update
    }

    fn mocks(&self, document: Option<&Document>) -> Mocks {
        let mut mocks = document.map(Document::mocks).cloned().unwrap_or_default();
        mocks.extend(self.test_mocks.clone().unwrap_or_default());
        mocks.retain(|name, _| !self.own_mocks.contains_key(name));
        mocks.extend(self.own_mocks.iter().filter_map(|(name, mock)| Some((name.clone(), mock.clone()?))));
        mocks
    }

    fn carry_out(
        &mut self,
        act: Act,
        document: Option<&Document>,
        program: &Program,
        host: &mut StandIn,
        update: &mut Update,
    ) -> Result<(), Fault> {
        let is_stale = std::mem::take(&mut self.is_stale);
        let flow = || document.ok_or_else(|| Fault::new("Only a flow has tests, and this file is not one."));
        match (act, &mut self.tape) {
            (Act::OpenTest(name), _) => self.open_test(&name, flow()?, program, host)?,
            (Act::Mock(name, mock), _) => _ = self.own_mocks.insert(name, mock),
            (Act::ForgetMock(name), _) => {
                self.own_mocks.remove(&name);
                self.test_mocks.iter_mut().for_each(|mocks| _ = mocks.remove(&name));
            }
            (Act::Start(_) | Act::Again(None), _) | (_, None) => self.start(document, program, host)?,
            // Nothing is lost by starting again, and the opening words are then those just typed.
            (Act::Refresh, Some(tape)) if is_stale && tape.is_untouched() => self.start(document, program, host)?,
            (Act::Refresh, Some(tape)) => tape.ask_again(host)?,
            (Act::Send(event @ Event::Set(_)), Some(tape)) if tape.is_unfinished() => {
                // The unfinished turn is taken again, with the new values.
                let unfinished = tape.steps().last().and_then(|step| step.event.clone());
                for event in [event].into_iter().chain(unfinished) {
                    tape.perform(Deed::Send(event), host)?;
                }
            }
            (Act::Send(event), Some(tape)) => {
                tape.perform(Deed::Send(event), host)?;
                update.unsent = None;
            }
            (Act::Answer(answer), Some(tape)) => tape.perform(Deed::Answer(answer), host)?,
            (Act::Back(stop), Some(tape)) => {
                let stop = stop.or_else(|| tape.last_stop(host.decider));
                if let Some(Deed::Send(Event::Say(words))) = stop.and_then(|stop| tape.go_back(stop)) {
                    update.unsent = Some(words);
                }
                tape.ask_again(host)?;
            }
            (Act::Again(Some(stop)), Some(tape)) => {
                if let Some(deed) = tape.go_back(stop) {
                    tape.perform(deed, host)?;
                }
            }
            (Act::Record, Some(tape)) => {
                let document = flow()?;
                let steps = tape.whole_steps().ok_or_else(|| Fault::new("Make the first decision before saving."))?;
                update.test = Some(Runner::with(document, program.clone()).record(
                    &test_name(document, steps),
                    &self.setup,
                    steps,
                ));
            }
        }
        Ok(())
    }

    fn start(&mut self, document: Option<&Document>, program: &Program, host: &mut StandIn) -> Result<(), Fault> {
        self.tape = None;
        if is_deleted(document, self.setup.node) {
            return Err(Fault::new("The node to start from has been deleted. Choose another start."));
        }
        self.setup.flow.take_if(|flow| document.is_some_and(|it| it.view().flow(*flow).is_none()));
        self.tape = Some(Tape::start(program, self.setup.clone(), host)?);
        Ok(())
    }

    fn open_test(
        &mut self,
        name: &str,
        document: &Document,
        program: &Program,
        host: &mut StandIn,
    ) -> Result<(), Fault> {
        let found = document.tests().into_iter().find(|(_, test)| test.name == name);
        let (_, test) = found.ok_or_else(|| Fault::new(format!("There is no test named “{name}” here.")))?;
        let runner = Runner::with(document, program.clone());
        (self.setup, self.tape) = (runner.setup_of(test).map_err(Fault::new)?, None);
        self.test_mocks = Some(test.mocks.clone());
        let result = runner.run(test, document.mocks());
        self.tape = replay::replay(program, &self.setup, &result.steps)?;
        (host.mocks, host.now) = (self.mocks(Some(document)), CLOCK);
        result.failure.map_or(Ok(()), |it| Err(Fault { why: format!("The test fails here. {}", it.why), key: it.node }))
    }

    fn describe(&mut self, document: Option<&Document>, update: &mut Update) {
        let mocks = self.mocks(document);
        let secrets =
            &*self.secrets.get_or_insert_with(|| document.map(|it| Secrets::of(it.root())).unwrap_or_default());
        let writer = Writer { document, secrets, mocks: &mocks };
        (update.kept, update.lines) = self.transcript.follow(self.tape.as_mut(), &writer);
        let scene = &mut update.scene;
        scene.setup = self.setup.clone();
        if let Some(tape) = &self.tape {
            let standing = tape.standing();
            let mut variables = standing.variables;
            let mut changed = FxHashSet::default();
            for effect in tape.steps().last().iter().flat_map(|step| &step.effects) {
                let Effect::Set { name, value } = effect else { continue };
                changed.insert(name);
                // What an unfinished turn has set is not in the state yet.
                match value.clone().filter(|_| tape.is_unfinished()) {
                    Some(value) => drop(variables.insert(name.clone(), value)),
                    None if tape.is_unfinished() => drop(variables.shift_remove(name)),
                    None => {}
                }
            }
            let watched = |(name, value): (&String, _)| Watched {
                name: name.clone(),
                text: values::masked(secrets, name, value),
                is_changed: changed.contains(name),
            };
            scene.variables = variables.iter().map(watched).collect();
            let last;
            (scene.path, last) = path(tape);
            scene.here = standing.place.as_ref().map(|place| place.node).filter(|_| !tape.is_unfinished()).or(last);
            if is_deleted(document, scene.here) && standing.status != Status::Ended {
                let why = "The node that the conversation was at has been deleted. Step back, start again, or undo.";
                scene.trouble = Some(Trouble { why: why.into(), place: None });
                scene.is_stuck = true;
            }
            scene.can_go_back = !tape.is_untouched();
            (scene.status, scene.widgets, scene.moves) = (standing.status, standing.widgets, standing.moves);
        }
        scene.trouble.iter_mut().for_each(|trouble| trouble.why = secrets.mask(&trouble.why));
        scene.is_stuck |= self.tape.is_none();
        scene.mocks = mocks;
    }
}

fn is_deleted(document: Option<&Document>, node: Option<Key>) -> bool {
    document.zip(node).is_some_and(|(document, node)| document.view().node(node).is_none())
}

/// Each node entered and edge taken, and the last of those nodes.
fn path(tape: &Tape) -> (Vec<Key>, Option<Key>) {
    let (mut path, mut last) = (FxHashSet::default(), None);
    for effect in tape.steps().iter().flat_map(|step| &step.effects) {
        match effect {
            Effect::Moved { to, edge, .. } => {
                path.extend(edge.iter().chain([&to.node]));
                last = Some(to.node);
            }
            Effect::Ended { edge, .. } => path.extend(*edge),
            _ => {}
        }
    }
    (path.into_iter().collect(), last)
}

/// Its first and last nodes, such as "Welcome → Booked".
fn test_name(document: &Document, steps: &[Step]) -> String {
    let effects = steps.iter().flat_map(|step| &step.effects);
    let mut places = effects.filter_map(|effect| if let Effect::Moved { to, .. } = effect { Some(to) } else { None });
    let ends = [places.next(), places.next_back()].into_iter().flatten();
    let name = ends.map(|place| transcript::title(Some(document), place)).collect::<Vec<_>>().join(" → ");
    if name.trim().is_empty() { "A conversation".into() } else { name }
}

//! Running a flow as upstream's `VoiceFlowController` does.

mod agent;
mod client;
mod moves;
mod python;
mod remarks;
mod run;
mod session;
mod state;
mod tool_call;
mod ui_event;
pub mod validation;
mod widgets;

pub use agent::{current_prompt, current_tools};
pub use session::Session;

use super::check::machine::exits;
use super::exits::Trigger;
use super::schemas::{self, dictionary};
use super::{Vfdl, check};
use crate::dialect::Runtime;
use crate::document::Document;
use crate::run::{
    CallSite, Engine, Event, Fault, Halt, Mode, Program, Setup, Standing, Status, Turn, Unrunnable, Variables,
};
use crate::tools::ToolSchema;
use crate::tree::{At, Key, Tree};
use compact_str::CompactString;
use indexmap::IndexMap;
use run::Run;
use rustc_hash::{FxHashMap, FxHashSet};
use state::State;
use std::sync::OnceLock;

/// A flow that the engine would start.
pub struct Runner {
    tree: Tree,
    states: FxHashMap<CompactString, Key>,
    /// The entries that are documented, but that the engine drops.
    ignored: FxHashSet<Key>,
    tools: OnceLock<IndexMap<String, ToolSchema>>,
}

impl Runtime for Vfdl {
    fn engine_name(&self, _: &Mode) -> &'static str {
        Runner::NAME
    }

    fn load(&self, document: &Document, _: &Mode) -> Result<Program, Unrunnable> {
        let root = document.root();
        let loader = check::load(root);
        let ignored = loader.ignored.iter().filter(|entry| !entry.is_null()).map(|entry| entry.key()).collect();
        if let Some(fault) = validation::load_faults(root, loader).0.into_iter().next() {
            let why = format!("The engine would not load this flow: {}.", fault.message);
            return Err(Unrunnable { why, key: Some(fault.at) });
        }
        if let Some(stray) = validation::strays(root).into_iter().find(validation::Stray::stops_the_start) {
            let why = format!("The engine would not start this flow: {stray}.");
            return Err(Unrunnable { why, key: Some(stray.entry.key()) });
        }
        let states = dictionary(root.get("states")).into_iter().map(|at| (at.name().into(), at.key())).collect();
        Ok(Program::new(Runner { tree: root.tree().clone(), states, ignored, tools: OnceLock::new() }))
    }
}

impl Runner {
    fn root(&self) -> At<'_> {
        self.tree.root()
    }

    fn id(&self) -> &str {
        self.root().text("id").unwrap_or_default()
    }

    fn state_named(&self, name: &str) -> Option<State<'_>> {
        self.tree.get(*self.states.get(name)?).map(State)
    }

    /// None if an edit has removed it.
    fn state(&self, key: Key) -> Option<State<'_>> {
        self.state_named(self.tree.get(key)?.name()).filter(|state| state.key() == key)
    }

    /// The model is offered all of these in every state.
    fn tools(&self) -> &IndexMap<String, ToolSchema> {
        let schemas = || schemas::build(self.root(), None).schemas.into_iter();
        self.tools.get_or_init(|| schemas().map(|schema| (schema.name.clone(), schema)).collect())
    }
}

impl Engine for Runner {
    type State = Session;

    const NAME: &'static str = "VFDL's flow engine";
    const SENDS_MESSAGES: bool = true;

    fn start(&self, setup: &Setup, turn: &mut Turn<'_>) -> Result<Session, Halt> {
        let (first, why) = match setup.node {
            Some(node) => (self.state(node), "The conversation was started here."),
            None => {
                (self.root().text("initial_state").and_then(|name| self.state_named(name)), "The flow starts here.")
            }
        };
        let first = first.ok_or_else(|| Fault::new("The state to start at is not in the flow."))?;
        let mut session = Session::new(&setup.conversation_id, first.key());
        let mut run = Run::new(self, &mut session, turn, first);
        run.preset(&setup.variables)?;
        run.enter(first, None, why.into());
        run.finish()?;
        Ok(session)
    }

    fn handle(&self, session: &mut Session, event: &Event, turn: &mut Turn<'_>) -> Result<(), Halt> {
        let state = match self.state(session.visit.state).filter(|_| !session.is_closed()) {
            Some(state) => state,
            None if matches!(event, Event::Wait(_)) => return Ok(()),
            None if session.is_closed() => return Err(Fault::new("The conversation has ended.").into()),
            None => return Err(Fault::new("The conversation's state has been deleted. Start again.").into()),
        };
        let mut run = Run::new(self, session, turn, state);
        match event {
            Event::Say(text) => run.hear(text)?,
            Event::Tool { name, args } => run.handle_tool_call(name, args)?,
            Event::Ui { action, data } => run.handle_ui_event(action, data)?,
            Event::Set(variables) => run.preset(variables)?,
            Event::Wait(_) => run.remark_on_silence(),
            Event::Resume(_) | Event::Approve(_) | Event::SwitchFlow { .. } => {
                let why = "A VFDL flow takes only `say`, `tool`, `ui_event`, `submit`, `set` and `wait`.";
                return Err(Fault::new(why).into());
            }
        }
        run.finish()
    }

    fn standing(&self, session: &Session) -> Standing {
        let state = self.state(session.visit.state);
        let mut standing = Standing {
            place: state.map(State::place),
            variables: Variables::clone(&session.variables),
            ..Standing::default()
        };
        match state {
            _ if session.is_closed() => standing.status = Status::Ended,
            Some(state) => {
                standing.widgets.extend(widgets::on_screen(self, session, state));
                standing.moves = moves::on_offer(self, state, &standing.widgets);
            }
            None => {}
        }
        standing
    }

    fn calls(&self) -> Vec<CallSite> {
        Vec::new()
    }

    fn trials(&self, session: &Session) -> Vec<Event> {
        self.state(session.visit.state).and_then(|state| moves::arming_call(self, state)).into_iter().collect()
    }

    fn presets(&self, edge: Key) -> Vec<Variables> {
        let state = self.tree.get(edge).and_then(|edge| edge.ancestors().find_map(|at| self.state(at.key())));
        let Some(state) = state else { return Vec::new() };
        // A gate lets a tool's exit pass only while one of its variables is unset.
        let is_a_tools = exits(state.0, Trigger::Tool).iter().any(|exit| exit.key() == edge);
        vec![if is_a_tools { Variables::new() } else { moves::arming_values(self, state) }]
    }
}

//! A flow as a playbook, as SuperDialog's `compile_flow` makes it. `docs/playbooks.md` lists where the two differ.

mod account;
mod chains;
mod checkpoints;
mod names;
mod patterns;
mod policies;
mod routes;
mod schemas;
mod source;
mod templates;
mod tools;
mod trace;

pub use trace::{Bucket, Note, NoteKind};

use super::model::{Checkpoint, CheckpointSource, Journey, Playbook, Sources};
use crate::check::names::{quoted, repeats};
use crate::check::reading::TOO_LARGE;
use crate::check::shared::common::{DUPLICATE_ID, NO_START};
use crate::check::{self as rules, Diagnostics};
use crate::dialect::superdialog::loaded::{Loaded, pairs, text};
use crate::dialect::superdialog::{Form, check};
use crate::document::Document;
use crate::limits::MAX_FILE_BYTES;
use crate::run::Unrunnable;
use crate::tree::Key;
use names::{Names, Use};
use source::Source;
use trace::Trace;

const JOURNEY: &str = "main";

pub struct Compiled {
    pub playbook: Playbook,
    pub sources: Sources,
}

/// The flow of the document that has that key. It fails with the first fault that stands in the way.
pub fn compile(document: &Document, flow: Key) -> Result<Compiled, Unrunnable> {
    let gone = || Unrunnable { why: "the file has no such flow".into(), key: None };
    let (at, view) = document.get(flow).zip(document.view().flow(flow)).ok_or_else(gone)?;
    let first = |faults: Diagnostics| {
        faults.0.into_iter().next().map_or_else(gone, |fault| Unrunnable { why: fault.message, key: Some(fault.at) })
    };
    let faults = check::load(at, Form::of(at)).faults;
    if faults.has_errors() {
        return Err(first(faults));
    }
    Compiler::run(&Loaded::without_steps(at, view)).map(Compiler::finish).map_err(first)
}

/// An index into the checkpoints.
type Place = usize;

/// The passes, and all that they have made and seen.
pub(in crate::dialect::superdialog) struct Compiler<'s, 't> {
    flow: &'s Loaded<'t>,
    source: Source<'t>,
    names: Names<'t>,
    trace: Trace,
    /// All but the checkpoints.
    playbook: Playbook,
    checkpoints: Vec<Checkpoint>,
    origins: Vec<CheckpointSource>,
    /// The checkpoint of each node that has one.
    places: Vec<Option<Place>>,
    interrupts: Vec<Key>,
    chains: chains::Chains,
    /// For each node, the search that last passed through it and the least depth at which it did.
    walked: Vec<(usize, usize)>,
    searches: usize,
    /// The work done so far, in bytes of result or their equivalent.
    spent: usize,
}

/// Until so much work is done, every path is followed, as upstream does. After that, no ground is covered twice.
const PATIENCE: usize = 1 << 20;

fn refusal(rule: &'static rules::Rule, at: Key, message: impl Into<String>) -> Diagnostics {
    let mut faults = Diagnostics::default();
    faults.report(rule, at, message);
    faults
}

impl<'s, 't> Compiler<'s, 't> {
    /// `flow` has no fault that stops it from loading.
    pub fn run(flow: &'s Loaded<'t>) -> Result<Self, Diagnostics> {
        let start = Self::start_of(flow)?;
        let source = Source::read(flow, start);
        let mut compiler = Self {
            flow,
            names: Names::new(flow, &source),
            trace: Trace::new(&source),
            playbook: Playbook::default(),
            checkpoints: Vec::new(),
            origins: Vec::new(),
            places: vec![None; source.nodes.len()],
            interrupts: Vec::new(),
            chains: chains::Chains::default(),
            walked: vec![(0, 0); source.nodes.len()],
            searches: 0,
            spent: 0,
            source,
        };
        compiler.add_tools();
        compiler.add_checkpoints();
        compiler.add_rules()?;
        compiler.add_dispatch()?;
        compiler.add_silence();
        compiler.add_handlers();
        compiler.add_interrupts();
        compiler.add_middleware();
        compiler.add_settings(start);
        compiler.spend(compiler.names.written_out, flow.at.key())?;
        Ok(compiler)
    }

    fn start_of(flow: &Loaded<'t>) -> Result<usize, Diagnostics> {
        let mut faults = Diagnostics::default();
        for (noun, items) in [("node", flow.at.list("nodes")), ("action", flow.actions())] {
            for (id, item) in repeats(items.map(|item| (text(item.get("id")), item))) {
                let message = format!("an earlier {noun} also has the id {}, which a playbook cannot hold", quoted(id));
                faults.report(&DUPLICATE_ID, item.get("id").unwrap_or(item).key(), message);
            }
        }
        if flow.start.is_none() {
            let at = flow.at.get("initial_node").unwrap_or(flow.at);
            faults.report(&NO_START, at.key(), "the flow has no node to start at");
        }
        flow.start.filter(|_| faults.0.is_empty()).ok_or(faults)
    }

    fn spend(&mut self, bytes: usize, at: Key) -> Result<(), Diagnostics> {
        self.spent += bytes;
        if self.spent <= MAX_FILE_BYTES {
            return Ok(());
        }
        let message = "the playbook would be too large: each checkpoint gets its own copy of every route through the \
                       routers that it leads to, and of each environment value that it speaks";
        Err(refusal(&TOO_LARGE, at, message))
    }

    fn reference(&self, place: Place) -> String {
        [JOURNEY, ".", &self.checkpoints[place].id].concat()
    }

    /// The checkpoint at which an exit to `node` arrives. A router at the start has one, but is passed through.
    fn arrival(&self, node: usize) -> Option<Place> {
        self.places[node].filter(|_| !self.source.nodes[node].role.is_folded())
    }

    fn keys(&self, edges: &[usize]) -> Vec<Key> {
        edges.iter().map(|&edge| self.source.edges[edge].at.key()).collect()
    }

    fn add_settings(&mut self, start: usize) {
        [NoteKind::Pipelines, NoteKind::Dispatch].into_iter().for_each(|kind| self.trace.note(kind, 0, 0));
        let persona = self.flow.system_prompt().map(|prompt| self.names.rewritten(prompt, Use::Unrendered));
        self.playbook.persona = persona.unwrap_or_default();
        let setting = |(name, value): (&str, _)| (name.to_owned(), text(Some(value)).to_owned());
        self.playbook.env = pairs(self.flow.environment()).map(setting).collect();
        self.playbook.initial = self.places[start].map(|place| self.reference(place));
        // Only now is it known which answers speech needs to have saved.
        for (tool, store) in self.playbook.tools.iter_mut().zip(&self.names.stores) {
            tool.store_response_as.clone_from(store);
        }
    }

    pub fn finish(mut self) -> Compiled {
        let references: Vec<String> = (0..self.checkpoints.len()).map(|place| self.reference(place)).collect();
        let sources = Sources {
            flow: Some(self.flow.view.key),
            silence: self.silence_sources().collect(),
            checkpoints: references.into_iter().zip(self.origins).collect(),
            interrupts: self.interrupts,
            tools: self.source.actions.iter().map(|action| action.key()).collect(),
        };
        self.playbook.journeys.insert(JOURNEY.into(), Journey { checkpoints: self.checkpoints });
        Compiled { playbook: self.playbook, sources }
    }
}

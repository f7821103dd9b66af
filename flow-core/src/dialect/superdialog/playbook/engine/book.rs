//! A playbook in the form in which it is run.

use super::choices::Way;
use super::expr::Expression;
use super::origin::Origin;
use super::state::State;
use super::tools::Request;
use crate::check::names::quoted;
use crate::dialect::superdialog::engine::templates::Template;
use crate::dialect::superdialog::playbook::model::{Checkpoint, Judge, Playbook, Step};
use crate::run::{Fault, Place};
use crate::tree::Key;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

pub struct Book {
    pub playbook: Playbook,
    pub stops: Vec<Stop>,
    pub views: Vec<(String, Expression)>,
    /// The flow that it was compiled from.
    pub origin: Option<Origin>,
    by_reference: FxHashMap<String, usize>,
    by_node: FxHashMap<Key, usize>,
    tools: FxHashMap<String, Request>,
    pipelines: FxHashMap<String, usize>,
    /// For each slot, the first stop that declares it.
    declarers: FxHashMap<String, usize>,
}

/// A checkpoint, ready to run.
pub struct Stop {
    pub reference: String,
    pub place: Place,
    pub title: String,
    pub checkpoint: Checkpoint,
    /// It stands for a chain of the flow's nodes, from `place` on.
    pub is_chain: bool,
    pub verbatim: Option<Template>,
    pub guidance: Template,
    /// The `expr` rules, by their index among all rules.
    pub tests: Vec<(usize, Expression)>,
    /// See [`super::choices::ways`].
    pub ways: OnceLock<Vec<Way>>,
}

/// A key that is the same whenever the playbook is read, and small enough for JavaScript.
pub fn key_of(reference: &str) -> Key {
    let mixed = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    Key(reference.bytes().fold(0xcbf2_9ce4_8422_2325, mixed) & ((1 << 53) - 1))
}

pub fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().filter(|text| !text.is_empty())
}

fn missing(what: &str, name: &str) -> Fault {
    Fault::new(format!("The playbook has no {what} {}.", quoted(name)))
}

impl Stop {
    fn new(reference: String, checkpoint: &Checkpoint, origin: Option<&Origin>) -> Self {
        let node = origin.and_then(|origin| origin.node_of(&reference));
        let own_place = || Place { flow: Key::ROOT, node: key_of(&reference), id: reference.as_str().into() };
        let tests = checkpoint.advance_when.iter().enumerate().filter(|(_, rule)| rule.judge == Judge::Expr);
        Self {
            place: node.map_or_else(own_place, |node| node.place.clone()),
            title: node.map_or(&reference, |node| &node.title).clone(),
            is_chain: node.is_some_and(|node| node.place.id != checkpoint.id && checkpoint.pipeline.is_some()),
            verbatim: checkpoint.say_verbatim.as_deref().map(Template::new),
            guidance: Template::new(&checkpoint.guidance),
            tests: tests.map(|(index, rule)| (index, Expression::new(&rule.when))).collect(),
            ways: OnceLock::new(),
            checkpoint: checkpoint.clone(),
            reference,
        }
    }
}

impl Book {
    pub fn new(playbook: Playbook, origin: Option<Origin>) -> Self {
        let stops: Vec<Stop> = playbook.checkpoints().map(|(name, it)| Stop::new(name, it, origin.as_ref())).collect();
        // Of several with one key the last stays, so these go backwards, and chains give way to other checkpoints.
        let backwards = || stops.iter().enumerate().rev();
        let by_rank = backwards().filter(|(_, it)| it.is_chain).chain(backwards().filter(|(_, it)| !it.is_chain));
        let declared =
            backwards().flat_map(|(index, it)| it.checkpoint.slots.keys().map(move |it| (it.clone(), index)));
        Self {
            by_reference: backwards().map(|(index, stop)| (stop.reference.clone(), index)).collect(),
            by_node: by_rank.map(|(index, stop)| (stop.place.node, index)).collect(),
            declarers: declared.collect(),
            tools: playbook.tools.iter().map(|tool| (tool.id.clone(), Request::new(tool))).collect(),
            pipelines: playbook.pipelines.iter().map(|pipeline| pipeline.id.clone()).zip(0..).collect(),
            views: playbook.views.iter().map(|(name, source)| (name.clone(), Expression::new(source))).collect(),
            stops,
            origin,
            playbook,
        }
    }

    pub fn flow(&self) -> Key {
        self.origin.as_ref().map_or(Key::ROOT, |origin| origin.graph.key)
    }

    pub fn stop(&self, reference: &str) -> Result<&Stop, Fault> {
        self.by_reference.get(reference).map(|at| &self.stops[*at]).ok_or_else(|| missing("checkpoint", reference))
    }

    pub fn stop_at(&self, node: Key) -> Option<&Stop> {
        self.by_node.get(&node).map(|at| &self.stops[*at])
    }

    /// The checkpoint that is this node and no more.
    pub fn resting_at(&self, node: Key) -> Option<&Stop> {
        self.stop_at(node).filter(|stop| !stop.is_chain)
    }

    /// It goes by the key where it can, since an edit may have changed the node's id.
    pub fn stop_of(&self, state: &State) -> Option<&Stop> {
        let is_elsewhere = |stop: &&Stop| state.flow == self.flow() && (stop.is_chain || self.is_silence(state.node));
        self.stop(&state.checkpoint).ok().filter(is_elsewhere).or_else(|| self.stop_at(state.node))
    }

    /// Whether the silence policy stands for this node or edge of the flow.
    pub fn is_silence(&self, key: Key) -> bool {
        self.origin.as_ref().is_some_and(|origin| origin.sources.silence.contains(&key))
    }

    pub fn place<'b>(&'b self, stop: &'b Stop, state: &State) -> &'b Place {
        self.origin.as_ref().and_then(|origin| origin.node(state.node)).map_or(&stop.place, |node| &node.place)
    }

    pub fn tool(&self, id: &str) -> Result<&Request, Fault> {
        self.tools.get(id).ok_or_else(|| missing("tool", id))
    }

    pub fn steps(&self, pipeline: &str) -> Result<&[Step], Fault> {
        let found = self.pipelines.get(pipeline).map(|at| self.playbook.pipelines[*at].steps.as_slice());
        found.ok_or_else(|| missing("pipeline", pipeline))
    }

    /// The slots and results that are forgotten when this slot changes.
    pub fn invalidated_by(&self, slot: &str) -> &[String] {
        let declared = self.declarers.get(slot).and_then(|at| self.stops[*at].checkpoint.slots.get(slot));
        declared.map_or(&[], |slot| &slot.invalidates)
    }

    /// The edges of the flow behind a rule.
    pub fn edges_of(&self, stop: &Stop, rule: usize) -> &[Key] {
        let source = self.origin.as_ref().and_then(|origin| origin.sources.checkpoints.get(&stop.reference));
        source.and_then(|source| source.rules.get(rule)).map_or(&[], Vec::as_slice)
    }
}

//! What the passes did with each node and edge, from which the reports are made.

use super::source::{Role, Source};
use super::{Compiler, Place};
use crate::check::names::quoted;
use crate::dialect::superdialog::loaded::text;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;
use std::fmt;

/// What took the place of nodes and edges that are no checkpoint or rule of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bucket {
    /// Routers with few exits, folded into rules or pipelines.
    ComputationalChains,
    /// Routers with four exits or more.
    Hubs,
    SilencePolicy,
    Handlers,
    Middleware,
    /// Edges that lead to no node, and global edges that lead to no checkpoint.
    Dangling,
}

impl Bucket {
    /// As SuperDialog's report names it.
    pub fn name(self) -> &'static str {
        ["computational_chains", "hubs", "silence_policy", "handlers", "middleware", "dangling"][self as usize]
    }
}

/// What a [`Note`] is about. There is one for each note of SuperDialog's own report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum NoteKind {
    TextBody,
    ExitActions,
    FoldedScript,
    FoldedTools,
    TooDeep,
    Loop,
    ChainCycle,
    TrunkStops,
    BranchDropped,
    BranchForModel,
    NoLanding,
    NoFailureBranch,
    Pipelines,
    Dispatch,
}

/// Something to know about a compiled playbook. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Note {
    pub kind: NoteKind,
    /// The action or node that it is about, then any edge (as `node:edge`) or checkpoint.
    pub subjects: Vec<String>,
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [it, other] = [0, 1].map(|index| quoted(self.subjects.get(index).map_or("", String::as_str)));
        out.write_str(&match self.kind {
            NoteKind::TextBody => format!("The body of {it} is no JSON map as written, so it is under `_template`."),
            NoteKind::ExitActions => format!("The actions that {it} runs on leaving will not run."),
            NoteKind::FoldedScript => format!("{it} is folded away, so its scripted line will not be spoken."),
            NoteKind::FoldedTools => format!("{it} is folded into rules, which cannot run its actions."),
            NoteKind::TooDeep => format!("{it} comes after ten routers in a row, so its exits are not followed."),
            NoteKind::Loop => format!("The exit {other} only leads back to {it}, so it makes no rule there."),
            NoteKind::ChainCycle => format!("The exit {other} goes back to {it} in its own pipeline, and is left out."),
            NoteKind::TrunkStops => format!("A pipeline ends at the exit {other}, as {it} cannot be its next step."),
            NoteKind::BranchDropped => format!("The exit {other} is left out, as a pipeline cannot branch to {it}."),
            NoteKind::BranchForModel => {
                format!("The exit {it} tests no status or failure, so its rule comes after the pipeline has moved on.")
            }
            NoteKind::NoLanding => format!("From the exit {other}, {it} reaches no checkpoint and gets no pipeline."),
            NoteKind::NoFailureBranch => format!("{it} has no exit for a failed request, so one returns to {other}."),
            NoteKind::Pipelines => "Routers that make requests become checkpoints that run a pipeline.".into(),
            NoteKind::Dispatch => {
                "`dispatch` is only a list: a hub's routes are copied into each checkpoint that leads to it.".into()
            }
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Item {
    Node(usize),
    Edge(usize),
}

#[derive(Clone, Default)]
pub struct NodeTrace {
    pub is_mapped: bool,
    /// The checkpoints that have rules which pass through it.
    pub in_rules: Vec<Place>,
    /// The first checkpoint that runs it as part of a pipeline.
    pub in_pipeline: Option<Place>,
}

#[derive(Clone, Default)]
pub struct EdgeTrace {
    pub is_mapped: bool,
    pub bucket: Option<Bucket>,
    /// The checkpoint that the first route over it leaves, and the one at which that arrives.
    pub route: Option<(Place, Place)>,
    /// Whether some rule or step goes by its condition.
    pub decides: bool,
}

pub struct Trace {
    pub nodes: Vec<NodeTrace>,
    pub edges: Vec<EdgeTrace>,
    dropped: IndexSet<(Bucket, Item), FxBuildHasher>,
    /// With the indices of their subjects.
    notes: IndexSet<(NoteKind, usize, usize), FxBuildHasher>,
}

impl Trace {
    pub fn new(source: &Source<'_>) -> Self {
        Self {
            nodes: vec![NodeTrace::default(); source.nodes.len()],
            edges: vec![EdgeTrace::default(); source.edges.len()],
            dropped: IndexSet::default(),
            notes: IndexSet::default(),
        }
    }

    pub fn note(&mut self, kind: NoteKind, subject: usize, other: usize) {
        self.notes.insert((kind, subject, other));
    }

    pub fn has_note(&self, kind: NoteKind, subject: usize) -> bool {
        self.notes.contains(&(kind, subject, 0))
    }

    pub fn put(&mut self, bucket: Bucket, item: Item) {
        match item {
            Item::Node(node) => self.nodes[node].is_mapped = true,
            Item::Edge(edge) => (self.edges[edge].is_mapped, self.edges[edge].bucket) = (true, Some(bucket)),
        }
        self.dropped.insert((bucket, item));
    }
}

impl Compiler<'_, '_> {
    pub fn notes(&self) -> Vec<Note> {
        let (node, edge) = (|node: usize| self.source.nodes[node].id.to_owned(), |edge| self.source.label(edge));
        let named = |&(kind, subject, other): &(NoteKind, usize, usize)| {
            use NoteKind::*;
            let subjects = match kind {
                TextBody => vec![text(self.source.actions[subject].get("id")).into()],
                ExitActions | FoldedScript | FoldedTools | TooDeep => vec![node(subject)],
                Loop | ChainCycle | TrunkStops | BranchDropped | NoLanding => vec![node(subject), edge(other)],
                BranchForModel => vec![edge(subject)],
                NoFailureBranch => vec![node(subject), self.reference(other)],
                Pipelines | Dispatch => Vec::new(),
            };
            Note { kind, subjects }
        };
        self.trace.notes.iter().map(named).collect::<IndexSet<_>>().into_iter().collect()
    }

    pub fn dropped(&self) -> IndexMap<Bucket, Vec<String>> {
        let mut buckets: IndexMap<Bucket, IndexSet<String>> = IndexMap::new();
        for &(bucket, item) in &self.trace.dropped {
            buckets.entry(bucket).or_default().insert(match item {
                Item::Node(node) => self.source.nodes[node].id.into(),
                Item::Edge(edge) => self.source.label(edge),
            });
        }
        buckets.into_iter().map(|(bucket, items)| (bucket, items.into_iter().collect())).collect()
    }

    pub fn orphans(&self) -> Vec<String> {
        self.source.nodes.iter().filter(|node| node.role == Role::Orphan).map(|node| node.id.into()).collect()
    }

    pub fn unmapped_nodes(&self) -> Vec<String> {
        let nodes = self.source.nodes.iter().zip(&self.trace.nodes);
        nodes.filter(|(_, trace)| !trace.is_mapped).map(|(node, _)| node.id.into()).collect()
    }

    pub fn unmapped_edges(&self) -> Vec<String> {
        let edges = (0..self.source.edges.len()).filter(|&edge| !self.trace.edges[edge].is_mapped);
        edges.map(|edge| self.source.label(edge)).collect()
    }
}

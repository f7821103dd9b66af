//! What holds at every checkpoint: the answer to silence, handlers, interrupts and the refreshing of tokens.

use super::chains::pipeline_id;
use super::names::Use;
use super::source::{Edge, Role};
use super::trace::{Bucket, Item};
use super::{Compiler, patterns};
use crate::dialect::superdialog::loaded::text;
use crate::dialect::superdialog::playbook::model::{
    Handler, Interrupt, Middleware, Pipeline, Silence, Step, usual_status,
};
use crate::tree::Key;
use indexmap::IndexSet;

impl Compiler<'_, '_> {
    fn put_with_edges(&mut self, bucket: Bucket, node: usize) {
        self.trace.put(bucket, Item::Node(node));
        self.source.nodes[node].edges.clone().for_each(|edge| self.trace.put(bucket, Item::Edge(edge)));
    }

    /// In the order in which a silent caller comes to them.
    fn silence_nodes(&self) -> IndexSet<usize> {
        let (nodes, edges) = (&self.source.nodes, &self.source.edges);
        let is_silence = |node: &usize| nodes[*node].role == Role::Silence;
        let entries = edges.iter().filter(|edge| edge.from.is_some_and(|from| !is_silence(&from)));
        let mut next = entries.filter_map(|edge| edge.to.filter(is_silence)).min();
        next = next.or_else(|| (0..nodes.len()).find(is_silence));
        let mut order = IndexSet::new();
        while let Some(node) = next.filter(|&node| order.insert(node)) {
            next = edges[nodes[node].edges.clone()].iter().find_map(|edge| edge.to.filter(is_silence));
        }
        order.extend((0..nodes.len()).filter(is_silence));
        order
    }

    pub(super) fn add_silence(&mut self) {
        let order = self.silence_nodes();
        let Some(&last) = order.last() else { return };
        let mut prompts = Vec::new();
        for &node in &order {
            self.put_with_edges(Bucket::SilencePolicy, node);
            let script = self.source.nodes[node].script;
            prompts.push(script.map(|script| self.names.rewritten(script, Use::Unrendered)).unwrap_or_default());
        }
        let giving_up = self.source.nodes[last].edges.clone().find_map(|edge| {
            let Edge { to, condition, .. } = self.source.edges[edge];
            Some((edge, self.arrival(to?).filter(|_| patterns::is_about_silence(condition))?))
        });
        giving_up.into_iter().for_each(|(edge, _)| self.trace.edges[edge].decides = true);
        let then = giving_up.map(|(_, place)| self.reference(place)).unwrap_or_default();
        self.playbook.policies.silence = Some(Silence { max_prompts: prompts.len() as i64, prompts, then });
    }

    pub(super) fn silence_sources(&self) -> impl Iterator<Item = Key> {
        let (nodes, edges) = (&self.source.nodes, self.source.edges.iter().zip(&self.trace.edges));
        let is_silence = move |node: Option<usize>| node.is_some_and(|node| nodes[node].role == Role::Silence);
        let taken = edges.filter(move |(edge, trace)| is_silence(edge.to) || is_silence(edge.from) && trace.decides);
        let prompts = nodes.iter().filter(|node| node.role == Role::Silence);
        prompts.map(|node| node.at.key()).chain(taken.map(|(edge, _)| edge.at.key()))
    }

    pub(super) fn add_handlers(&mut self) {
        for index in 0..self.source.nodes.len() {
            let node = &self.source.nodes[index];
            if node.role != Role::Handler {
                continue;
            }
            let step = |&tool: &usize| Step { tool: self.playbook.tools[tool].id.clone(), ..Step::default() };
            let pipeline = Pipeline { id: pipeline_id(node.id), steps: node.tools.iter().map(step).collect() };
            let on = patterns::event(text(node.instruction)).unwrap_or_default();
            self.playbook.handlers.push(Handler { id: node.id.into(), on, pipeline: pipeline.id.clone() });
            self.playbook.pipelines.push(pipeline);
            self.put_with_edges(Bucket::Handlers, index);
        }
    }

    /// Whether the middleware takes the place of a global edge.
    pub(super) fn is_refresh(&self, edge: usize) -> bool {
        self.source.refresh.is_some_and(|(refresh, _)| self.source.edges[refresh].id == self.source.edges[edge].id)
    }

    pub(super) fn add_interrupts(&mut self) {
        for index in self.source.globals.clone() {
            self.trace.edges[index].is_mapped = true;
            if self.is_refresh(index) {
                continue;
            }
            let edge = &self.source.edges[index];
            let Some(place) = edge.to.and_then(|to| self.places[to]) else {
                self.trace.put(Bucket::Dangling, Item::Edge(index));
                continue;
            };
            let (id, when, to) = (edge.id.to_string(), edge.condition.into(), self.reference(place));
            self.playbook.interrupts.push(Interrupt { id, when, to, ..Interrupt::default() });
            self.interrupts.push(edge.at.key());
        }
    }

    pub(super) fn add_middleware(&mut self) {
        let Some((edge, action)) = self.source.refresh else { return };
        let on_status = patterns::refusal_status(self.source.edges[edge].condition).unwrap_or_else(usual_status);
        self.playbook.middleware = Some(Middleware { on_status, refresh_with: self.playbook.tools[action].id.clone() });
        if let Some(node) = self.source.refreshing() {
            self.put_with_edges(Bucket::Middleware, node);
        }
    }
}

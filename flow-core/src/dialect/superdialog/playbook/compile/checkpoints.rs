//! The checkpoints of the nodes that speak, their rules, and the list of the hubs' routes.

use super::names::Use;
use super::patterns::{self, Test};
use super::routes::Landing;
use super::source::{Role, is_on_entry};
use super::trace::NoteKind;
use super::{Compiler, Place, schemas};
use crate::check::Diagnostics;
use crate::dialect::pydantic::lax_integer;
use crate::dialect::superdialog::playbook::model::{Checkpoint, CheckpointSource, Dispatch, Judge, Rule, Slot};
use crate::tree::At;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

/// About what a rule or a slot takes up, apart from its wording.
const OVERHEAD: usize = 64;

impl<'t> Compiler<'_, 't> {
    pub(super) fn add_checkpoints(&mut self) {
        for (index, node) in self.source.nodes.iter().enumerate() {
            if !matches!(node.role, Role::Checkpoint | Role::Orphan) && self.flow.start != Some(index) {
                continue;
            }
            let mut slots = IndexMap::new();
            for property in schemas::properties(&self.source, index) {
                slots.entry(property.name().to_owned()).or_insert_with(|| schemas::slot(property));
            }
            if !self.flow.native_list(node.at, "actions").all(is_on_entry) {
                self.trace.note(NoteKind::ExitActions, index, 0);
            }
            let mut spoken = |text: At<'t>| self.names.rewritten(text, Use::Speech);
            self.trace.nodes[index].is_mapped = true;
            self.places[index] = Some(self.checkpoints.len());
            self.origins.push(CheckpointSource { node: node.at.key(), rules: Vec::new(), steps: Vec::new() });
            self.checkpoints.push(Checkpoint {
                id: node.id.into(),
                goal: node.title().into(),
                slots,
                guidance: node.instruction.map(&mut spoken).unwrap_or_default(),
                // At the start the graph waits for the caller, and a router says nothing.
                say_verbatim: node
                    .script
                    .filter(|_| node.is_final || !(node.is_router && node.role.is_folded()))
                    .map(spoken),
                auto: node.is_auto && node.has_text() && !node.role.is_folded(),
                on_enter: node.tools.iter().map(|&tool| self.playbook.tools[tool].id.clone()).collect(),
                terminal: node.is_final,
                outcome: node.is_final.then(|| node.id.into()),
                turn_budget: self.flow.native(node.at, "max_turns").and_then(lax_integer),
                ..Checkpoint::default()
            });
        }
    }

    pub(super) fn add_rules(&mut self) -> Result<(), Diagnostics> {
        for node in 0..self.source.nodes.len() {
            let Some(place) = self.places[node] else { continue };
            let (mut made, mut merged) = (FxHashSet::default(), FxHashSet::default());
            for edge in self.source.nodes[node].edges.clone() {
                for landing in self.landings(edge, Some(place))? {
                    let (when, judge) = self.condition(landing.decider);
                    let asking = landing.path.iter().copied().filter(|&it| it == edge || self.hub_of(it).is_some());
                    let required = asking.flat_map(|edge| self.source.edges[edge].required());
                    let required: Vec<&str> = required.collect::<IndexSet<_, FxBuildHasher>>().into_iter().collect();
                    let mut size = OVERHEAD + when.len() + required.iter().map(|name| name.len() + 8).sum::<usize>();
                    size += self.add_slots_of_hubs(place, &landing, &mut merged);
                    self.spend(size, self.source.edges[edge].at.key())?;
                    self.record(place, &landing);
                    let requires = required.iter().map(|&name| name.into()).collect();
                    if made.insert((when.clone(), landing.to, required)) {
                        let rule = Rule { when: when.into(), judge, requires, ..Rule::default() };
                        self.add_rule(place, rule, landing.to, &landing.path);
                    }
                }
            }
        }
        self.declare_what_is_required();
        Ok(())
    }

    pub(super) fn add_rule(&mut self, place: Place, rule: Rule, to: Place, edges: &[usize]) {
        let (to, keys) = (self.reference(to), self.keys(edges));
        self.checkpoints[place].advance_when.push(Rule { to, ..rule });
        self.origins[place].rules.push(keys);
    }

    /// The saved answer that an edge tests, and how.
    pub(super) fn test_of(&self, edge: usize) -> Option<(&str, Test<'t>)> {
        let (name, test) = patterns::data_test(self.source.edges[edge].condition)?;
        Some((self.names.result(name)?, test))
    }

    fn condition(&self, edge: usize) -> (std::borrow::Cow<'t, str>, Judge) {
        let expression = match self.test_of(edge) {
            None => return (self.source.edges[edge].condition.into(), Judge::Llm),
            Some((name, Test::Succeeded(true))) => format!("results.{name}.ok"),
            Some((name, Test::Succeeded(false))) => format!("not results.{name}.ok"),
            Some((name, Test::Status(code))) => format!("results.{name}.status == {code}"),
        };
        (expression.into(), Judge::Expr)
    }

    pub(super) fn hub_of(&self, edge: usize) -> Option<usize> {
        self.source.edges[edge].from.filter(|&node| self.source.nodes[node].role == Role::Hub)
    }

    /// Of two hubs on the way that declare one name, the later counts. Returns the work done.
    fn add_slots_of_hubs(&mut self, place: Place, landing: &Landing, merged: &mut FxHashSet<usize>) -> usize {
        let hubs = landing.path[1..].iter().filter_map(|&edge| self.hub_of(edge));
        let mut declared: IndexMap<&str, (usize, At<'t>), FxBuildHasher> = IndexMap::default();
        for hub in hubs.filter(|&hub| merged.insert(hub)) {
            for property in schemas::properties(&self.source, hub) {
                let held = declared.entry(property.name()).or_insert((hub, property));
                if held.0 != hub {
                    *held = (hub, property);
                }
            }
        }
        let slots = &mut self.checkpoints[place].slots;
        let add = |(name, (_, property)): (&str, (usize, At<'t>))| {
            let slot = slots.entry(name.into()).or_insert_with(|| schemas::slot(property));
            OVERHEAD + slot.description.len() + slot.values.iter().flatten().map(|it| it.len() + 8).sum::<usize>()
        };
        declared.into_iter().map(add).sum()
    }

    fn record(&mut self, place: Place, landing: &Landing) {
        self.trace.edges[landing.decider].decides = true;
        for &edge in &landing.path {
            self.trace.edges[edge].route.get_or_insert((place, landing.to));
            let Some(node) = self.source.edges[edge].from else { continue };
            let holders = &mut self.trace.nodes[node].in_rules;
            if holders.last() != Some(&place) {
                holders.push(place);
            }
        }
    }

    /// A playbook does not load if a rule requires a slot that no checkpoint declares.
    fn declare_what_is_required(&mut self) {
        let declared: FxHashSet<&String> = self.checkpoints.iter().flat_map(|it| it.slots.keys()).collect();
        let mut lacking = Vec::new();
        for (place, checkpoint) in self.checkpoints.iter().enumerate() {
            let required = checkpoint.advance_when.iter().flat_map(|rule| &rule.requires);
            lacking.extend(required.filter(|name| !declared.contains(name)).map(|name| (place, name.clone())));
        }
        for (place, name) in lacking {
            self.checkpoints[place].slots.insert(name, Slot::default());
        }
    }

    pub(super) fn add_dispatch(&mut self) -> Result<(), Diagnostics> {
        for hub in 0..self.source.nodes.len() {
            if self.source.nodes[hub].role != Role::Hub {
                continue;
            }
            self.trace.nodes[hub].is_mapped = true;
            for edge in self.source.nodes[hub].edges.clone() {
                let Some(to) = self.landings(edge, None)?.first().map(|landing| landing.to) else { continue };
                let (edge, to) = (&self.source.edges[edge], self.reference(to));
                let requires = edge.required().map(Into::into).collect();
                self.playbook.dispatch.push(Dispatch { intent: edge.condition.into(), to, requires });
            }
        }
        Ok(())
    }
}

//! Routers that make requests, as checkpoints that run a pipeline.

use super::patterns::{self, Test};
use super::routes::{MOST_HOPS, STRIDE};
use super::source::Role;
use super::trace::NoteKind;
use super::{Compiler, PATIENCE, Place, refusal};
use crate::check::Diagnostics;
use crate::check::reading::TOO_DEEP;
use crate::dialect::superdialog::playbook::keywords::{self, FAILED, PIPELINE_FAILED, PIPELINE_OK};
use crate::dialect::superdialog::playbook::model::{
    Checkpoint, CheckpointSource, Judge, Outcome, Pipeline, Rule, Step,
};
use crate::limits::MAX_DEPTH;
use crate::naming::NameMaker;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// About what a checkpoint and its pipeline take up, apart from their steps and names.
const OVERHEAD: usize = 256;

#[derive(Default)]
pub struct Chains {
    /// The nodes on the trunks that are being built.
    open: FxHashSet<usize>,
    nesting: u8,
    made: FxHashMap<Effect, Place>,
    /// By entry and origin.
    known: FxHashMap<(usize, Option<Place>), Option<Place>>,
    ids: NameMaker,
}

impl Chains {
    pub fn any(&self) -> bool {
        !self.made.is_empty()
    }
}

/// All that a pipeline's checkpoint does. Two that do the same are one.
#[derive(PartialEq, Eq, Hash)]
struct Effect {
    steps: Vec<(usize, BTreeMap<String, Place>)>,
    success: Place,
    failure: Place,
    others: Vec<(String, Place)>,
}

/// A way off a trunk.
#[derive(Clone)]
struct Branch {
    to: Place,
    /// From the edge that leaves the entry.
    path: Vec<usize>,
}

/// Links that follow one another by their first exits.
#[derive(Default)]
struct Trunk {
    nodes: Vec<usize>,
    /// The edges between them.
    path: Vec<usize>,
    /// Each tool, with where its outcomes lead.
    steps: Vec<(usize, IndexMap<String, Branch>)>,
    success: Option<Branch>,
    failure: Option<Branch>,
    /// Those whose last edge only a model can judge.
    others: Vec<Branch>,
}

impl Trunk {
    fn branch(&self, edge: usize, to: Place) -> Branch {
        Branch { to, path: self.path.iter().copied().chain([edge]).collect() }
    }
}

impl Compiler<'_, '_> {
    /// The checkpoint that stands for the links from `entry` on, to which `edge` leads.
    pub(super) fn chain(
        &mut self,
        edge: usize,
        entry: usize,
        origin: Option<Place>,
    ) -> Result<Option<Place>, Diagnostics> {
        if self.chains.open.contains(&entry) {
            self.trace.note(NoteKind::ChainCycle, entry, edge);
            return Ok(None);
        }
        if let Some(&known) = self.chains.known.get(&(entry, origin)).filter(|_| self.spent > PATIENCE) {
            return Ok(known);
        }
        let key = self.source.edges[edge].at.key();
        if self.chains.nesting == MAX_DEPTH {
            let message = format!("more than {MAX_DEPTH} routers that make requests branch off one another here");
            return Err(refusal(&TOO_DEEP, key, message));
        }
        self.chains.nesting += 1;
        let (mut trunk, mut next) = (Trunk::default(), Some(entry));
        while let Some(node) = next.filter(|_| trunk.nodes.len() <= MOST_HOPS) {
            self.chains.open.insert(node);
            next = self.extend(&mut trunk, node, origin)?;
        }
        self.chains.nesting -= 1;
        trunk.nodes.iter().for_each(|node| _ = self.chains.open.remove(node));
        let place = self.intermediate(edge, &trunk, origin)?;
        self.chains.known.insert((entry, origin), place);
        Ok(place)
    }

    /// Adds a node to the trunk, and gives the one that comes next.
    fn extend(&mut self, trunk: &mut Trunk, node: usize, origin: Option<Place>) -> Result<Option<usize>, Diagnostics> {
        self.fold(node);
        trunk.nodes.push(node);
        let link = &self.source.nodes[node];
        trunk.steps.extend(link.tools.iter().map(|&tool| (tool, IndexMap::new())));
        let (edges, mut next, mut is_first) = (link.edges.clone(), None, true);
        self.spend((edges.len() + link.tools.len() + 1) * 4 * STRIDE, link.at.key())?;
        for edge in edges {
            let Some(to) = self.target(edge) else { continue };
            let is_link = self.source.nodes[to].role == Role::Link;
            let place = match (std::mem::take(&mut is_first), self.arrival(to)) {
                (true, Some(place)) => {
                    trunk.success = Some(trunk.branch(edge, place));
                    None
                }
                (true, None) if is_link && !trunk.nodes.contains(&to) => {
                    next = Some((edge, to));
                    None
                }
                (false, None) if is_link => self.chain(edge, to, origin)?,
                (false, Some(place)) => Some(place),
                (was_first, None) => {
                    self.trace.note(if was_first { NoteKind::TrunkStops } else { NoteKind::BranchDropped }, to, edge);
                    None
                }
            };
            if let Some(place) = place {
                self.add_branch(trunk, edge, place);
            }
        }
        trunk.path.extend(next.map(|(edge, _)| edge));
        Ok(next.map(|(_, to)| to))
    }

    fn add_branch(&mut self, trunk: &mut Trunk, edge: usize, to: Place) {
        let (branch, condition) = (trunk.branch(edge, to), self.source.edges[edge].condition);
        match (trunk.steps.last_mut(), self.test_of(edge).map(|(_, test)| test)) {
            (Some((_, outcomes)), Some(Test::Status(code))) => _ = outcomes.insert(keywords::status(code), branch),
            (Some((_, outcomes)), _) if !outcomes.contains_key(FAILED) && patterns::is_about_failure(condition) => {
                trunk.failure.get_or_insert_with(|| branch.clone());
                outcomes.insert(FAILED.into(), branch);
            }
            _ => {
                self.trace.note(NoteKind::BranchForModel, edge, 0);
                trunk.others.push(branch);
            }
        }
    }

    fn condition_of(&self, branch: &Branch) -> String {
        branch.path.last().map(|&edge| self.source.edges[edge].condition).unwrap_or_default().into()
    }

    fn intermediate(
        &mut self,
        edge: usize,
        trunk: &Trunk,
        origin: Option<Place>,
    ) -> Result<Option<Place>, Diagnostics> {
        let end = |branch: &Option<Branch>| branch.as_ref().map(|branch| branch.to).or(origin);
        let Some(success) = end(&trunk.success) else {
            self.trace.note(NoteKind::NoLanding, trunk.nodes[0], edge);
            return Ok(None);
        };
        let ends = |outcomes: &IndexMap<String, Branch>| outcomes.iter().map(|(on, it)| (on.clone(), it.to)).collect();
        let effect = Effect {
            steps: trunk.steps.iter().map(|(tool, outcomes)| (*tool, ends(outcomes))).collect(),
            success,
            failure: end(&trunk.failure).unwrap_or(success),
            others: trunk.others.iter().map(|branch| (self.condition_of(branch), branch.to)).collect(),
        };
        let place = self.chains.made.get(&effect).copied().unwrap_or(self.checkpoints.len());
        let mut size = effect.others.iter().map(|(condition, _)| condition.len()).sum();
        if place == self.checkpoints.len() {
            if let Some(origin) = origin.filter(|_| trunk.failure.is_none()) {
                self.trace.note(NoteKind::NoFailureBranch, trunk.nodes[0], origin);
            }
            self.add_intermediate(edge, trunk, &effect);
            self.chains.made.insert(effect, place);
            size += OVERHEAD + self.checkpoints[place].goal.len();
        }
        self.record_trunk(trunk, place, success);
        self.spend(size, self.source.edges[edge].at.key())?;
        Ok(Some(place))
    }

    /// One edge can need several checkpoints, since each origin has its own place to return to.
    fn unused_id(&mut self, edge: usize) -> String {
        let edge = &self.source.edges[edge];
        let stem = [edge.from.map_or("", |node| self.source.nodes[node].id), "__", &edge.id].concat();
        self.chains.ids.fresh(&stem, |id| self.flow.view.node_named(id).is_some())
    }

    fn add_intermediate(&mut self, edge: usize, trunk: &Trunk, effect: &Effect) {
        let (id, place) = (self.unused_id(edge), self.checkpoints.len());
        let pipeline = pipeline_id(&id);
        let step = |(tool, outcomes): &(usize, IndexMap<String, Branch>)| {
            let on = outcomes.iter().map(|(on, it)| (on.clone(), Outcome::To(self.reference(it.to)))).collect();
            let edges: IndexMap<_, _> = outcomes.iter().map(|(on, it)| (on.clone(), self.keys(&it.path))).collect();
            (Step { tool: self.playbook.tools[*tool].id.clone(), on }, edges)
        };
        let (steps, edges) = trunk.steps.iter().map(step).unzip();
        self.playbook.pipelines.push(Pipeline { id: pipeline.clone(), steps });
        let titles: Vec<&str> = trunk.nodes.iter().map(|&node| self.source.nodes[node].title()).collect();
        let goal = format!("(auto) {}", titles.join(" → "));
        self.checkpoints.push(Checkpoint { id, goal, pipeline: Some(pipeline), ..Checkpoint::default() });
        let node = self.source.nodes[trunk.nodes[0]].at.key();
        self.origins.push(CheckpointSource { node, rules: Vec::new(), steps: edges });
        let ends = [(PIPELINE_OK, effect.success, &trunk.success), (PIPELINE_FAILED, effect.failure, &trunk.failure)];
        for (when, to, branch) in ends {
            let rule = Rule { when: when.into(), judge: Judge::Expr, ..Rule::default() };
            self.add_rule(place, rule, to, branch.as_ref().map_or(&[][..], |branch| &branch.path[..]));
        }
        for branch in &trunk.others {
            self.add_rule(place, Rule { when: self.condition_of(branch), ..Rule::default() }, branch.to, &branch.path);
        }
    }

    fn record_trunk(&mut self, trunk: &Trunk, place: Place, success: Place) {
        for &node in &trunk.nodes {
            self.trace.nodes[node].in_pipeline.get_or_insert(place);
        }
        for &edge in trunk.path.iter().chain(trunk.success.iter().flat_map(|branch| &branch.path)) {
            self.trace.edges[edge].route.get_or_insert((place, success));
        }
        for Branch { to, path } in trunk.steps.iter().flat_map(|(_, outcomes)| outcomes.values()).chain(&trunk.others) {
            let Some(&edge) = path.last() else { continue };
            self.trace.edges[edge].route.get_or_insert((place, *to));
            self.trace.edges[edge].decides = true;
        }
    }
}

pub fn pipeline_id(owner: &str) -> String {
    [owner, "_pipe"].concat()
}

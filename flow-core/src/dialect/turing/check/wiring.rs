//! Ids are unique, there is one start, edges join nodes that exist, and something leads to every node.

use super::ids::Renamer;
use super::{Objector, Review, place_of, starting};
use crate::check::names::{did_you_mean, nearest, quoted};
use crate::check::shared::common::{DUPLICATE_ID, NO_START, UNKNOWN_TARGET, UNREACHABLE_NODE};
use crate::check::{Fix, Repair, Rule, Severity};
use crate::dialect::turing::catalog::NodeType;
use crate::dialect::turing::file::ChatFlow;
use crate::dialect::turing::graph::{Link, Step};
use crate::dialect::turing::routing::Fork;
use crate::naming::unused_name;
use crate::tree::At;
use rustc_hash::FxHashSet;

pub const RULES: &[&Rule] = &[&SEVERAL_STARTS, &IDLE_START];

const SEVERAL_STARTS: Rule = Rule {
    code: "several-starts",
    severity: Severity::Error,
    title: "More than one start",
    about: "A flow has exactly one `start` node. Turing's transpiler refuses a second.",
};

const IDLE_START: Rule = Rule {
    code: "idle-start",
    severity: Severity::Warning,
    title: "Start that leads nowhere",
    about: "No edge leaves the `start` node, so a conversation gets no further.",
};

type Ids<'t> = FxHashSet<&'t str>;

/// Returns the ids that several nodes have.
pub fn check<'t>(flow: ChatFlow<'t>, forks: &[Fork<'t>], has_edges: bool, review: &mut Review<'_>) -> Ids<'t> {
    let (mut ids, mut repeated, mut steps) = (Ids::default(), Ids::default(), Vec::new());
    let mut later = Vec::new();
    for step in forks.iter().map(|fork| fork.step).filter(|step| !step.id().is_empty()) {
        if ids.insert(step.id()) { steps.push(step) } else { later.push(step) }
    }
    let mut renamer = Renamer::default();
    for step in later {
        repeated.insert(step.id());
        let (entry, message) =
            (place_of(step.entry, "id"), format!("an earlier node already has the id {}", quoted(step.id())));
        let fault = review.report(Objector::Everyone, &DUPLICATE_ID, entry, message);
        fault.fix(renamer.fix(entry, step.id(), &ids));
        fault.fix(Fix::offered("Delete this node", [Repair::Remove(step.entry.key())]));
    }
    let targets: Ids<'_> = flow.links().filter_map(|link| link.0.get("target")?.as_shown()).collect();
    let is_orphan = |step: &&Step<'_>| !step.is(NodeType::Start) && !targets.contains(step.id());
    let mut orphans: Vec<Step<'_>> = steps.iter().filter(is_orphan).copied().collect();
    let start = one_start(forks, review);
    if start.is_none() {
        // The missing start explains the node at which the flow would begin, or else an edge that leaves no node.
        let first = (!orphans.is_empty()).then(|| orphans.remove(0));
        let lost = flow.links().filter_map(Link::source).find(|id| first.is_none() && !ids.contains(id));
        let id = lost.map_or_else(|| unused_name("start", |id| ids.contains(id)), Into::into);
        no_start(flow, forks, starting::adding(flow, &id, first), review);
        ids.extend(lost);
    }
    if has_edges {
        let are_ends_known = unknown_ends(flow, (&ids, &steps), &mut orphans, review);
        let idle_start = start.filter(|start| start.links.is_empty() && are_ends_known && !start.step.id().is_empty());
        unreachable(flow, &orphans, idle_start.filter(|start| !repeated.contains(start.step.id())), review);
    }
    repeated
}

fn one_start<'f, 't>(forks: &'f [Fork<'t>], review: &mut Review<'_>) -> Option<&'f Fork<'t>> {
    let mut starts = forks.iter().filter(|fork| fork.step.is(NodeType::Start));
    let first = starts.next();
    for extra in starts {
        let earlier = quoted(first.map_or("", |first| first.step.id()));
        let message = format!("a flow has exactly one `start` node, and this one already has {earlier}");
        review
            .report(Objector::Everyone, &SEVERAL_STARTS, place_of(extra.step.entry, "type"), message)
            .fix(Fix::offered("Delete this start", [Repair::Delete(vec![extra.step.entry.key()])]));
    }
    first
}

fn no_start(flow: ChatFlow<'_>, forks: &[Fork<'_>], fix: Option<Fix>, review: &mut Review<'_>) {
    let is_misspelt =
        |fork: &Fork<'_>| fork.step.entry.text("type").and_then(|name| nearest(name, ["start"])).is_some();
    if let Some(graph) = flow.graph().filter(|_| !forks.iter().any(is_misspelt)) {
        let message = match forks.is_empty() {
            true => "this flow has no nodes; it needs at least a `start` node",
            false => "this flow has no `start` node, so a conversation cannot begin",
        };
        review.report(Objector::Everyone, &NO_START, place_of(graph, "nodes"), message.into()).fix(fix);
    }
}

/// Whether every edge names nodes that exist. An orphan that a misspelt target stands for is one no longer.
fn unknown_ends<'t>(
    flow: ChatFlow<'t>,
    (ids, steps): (&Ids<'t>, &[Step<'t>]),
    orphans: &mut Vec<Step<'t>>,
    review: &mut Review<'_>,
) -> bool {
    let ends = flow.links().flat_map(|link| ["source", "target"].map(|end| link.0.get(end))).flatten();
    let named = |end: At<'t>| Some((end, end.as_shown().filter(|id| !id.is_empty() && !ids.contains(id))?));
    let mut are_known = true;
    for (end, id) in ends.filter_map(named) {
        are_known = false;
        let among = |steps: &[Step<'t>]| review.found.near_miss(id, steps.iter().map(|step| step.id()));
        let is_target = end.name() == "target";
        let orphan = is_target.then(|| among(orphans)).flatten();
        if let Some(meant) = orphan {
            orphans.retain(|orphan| orphan.id() != meant.name);
        }
        let (guess, verb) = (orphan.or_else(|| among(steps)), if is_target { "leads to" } else { "leaves from" });
        let message = format!(
            "this edge {verb} {}, but no node has that id{}",
            quoted(id),
            did_you_mean(guess.map(|meant| meant.name))
        );
        review
            .report(Objector::Everyone, &UNKNOWN_TARGET, end, message)
            .fix(guess.map(|meant| meant.fix(end)))
            .fix(end.parent().map(|edge| Fix::offered("Delete this edge", [Repair::Remove(edge.key())])));
    }
    are_known
}

/// `idle_start` is the start, if no edge leaves it.
fn unreachable(flow: ChatFlow<'_>, orphans: &[Step<'_>], idle_start: Option<&Fork<'_>>, review: &mut Review<'_>) {
    for (index, orphan) in orphans.iter().enumerate() {
        let deletion = || Fix::offered("Delete this node", [Repair::Delete(vec![orphan.entry.key()])]);
        let (objector, outcome, fix) = match idle_start.filter(|_| index == 0) {
            Some(start) => (
                Objector::Everyone,
                " and none leaves the start, so a conversation cannot begin",
                starting::connecting(flow, start.step, *orphan),
            ),
            None => (Objector::Transpiler, ", so a conversation never gets there", Some(deletion())),
        };
        let message = format!("no edge leads to {}{outcome}", quoted(orphan.id()));
        review.report(objector, &UNREACHABLE_NODE, orphan.entry, message).fix(fix);
    }
    if let Some(start) = idle_start.filter(|_| orphans.is_empty()) {
        let message = "no edge leaves the start, so a conversation gets no further";
        review.report(Objector::Nobody, &IDLE_START, start.step.entry, message.into());
    }
}

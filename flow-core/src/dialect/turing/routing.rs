//! The exits of a node, and which edge Turing's engine takes from each.

use super::catalog::NodeType;
use super::file::{ChatFlow, filled};
use super::graph::{Link, Step};
use crate::view::{EdgeFacts, EdgeStyle, Port, Reference};
use compact_str::CompactString;
use rustc_hash::{FxHashMap, FxHashSet};

/// The handle of the ordinary exit, and of a switch's wildcard.
pub const BLANK: &str = "";
pub const YES: &str = "yes";
pub const NO: &str = "no";
pub const FAILURE: &str = "failure";
pub const TIMEOUT: &str = "timeout";

/// The nodes that the engine runs in one walk.
pub const MOST_ROUNDS: usize = 16;
/// The conditions, and then the switches, that it follows before each.
pub const MOST_BRANCHES: usize = 8;
/// The answered questions that it skips after those.
pub const MOST_SKIPS: usize = 16;

pub fn ports(step: Step<'_>) -> Vec<Port> {
    let port = |handle: &str, label: &str, style| Port {
        handle: handle.into(),
        label: label.into(),
        style,
        declared_by: None,
    };
    match step.node_type {
        Some(NodeType::End) => Vec::new(),
        Some(NodeType::Condition) => vec![port(YES, "Yes", EdgeStyle::Normal), port(NO, "No", EdgeStyle::Normal)],
        Some(NodeType::Switch) => {
            let options = step.options().map(|(id, option)| Port {
                declared_by: Some(option.key()),
                ..port(id, filled(option, "label").unwrap_or(id), EdgeStyle::Normal)
            });
            options.chain([port(BLANK, "Anything else", EdgeStyle::Fallback)]).collect()
        }
        _ => {
            let timeout = step.is(NodeType::ScheduleAgent).then(|| port(TIMEOUT, "Timeout", EdgeStyle::Fallback));
            let failure = routes_failure(step).then(|| port(FAILURE, "Failure", EdgeStyle::Fallback));
            [port(BLANK, "Next", EdgeStyle::Normal)].into_iter().chain(timeout).chain(failure).collect()
        }
    }
}

pub fn can_fail(step: Step<'_>) -> bool {
    matches!(step.node_type, Some(NodeType::FunctionCall | NodeType::ScheduleAgent | NodeType::Webhook))
}

fn routes_failure(step: Step<'_>) -> bool {
    can_fail(step) && step.is_on("continueOnFailure")
}

/// The edges that leave one node, in the file's order, each with its place among all edges.
pub struct Fork<'t> {
    pub step: Step<'t>,
    pub links: Vec<(usize, Link<'t>)>,
}

/// A fork for each node. Of repeated ids the first gets the edges.
pub fn forks(flow: ChatFlow<'_>) -> Vec<Fork<'_>> {
    let mut forks: Vec<Fork<'_>> = flow.steps().map(|step| Fork { step, links: Vec::new() }).collect();
    let by_id: FxHashMap<&str, usize> = forks.iter().enumerate().rev().map(|(i, fork)| (fork.step.id(), i)).collect();
    for (place, link) in flow.links().enumerate() {
        if let Some(&index) = link.source().and_then(|id| by_id.get(id)) {
            forks[index].links.push((place, link));
        }
    }
    forks
}

/// Every edge of the flow, on the port by which the engine would take it.
pub fn edges(flow: ChatFlow<'_>) -> Vec<EdgeFacts> {
    edges_of(flow, &forks(flow))
}

pub fn edges_of(flow: ChatFlow<'_>, forks: &[Fork<'_>]) -> Vec<EdgeFacts> {
    let unplaced = |link: Link<'_>| EdgeFacts {
        key: link.0.key(),
        source: Some(Reference::field(link.0, "source")),
        target: Reference::field(link.0, "target"),
        handle: None,
        label: filled(link.0, "label").or(link.handle()).unwrap_or("").into(),
        style: EdgeStyle::Inactive,
    };
    let mut edges: Vec<EdgeFacts> = flow.links().map(unplaced).collect();
    for fork in forks {
        match fork.step.node_type {
            Some(NodeType::End) => fork.links.iter().for_each(|(place, _)| name(&mut edges[*place], "After the end")),
            Some(NodeType::Condition | NodeType::Switch) => place_branches(fork, &mut edges),
            _ => place_in_order(fork, &mut edges),
        }
    }
    edges
}

/// The first edge whose handle matches, in any letter case, is taken; failing that, the first with no handle.
fn place_branches(fork: &Fork<'_>, edges: &mut [EdgeFacts]) {
    let ports = ports(fork.step);
    let exact: FxHashSet<&str> = ports.iter().map(|port| &*port.handle).collect();
    let folded: FxHashMap<CompactString, &str> =
        ports.iter().rev().map(|port| (port.handle.to_lowercase(), &*port.handle)).collect();
    let is_answered =
        |answer: &str| fork.links.iter().any(|(_, link)| link.handle().is_some_and(|h| h.eq_ignore_ascii_case(answer)));
    let needs_fallback = !(is_answered(YES) && is_answered(NO));
    let mut seen = FxHashSet::default();
    for (place, link) in &fork.links {
        let (edge, handle) = (&mut edges[*place], link.handle().unwrap_or(BLANK));
        let lower = CompactString::from_str_to_lowercase(handle);
        let port = exact.get(handle).or(folded.get(&lower));
        let is_first = seen.insert(lower);
        match port {
            Some(port) => put_on(edge, port, is_first),
            None if handle == BLANK && is_first && needs_fallback => edge.style = EdgeStyle::Fallback,
            None => {}
        }
        if port.is_none() {
            name(edge, "Otherwise");
        }
    }
}

/// The very first edge is the way on, whatever its handle. Failures and time-outs take the first edge of their own.
fn place_in_order(fork: &Fork<'_>, edges: &mut [EdgeFacts]) {
    let (mut has_failure, mut has_timeout) = (false, false);
    for (index, (place, link)) in fork.links.iter().enumerate() {
        let (edge, is_way_on) = (&mut edges[*place], index == 0);
        match link.handle() {
            Some(handle) if handle.eq_ignore_ascii_case(FAILURE) && can_fail(fork.step) => {
                let is_routed = routes_failure(fork.step) && !std::mem::replace(&mut has_failure, true);
                edge.handle = Some(FAILURE.into());
                // Named here, since its port is there only while failures are routed.
                edge.label = "Failure".into();
                edge.style = if is_routed || is_way_on { EdgeStyle::Fallback } else { EdgeStyle::Inactive };
            }
            Some(TIMEOUT) if fork.step.is(NodeType::ScheduleAgent) => {
                put_on(edge, TIMEOUT, !std::mem::replace(&mut has_timeout, true));
            }
            _ => {
                put_on(edge, BLANK, is_way_on);
                edge.label = filled(link.0, "label").or(link.handle().filter(|_| !is_way_on)).unwrap_or("").into();
            }
        }
    }
}

/// The port's own label stands: an edge's may be stale, or a mere "continue".
fn put_on(edge: &mut EdgeFacts, handle: &str, is_taken: bool) {
    edge.handle = Some(handle.into());
    edge.label.clear();
    edge.style = if is_taken { EdgeStyle::Normal } else { EdgeStyle::Inactive };
}

fn name(edge: &mut EdgeFacts, fallback: &str) {
    if edge.label.is_empty() {
        edge.label = fallback.into();
    }
}
